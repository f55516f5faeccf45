format: 1
steps:
- do: launch
  target: display
  value: org.skillkit.demo.settings
- do: tap
  target: display
- do: set
  target: seekbar
  value: '{level}'
checks:
- target: seekbar
  value: '{level}'
