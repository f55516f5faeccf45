# Set the repository variable SKILLKIT_SOURCE to where skillkit-gui comes from:
# a git URL such as git+https://HOST/OWNER/REPO@TAG, or a wheel's URL.
name: Skills
on: pull_request
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: pip install "${SOURCE:?Set the repository variable SKILLKIT_SOURCE}"
        env:
          SOURCE: ${{ vars.SKILLKIT_SOURCE }}
      - run: |
          skillkit check --github --library LIBRARY
