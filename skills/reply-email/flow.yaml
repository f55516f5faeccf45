format: 1
steps:
- do: launch
  target: inbox
  value: org.skillkit.demo.mail
- do: tap
  target: subject
  scroll: down
- do: tap
  target: reply
- do: model
  value: Type what the task calls for into "Body".
- do: tap
  target: send
  irreversible: true
checks:
- shows: Message sent
