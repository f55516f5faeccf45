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
  reply:
  - role: button
    label: Reply
    id: reply
    within: button_bar
    path: FrameLayout/LinearLayout/LinearLayout/Button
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
