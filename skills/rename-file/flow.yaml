format: 1
steps:
- do: launch
  target: downloads
  value: org.skillkit.demo.files
- do: tap
  target: name
  scroll: down
- do: tap
  target: more_options
- do: tap
  target: rename
- do: type
  target: file_name
  value: '{new_name}'
  replace: true
- do: tap
  target: ok
checks:
- shows: '{new_name}'
- shows: File renamed
