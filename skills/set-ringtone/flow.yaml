format: 1
steps:
- do: launch
  target: sound
  value: org.skillkit.demo.settings
- do: tap
  target: sound
- do: set
  target: ringtone
  value: '{ringtone}'
checks:
- shows: '{ringtone}'
- target: ringtone
  value: '{ringtone}'
