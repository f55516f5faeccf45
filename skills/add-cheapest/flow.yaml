format: 1
steps:
- do: launch
  target: search_products
  value: org.skillkit.demo.market
- do: type
  target: search_products
  value: '{kind}'
- do: model
  value: Make the choice that the task calls for here.
checks:
- target: snackbar_text
