format: 1
steps:
- do: launch
  target: contacts
  value: org.skillkit.demo.contacts
- do: tap
  target: name
  scroll: down
- do: tap
  target: call
  irreversible: true
  checks:
  - shows: '{name}'
checks:
- shows: Calling
