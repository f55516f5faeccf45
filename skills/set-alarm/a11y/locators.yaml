format: 1
locators:
  add_alarm:
  - role: button
    label: Add alarm
    id: add_alarm
    path: FrameLayout/LinearLayout/ImageButton
    by:
    - label
    - id
    - similar+path
  timepicker:
  - role: time_picker
    id: timePicker
    near: Label
    within: form
    path: LinearLayout/FrameLayout/LinearLayout/TimePicker
    by:
    - id
    - label+near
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
