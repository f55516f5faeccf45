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
  add_to_cart:
  - role: button
    label: Add to cart
    id: add_to_cart
    near: '{item}'
    within: row
    path: FrameLayout/RecyclerView/LinearLayout/Button
    by:
    - label+near
    - id+near
    - similar+path+near
