format: 1
locators:
  display:
  - role: button
    label: Display
    id: row
    within: recycler_view
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label
    - id
    - similar+path
  seekbar:
  - role: slider
    id: seekbar
    near: Brightness
    within: row
    path: FrameLayout/RecyclerView/LinearLayout/SeekBar
    by:
    - id+near
    - label+near
