format: 1
steps:
- do: launch
  target: inbox
  value: org.skillkit.demo.mail
- do: tap
  target: subject
  scroll: down
- do: read
  target: sender_name
  into: answer
answer: '{answer}'
