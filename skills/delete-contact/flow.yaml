format: 1
steps:
- do: launch
  target: contacts
  value: org.skillkit.demo.contacts
- do: tap
  target: name
  scroll: down
- do: tap
  target: more_options
- do: tap
  target: delete
  irreversible: true
  checks:
  - shows: '{name}'
- do: tap
  target: delete_2
  irreversible: true
  checks:
  - shows: '{name}'
checks:
- shows: Contact deleted
