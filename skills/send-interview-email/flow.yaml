format: 1
steps:
- do: launch
  target: downloads
  value: org.skillkit.demo.files
- do: tap
  target: candidate_cv_pdf
  scroll: down
- do: read
  target: email
  value: 'Email: {to}'
  into: to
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
  value: Interview invitation
- do: type
  target: body
  value: Dear {candidate}, we would like to invite you to an interview. Which day would suit you?
- do: tap
  target: send
  irreversible: true
  checks:
  - target: to
    value: '{to}'
  - target: subject
    value: Interview invitation
  - target: body
    value: Dear {candidate}, we would like to invite you to an interview. Which day would suit you?
checks:
- shows: Message sent
