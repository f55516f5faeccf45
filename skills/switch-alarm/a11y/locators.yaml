format: 1
locators:
  alarms:
  - role: text
    label: Alarms
  onoff:
  - role: button
    id: onoff
    near: '{label}'
    within: row
    path: FrameLayout/RecyclerView/LinearLayout/Switch
    by:
    - id+near
    - label+near
