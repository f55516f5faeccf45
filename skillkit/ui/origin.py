"""A site's origin, which stands where a phone's app has its package."""

import re

# As in a browser, a backslash ends the host, and what stands before an @ is no part of it.
_SITE = re.compile(r"(?:[^/\\?#]*@)?([^/\\?#]*)")


def origin(url: str) -> str:
    """An origin is its own origin."""
    scheme, _, rest = url.partition(":")
    scheme, site = scheme.lower(), _SITE.match(rest[2:]) if rest.startswith("//") else None
    if scheme == "file":  # As in a browser, each file is an origin of its own.
        return f"file://{re.split('[?#]', rest)[0].rpartition('/')[2]}"
    return f"{scheme}://{site[1].lower() if site else ''}"
