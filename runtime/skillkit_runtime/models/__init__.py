"""The Model seam and its implementations."""
