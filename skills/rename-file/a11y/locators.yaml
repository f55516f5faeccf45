format: 1
locators:
  downloads:
  - role: text
    label: Downloads
  name:
  - role: button
    label: '{name}'
    id: file_name
    within: files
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
  rename:
  - role: button
    label: Rename
    id: title
    path: FrameLayout/ListView/LinearLayout
    by:
    - label
    - id
    - similar+path
  file_name:
  - role: field
    label: File name
    id: file_name
    path: FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  ok:
  - role: button
    label: OK
    id: button1
    within: button_bar
    path: FrameLayout/LinearLayout/LinearLayout/Button
    by:
    - label
    - id
    - similar+path
