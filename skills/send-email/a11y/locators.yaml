format: 1
locators:
  compose:
  - role: button
    label: Compose
    id: compose
    path: FrameLayout/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
  to:
  - role: field
    label: To
    id: to
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  subject:
  - role: field
    label: Subject
    id: subject
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  body:
  - role: field
    label: Body
    id: body
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  send:
  - role: button
    label: Send
    id: send
    within: actions
    path: LinearLayout/ViewGroup/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
