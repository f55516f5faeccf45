"""Experience from traces, split into four components, each sent to the prompt or to the weights."""
