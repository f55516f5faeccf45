format: 1
steps:
- do: launch
  target: sound
  value: org.skillkit.demo.settings
- do: tap
  target: sound
- do: tap
  target: ringtone
- do: tap
  target: ringtone_2
  scroll: down
checks:
- target: ringtone_2
  absent: true
- shows: Sound
