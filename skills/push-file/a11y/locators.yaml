format: 1
locators:
  downloads:
  - role: text
    label: Downloads
