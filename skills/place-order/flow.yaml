format: 1
steps:
- do: launch
  target: cart
  value: org.skillkit.demo.market
- do: tap
  target: cart
- do: tap
  target: checkout
- do: type
  target: address
  value: '{address}'
- do: set
  target: delivery
  value: '{delivery}'
- do: tap
  target: place_order
  irreversible: true
  checks:
  - target: address
    value: '{address}'
  - target: delivery
    value: '{delivery}'
checks:
- shows: Order placed
