"""Finding secrets and personal data in text that is about to be shared."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple


class Finding(NamedTuple):
    kind: str
    start: int
    end: int


def _digits(text: str) -> list[int]:
    return [int(character) for character in text if character.isdecimal()]


def _is_card(text: str) -> bool:
    digits = _digits(text)[::-1]
    luhn = sum(digits[::2]) + sum(sum(divmod(digit * 2, 10)) for digit in digits[1::2])
    return luhn % 10 == 0


def _is_iban(text: str) -> bool:
    compact = text.replace(" ", "")
    return int("".join(str(int(character, 36)) for character in compact[4:] + compact[:4])) % 97 == 1


def _is_phone(text: str) -> bool:
    is_date = re.match(r"\d\d?([-./])\d\d?\1(19|20)\d\d\b", text)
    return not is_date and (8 if text[0] == "+" else 9) <= len(_digits(text)) <= 15


def _is_credential(text: str) -> bool:
    """Words, as in `password: required`, and names, as in `secret: bank_pin`, are no credentials."""
    return not re.fullmatch(r"[^\W\d]+([-./][^\W\d]+)*[.:!?)]*", text)


_TOKENS = "|".join(
    (
        r"(?:AKIA|ASIA)[0-9A-Z]{16}",
        r"gh[pousr]_[A-Za-z0-9]{30,}",
        r"(?:github_pat_|glpat-|xox[abeprs]-|pypi-AgE|AIza|ya29\.)[\w-]{20,}",
        r"sk-(?=[\w-]{0,200}\d)[\w-]{20,}",
        r"(?:[sr]k_(?:live|test)|hf|npm|gsk|whsec)_[A-Za-z0-9]{16,}",
        r"eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}",
    )
)
_PHONES = "|".join(
    (
        r"\+\d{1,3}(?:[ .-]?\(\d{1,4}\))?(?:[ .-]?\d){6,13}",
        r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}",
        r"\(?0\d{1,4}\)?(?:[ ./-]?\d{2,8}){1,4}",  # With a trunk prefix, as in most of Europe and Asia.
        r"1[3-9]\d[ -]?\d{4}[ -]?\d{4}",
        r"[2-9]\d{9}|[6-9]\d{4} \d{5}",
    )
)
_NAMED = r"(?i:(?:pass(?:word|wd|code|phrase)|api[ _-]?key|(?:access|secret)[ _-]?key|token|client.secret)"
_CODES = "pin|otp|cvv|(?:verification|security|login) code"
# A number is whole: no part of a word, version, decimal fraction, id or run name.
_BEFORE, _AFTER = r"(?<![A-Za-z\d_+])(?<![A-Za-z\d][-./])", r"(?![A-Za-z\d_]|[-.:][A-Za-z\d])"

# Where a pattern has a group, the group is the finding. The first rule to claim a stretch of text wins.
_RULES: list[tuple[str, str, Callable[[str], bool]]] = [
    ("private key", r"-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----[^-]*(?:-----END [A-Z ]*-----)?", bool),
    ("key or token", rf"(?<![A-Za-z\d])(?:{_TOKENS})", bool),
    ("key or token", r"\bBearer ([\w.~+/=-]{16,})", _is_credential),
    ("password", r"://[^\s/:@]+:([^\s/@{}]+)@", bool),
    ("password", rf"""{_NAMED}["']?(?: ?[:=]| is) ?)["'`]?([^\s"'`,;&{{}}<>]{{4,}})""", _is_credential),
    ("password", rf"(?i:\b(?:{_CODES})(?: ?[:=]| is)? ?)(\d{{3,8}})\b", bool),
    ("e-mail address", r"(?<![\w.+%-])[\w.+%-]+@(?:[\w-]+\.)+(?!png\b|jpe?g\b|webp\b)[^\W\d_]{2,}", bool),
    ("bank account", r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]{4}){2,7}(?: ?[A-Z0-9]{1,3})?\b", _is_iban),
    ("card number", rf"{_BEFORE}[2-6]\d{{3}}(?:\d{{9,15}}|(?:[ -]\d{{4,6}}){{2,3}}){_AFTER}", _is_card),
    ("identity number", rf"{_BEFORE}(?:\d{{3}}-\d\d-\d{{4}}|\d{{6}}(?:19|20)\d{{9}}[\dX]){_AFTER}", bool),
    ("phone number", rf"{_BEFORE}(?:{_PHONES}){_AFTER}", _is_phone),
]  # fmt: skip
_SHAPE = re.compile(r"[xX0某\W_]*")


def find_sensitive(text: str) -> Iterator[Finding]:
    """Findings in the order of the text, none overlapping. Shapes such as 000-000-0000 are no findings."""
    findings: list[Finding] = []
    claimed = bytearray(len(text))
    for kind, pattern, confirms in _RULES:
        for found in re.finditer(pattern, text):
            start, end = found.span(found.lastindex or 0)
            is_new = not any(claimed[start:end])
            if is_new and not _SHAPE.fullmatch(text, start, end) and confirms(text[start:end]):
                findings.append(Finding(kind, start, end))
                claimed[start:end] = b"\1" * (end - start)
    return iter(sorted(findings, key=lambda finding: finding.start))
