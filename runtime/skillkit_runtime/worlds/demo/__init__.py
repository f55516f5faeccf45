"""A phone that lives in this process: six apps, seeded tasks and their checkers."""
