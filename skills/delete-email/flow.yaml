format: 1
steps:
- do: launch
  target: inbox
  value: org.skillkit.demo.mail
- do: tap
  target: subject
  scroll: down
- do: tap
  target: delete
  irreversible: true
  checks:
  - shows: '{subject}'
- do: tap
  target: delete_2
  irreversible: true
  checks:
  - shows: '{subject}'
checks:
- shows: Message deleted
