format: 1
locators:
  cart:
  - role: button
    label: Cart
    id: cart
    within: actions
    path: LinearLayout/ViewGroup/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
