format: 1
locators:
  create_contact:
  - role: button
    label: Create contact
    id: create_contact
    path: FrameLayout/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
  name:
  - role: field
    label: Name
    id: name
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  phone:
  - role: field
    label: Phone
    id: phone
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  save:
  - role: button
    label: Save
    id: save
    within: actions
    path: LinearLayout/ViewGroup/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
