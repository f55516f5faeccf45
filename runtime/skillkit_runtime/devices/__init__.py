"""The Device and Environment seams, and their implementations."""
