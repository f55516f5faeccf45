format: 1
steps:
- do: launch
  target: downloads
  value: org.skillkit.demo.files
- do: push
  file: '{file}'
  path: /sdcard/Download/{name}
  irreversible: false
checks:
- shows: '{name}'
