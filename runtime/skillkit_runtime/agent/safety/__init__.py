"""The rules of a real phone: ask first, at most once, and keep secrets."""
