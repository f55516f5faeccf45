"""Telling a value from words that a slot has swallowed."""

from skillkit.library.retrieval.phrasings import QUOTES, Instruction, Slot
from skillkit.skill.metadata import Metadata


class Doubt(Exception):
    """Why the words in a slot may be more than a value."""


def read(text: str, slot: Slot, metadata: Metadata, instruction: Instruction) -> tuple[str, bool]:
    if len(text) > 2 and text[-1] in QUOTES.get(text[0], "") and text[-1] not in text[1:-1]:
        return text[1:-1], True
    if len(text.split()) > 2:
        raise Doubt(f"{slot.name} would take several unquoted words")
    return text, True
