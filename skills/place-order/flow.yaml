format: 1
steps:
- do: launch
  target: cart
  value: org.skillkit.demo.market
- do: tap
  target: cart
- do: tap
  target: checkout
  irreversible: true
- do: type
  target: address
  value: '{address}'
- do: tap
  target: delivery
- do: tap
  target: delivery_2
  scroll: down
- do: tap
  target: place_order
  irreversible: true
  checks:
  - target: address
    value: '{address}'
  - shows: '{delivery}'
checks:
- shows: Order placed
