"""Whoever answers the agent's questions."""

from collections.abc import Sequence
from typing import Protocol

from skillkit.errors import NeedsPerson


class Person(Protocol):
    """Either method raises NeedsPerson where nobody can answer."""

    def choose(self, question: str, options: Sequence[str]) -> int:
        """The index of the chosen option."""

    def ask(self, question: str) -> str: ...


class Nobody:
    """An unattended run: whatever would ask stops, and says what it needed."""

    def choose(self, question: str, options: Sequence[str]) -> int:
        raise NeedsPerson(f"Nobody is here to answer ({' / '.join(options)}): {question}")

    def ask(self, question: str) -> str:
        raise NeedsPerson(f"Nobody is here to answer: {question}")


def insist(person: Person, question: str) -> None:
    """Go on only after a yes."""
    if person.choose(question, ("no", "yes")) != 1:
        raise NeedsPerson(f"You answered no: {question}")


def agrees(person: Person, question: str) -> bool:
    """For a question where no answer is safely a no."""
    try:
        return person.choose(question, ("no", "yes")) == 1
    except NeedsPerson:
        return False
