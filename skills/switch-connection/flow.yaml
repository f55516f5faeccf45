format: 1
steps:
- do: launch
  target: network_internet
  value: org.skillkit.demo.settings
- do: tap
  target: network_internet
- do: set
  target: setting
  value: '{state}'
  scroll: down
checks:
- ticked: '{setting}'
