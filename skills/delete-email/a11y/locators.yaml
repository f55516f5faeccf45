format: 1
locators:
  inbox:
  - role: text
    label: Inbox
  subject:
  - role: button
    label: '{subject}'
    id: subject
    within: conversations
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label+id
    - label+path
  delete:
  - role: button
    label: Delete
    id: delete
    within: actions
    path: LinearLayout/ViewGroup/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
  delete_2:
  - role: button
    label: Delete
    id: button1
    within: button_bar
    path: FrameLayout/LinearLayout/LinearLayout/Button
    by:
    - label
    - id
    - similar+path
