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
  checkout:
  - role: button
    label: Checkout
    id: checkout
    within: button_bar
    path: LinearLayout/FrameLayout/LinearLayout/Button
    by:
    - label
    - id
    - similar+path
  address:
  - role: field
    label: Address
    id: address
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/EditText
    by:
    - label
    - id
    - similar+path
  delivery:
  - role: select
    id: delivery
    near: Delivery
    within: row
    path: FrameLayout/LinearLayout/LinearLayout/Spinner
    by:
    - id
    - label+near
  place_order:
  - role: button
    label: Place order
    id: place_order
    within: button_bar
    path: FrameLayout/LinearLayout/LinearLayout/Button
    by:
    - label
    - id
    - similar+path
