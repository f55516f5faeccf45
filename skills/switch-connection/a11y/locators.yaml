format: 1
locators:
  network_internet:
  - role: button
    label: Network & internet
    id: row
    within: recycler_view
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label
    - id
    - similar+path
  setting:
  - role: button
    label: '{setting}'
    id: title
    within: recycler_view
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label+id
    - label+path
