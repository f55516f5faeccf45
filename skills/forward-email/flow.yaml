format: 1
steps:
- do: launch
  target: inbox
  value: org.skillkit.demo.mail
- do: tap
  target: subject
  scroll: down
- do: tap
  target: forward
- do: type
  target: to
  value: '{to}'
- do: tap
  target: send
  irreversible: true
  checks:
  - target: to
    value: '{to}'
checks:
- shows: Message sent
