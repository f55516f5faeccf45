"""Past runs, as a list and as a page each."""
