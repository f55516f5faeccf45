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
  phone_number:
  - role: text
    label: '{*}'
    id: phone_number
    near: Phone number
    within: content_frame
    path: LinearLayout/FrameLayout/LinearLayout/TextView
    by:
    - id
    - label+near
