format: 1
steps:
- do: launch
  target: create_contact
  value: org.skillkit.demo.contacts
- do: tap
  target: create_contact
- do: type
  target: name
  value: '{name}'
- do: type
  target: phone
  value: '{phone}'
- do: tap
  target: save
checks:
- shows: Contact saved
