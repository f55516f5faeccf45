format: 1
steps:
- do: launch
  target: search_products
  value: org.skillkit.demo.market
- do: repeat
  into: item
  over: products
  steps:
  - do: type
    target: search_products
    value: '{item}'
  - do: tap
    target: add_to_cart
    scroll: down
  - do: expect
    checks:
    - shows: '{item} added'
checks:
- shows: '{item} added'
