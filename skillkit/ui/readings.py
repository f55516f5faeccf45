"""When two texts say the same, though an app may write a time, date or number in its own way."""

import re
from contextlib import suppress
from datetime import date, time
from decimal import Decimal

from skillkit.slots import as_dumped, tidy

MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_STATES = {
    **dict.fromkeys(("on", "true", "yes", "checked", "enabled"), "on"),
    **dict.fromkeys(("off", "false", "no", "unchecked", "disabled"), "off"),
}
_TIME = re.compile(r"(\d\d?)(?::(\d\d)(?::00)?)? ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE)
_AMOUNT = re.compile(r"[$€£¥₹]? ?(-?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?) ?[$€£¥₹%]?")
_SEPARATORS = re.compile(r"[ ()/:-]|[,;]$")
_LONG_NUMBER = re.compile(r"\+?\d{7,}")


def read_state(text: str) -> str | None:
    return _STATES.get(text.lower())


def read_number(text: str) -> Decimal | None:
    found = re.fullmatch(r"(-?\d+(?:\.\d+)?) ?%?", text)
    return Decimal(found[1]) if found else None


def read_time(text: str) -> time | None:
    found = _TIME.fullmatch(text)
    if not found or not (found[2] or found[3]) or int(found[1]) > (12 if found[3] else 23):
        return None
    hour = int(found[1]) % 12 + 12 * (found[3].lower() == "p") if found[3] else int(found[1])
    minute = int(found[2] or 0)
    return time(hour, minute) if minute < 60 else None


def read_month(text: str) -> int:
    """Zero if the text names none."""
    if digits := re.search(r"\d+", text):
        return int(digits[0])
    name = text.lower().rstrip(".")
    return next((n for n, month in enumerate(MONTHS, 1) if len(name) > 2 and month.startswith(name)), 0)


def read_date(text: str, hint: str = "") -> date | None:
    """None for 03/04/2027, unless a widget's hint, such as mm/dd/yyyy, gives the order."""
    parts = re.split(r"[ ,./-]+", re.sub(r"(?<=\d)(?:st|nd|rd|th)\b(?: of)?", "", text))
    if len(parts) != 3:
        return None
    first, second, third = parts
    readings = {}
    orders = {"yy": (first, second, third), "dd": (third, second, first), "mm": (third, first, second)}
    for lead, (year, month, day) in orders.items():
        if len(year) == 4 and (month.isdecimal() or month.isalpha()):
            with suppress(ValueError):
                readings[lead] = date(int(year), read_month(month), int(day))
    days = set(readings.values())
    return days.pop() if len(days) == 1 else readings.get(hint[:2].lower())


def same_value(a: str, b: str) -> bool:
    """Equal as text in any letter case, or as a number, an on/off word, a time or an unambiguous date."""
    a, b = tidy(a), tidy(b)
    readings = ((read(a), read(b)) for read in (str.casefold, read_number, read_state, read_time, read_date))
    return any(one is not None and one == other for one, other in readings)


def reads_as(shown: str, typed: str) -> bool:
    """Whether a field that shows one text holds the other, perhaps formatted as a number or date."""
    shown, typed = (tidy(as_dumped(text)).casefold() for text in (shown, typed))
    amounts = [Decimal(found[1].replace(",", "")) for t in (shown, typed) if (found := _AMOUNT.fullmatch(t))]
    if len(amounts) == 2:
        return amounts[0] == amounts[1]
    bare = _SEPARATORS.sub("", typed)
    if _SEPARATORS.sub("", shown) != bare:
        return False
    # A field may add separators, but may drop them from a phone or card number only.
    remaining = iter(shown)
    return bool(_LONG_NUMBER.fullmatch(bare)) or all(character in remaining for character in typed)
