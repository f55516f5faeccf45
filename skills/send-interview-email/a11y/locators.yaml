format: 1
locators:
  downloads:
  - role: text
    label: Downloads
  candidate_cv_pdf:
  - role: button
    label: '{candidate}_CV.pdf'
    id: file_name
    within: files
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label+id
    - label+path
  email:
  - role: text
    label: 'Email: {*}'
    id: line
    within: document
    path: FrameLayout/LinearLayout/RecyclerView/TextView
    by:
    - label
    - id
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
