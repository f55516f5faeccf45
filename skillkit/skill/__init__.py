"""One skill: its files, their formats, and what may be done to them."""
