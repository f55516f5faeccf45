format: 1
locators:
  contacts:
  - role: text
    label: Contacts
  name:
  - role: button
    label: '{name}'
    id: contact_name
    within: contacts
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label+id
    - label+path
  call:
  - role: button
    label: Call
    id: call
    within: button_bar
    path: FrameLayout/LinearLayout/LinearLayout/Button
    by:
    - label
    - id
    - similar+path
