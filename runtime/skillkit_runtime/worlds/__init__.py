"""Simulated apps, and the virtual phone that serves them."""
