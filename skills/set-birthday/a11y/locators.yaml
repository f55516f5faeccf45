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
  edit:
  - role: button
    label: Edit
    id: edit
    within: actions
    path: LinearLayout/ViewGroup/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
  birthday:
  - role: button
    label: Birthday
    id: row
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/LinearLayout
    by:
    - label
    - id
    - similar+path
  datepicker:
  - role: date_picker
    id: datePicker
    near: Date of birth
    path: FrameLayout/LinearLayout/DatePicker
    by:
    - id
    - label+near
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
