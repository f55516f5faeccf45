format: 1
locators:
  search_products:
  - role: field
    label: Search products
    id: search_products
    within: content_frame
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  snackbar_text:
  - id: snackbar_text
