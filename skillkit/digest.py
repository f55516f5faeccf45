"""A short name for a value."""

import hashlib


def digest(value: object, size: int = 8) -> str:
    """Equal for values with the same repr, in any process. It has `size` bytes, in hexadecimal."""
    return hashlib.blake2b(repr(value).encode(errors="replace"), digest_size=size).hexdigest()
