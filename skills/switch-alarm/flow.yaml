format: 1
steps:
- do: launch
  target: alarms
  value: org.skillkit.demo.clock
- do: set
  target: onoff
  value: '{state}'
  scroll: down
checks:
- target: onoff
  value: '{state}'
