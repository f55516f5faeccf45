format: 1
steps:
- do: launch
  target: contacts
  value: org.skillkit.demo.contacts
- do: tap
  target: name
  scroll: down
- do: read
  target: phone_number
  into: answer
answer: '{answer}'
