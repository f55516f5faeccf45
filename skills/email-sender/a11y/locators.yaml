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
  sender_name:
  - role: text
    label: '{*}'
    id: sender_name
    near: '{subject}'
    within: content_frame
    path: LinearLayout/FrameLayout/LinearLayout/TextView
    by:
    - id+near
    - label+near
