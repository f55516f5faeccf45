format: 1
steps:
- do: launch
  target: add_alarm
  value: org.skillkit.demo.clock
- do: tap
  target: add_alarm
- do: set
  target: timepicker
  value: '{time}'
- do: tap
  target: save
checks:
- shows: '{time}'
- shows: Alarm set for {time}
- shows: Alarm set for {*}
