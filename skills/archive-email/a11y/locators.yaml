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
