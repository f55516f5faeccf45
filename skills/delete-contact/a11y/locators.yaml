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
  more_options:
  - role: button
    label: More options
    id: overflow
    within: actions
    path: LinearLayout/ViewGroup/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
  delete:
  - role: button
    label: Delete
    id: title
    path: FrameLayout/ListView/LinearLayout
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
