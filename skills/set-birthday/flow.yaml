format: 1
steps:
- do: launch
  target: contacts
  value: org.skillkit.demo.contacts
- do: tap
  target: name
  scroll: down
- do: tap
  target: edit
- do: tap
  target: birthday
- do: set
  target: datepicker
  value: '{date}'
- do: tap
  target: ok
- do: tap
  target: save
checks:
- shows: Contact saved
