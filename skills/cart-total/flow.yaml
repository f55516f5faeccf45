format: 1
steps:
- do: launch
  target: cart
  value: org.skillkit.demo.market
- do: tap
  target: cart
- do: model
  value: Work out the answer that the task asks for. See all of any list that it depends on.
  into: answer
answer: '{answer}'
