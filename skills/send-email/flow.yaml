format: 1
steps:
- do: launch
  target: compose
  value: org.skillkit.demo.mail
- do: tap
  target: compose
- do: type
  target: to
  value: '{to}'
- do: type
  target: subject
  value: '{subject}'
- do: type
  target: body
  value: '{body}'
- do: tap
  target: send
  irreversible: true
  checks:
  - target: to
    value: '{to}'
  - target: subject
    value: '{subject}'
  - target: body
    value: '{body}'
checks:
- shows: Message sent
