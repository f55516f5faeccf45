format: 1
steps:
- do: launch
  target: inbox
  value: org.skillkit.demo.mail
- do: swipe
  target: subject
  value: left
  scroll: down
  irreversible: false
checks:
- shows: Conversation archived
