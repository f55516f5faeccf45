"""The person at the terminal."""

import signal
import sys
from collections.abc import Sequence

from skillkit.errors import NeedsPerson
from skillkit_runtime.agent.person import Nobody, Person
from skillkit_runtime.interfaces.cli.output import note


def attended() -> bool:
    return sys.stdin is not None and sys.stdin.isatty()


def interrupt_on_signals() -> None:
    """A server ends as on Ctrl-C when it is killed, and also where a shell has started it in the background."""
    for ending in (signal.SIGINT, signal.SIGTERM):
        signal.signal(ending, signal.default_int_handler)


class Terminal:
    """Questions go to standard error, so that they never mix with JSON."""

    def ask(self, question: str) -> str:
        note(question)
        print("> ", end="", file=sys.stderr, flush=True)
        if not (answer := sys.stdin.readline()):
            raise NeedsPerson(f"No answer came: {question}")
        return answer.strip()

    def choose(self, question: str, options: Sequence[str]) -> int:
        prompt = "\n".join([question, "   ".join(f"[{n}] {option}" for n, option in enumerate(options, 1))])
        while True:
            answer = self.ask(prompt).casefold()
            named = [i for i, option in enumerate(options) if answer and option.casefold().startswith(answer)]
            if answer.isdecimal() and 1 <= int(answer) <= len(options):
                return int(answer) - 1
            if len(named) == 1:
                return named[0]
            prompt = f"Give a number from 1 to {len(options)}."


def person() -> Person:
    return Terminal() if attended() else Nobody()
