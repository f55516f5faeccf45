format: 1
locators:
  sound:
  - role: button
    label: Sound
    id: row
    within: recycler_view
    path: LinearLayout/FrameLayout/RecyclerView/LinearLayout
    by:
    - label
    - id
    - similar+path
  ringtone:
  - role: select
    id: ringtone
    near: Ringtone
    within: row
    path: FrameLayout/RecyclerView/LinearLayout/Spinner
    by:
    - id+near
    - label+near
