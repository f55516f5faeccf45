"""The terms that texts are compared by."""

import re


def terms(text: str, *, keep_common: bool = False) -> list[str]:
    return re.findall(r"\w+", text.casefold())
