"""What the dialects of GUI models share: they see a screenshot, and answer with one action in their own syntax."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from skillkit.errors import UsageError
from skillkit_runtime.agent.dialects.frames import Frame, in_whole_patches
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.agent.turns import Situation, Turn
from skillkit_runtime.models.base import (
    Choices,
    Message,
    Model,
    ModelError,
    NoOpinion,
    Prose,
    Reply,
    Unreachable,
    Usage,
    Wrapper,
)
from skillkit_runtime.models.replies import ask_in_prose, asking_for_json, compact_schema, parse_reply

_NOTE_LENGTH = 300
_THOUGHTS_END = re.compile(r"</think(?:ing)?>")
_MARKUP = re.compile(r"</?(think(ing)?|answer)>|^(Thought|Action):", re.MULTILINE)
_UNSEEN = "get past this screen, which may not be captured, so the model cannot see it"


class Call(NamedTuple):
    """An action as the model wrote it."""

    before: str
    """The words that led up to it."""
    name: str
    arguments: dict[str, Any]

    def text(self, name: str) -> str:
        value = self.arguments.get(name)
        if type(value) not in (str, int):
            raise ValueError(f"{self.name} needs {name}")
        return str(value)

    def unknown(self) -> ValueError:
        return ValueError(f"there is no action {self.name[:40]} here")


def _apart(text: str) -> tuple[str, str]:
    """The thoughts, and what follows. An action that is only thought about is not taken."""
    if end := _THOUGHTS_END.search(text):
        return text[: end.start()], text[end.end() :]
    if text.lstrip().startswith("<think"):
        raise ValueError("its thoughts do not end")
    return "", text


@dataclass(frozen=True)
class NativeDialect:
    rules: str
    """The template of the standing instructions."""
    find: Callable[[str], Call]
    moves: Callable[[Call, Frame, Situation], list[Move]]
    scale: int | None
    """What both coordinates run to. None for the picture's pixels."""
    acts_only: bool = True
    """Whether the model was trained so narrowly that it may be unable to draft or to judge."""

    def ask(self, model: Model, situation: Situation) -> Turn:
        if not model.vision:
            raise UsageError(
                f"{model.name} gets no screenshots, which this dialect needs. Use --dialect json."
            )
        if situation.picture is None:
            return Turn(actions=[Move(do="handover", text=_UNSEEN)])
        picture, frame = (
            (situation.picture, Frame(self.scale, self.scale))
            if self.scale
            else in_whole_patches(situation.picture)
        )
        now = vars(situation)
        messages = [
            Message("system", render(f"dialects/{self.rules}", frame=frame), stable=True),
            Message("user", f"{render('task', **now)}\n{render('dialects/turn', **now)}", (picture,)),
        ]
        return ask_in_prose(model, messages, lambda text: self.read(text, frame, situation))[0]

    def read(self, text: str, frame: Frame, situation: Situation) -> Turn:
        """Raises ValueError unless the text holds exactly one action."""
        thoughts, rest = _apart(text)
        call = self.find(rest)
        secrets = {f"secret:{name}": name for name in situation.secrets}
        moves = [
            Move(do="secret", text=secrets[move.text]) if move.do == "type" and move.text in secrets else move
            for move in self.moves(call, frame, situation)
        ]
        note = " ".join(_MARKUP.sub(" ", f"{thoughts}\n{call.before}").split())
        return Turn(note=note[-_NOTE_LENGTH:], actions=moves)


class Unforced(Wrapper):
    """A model that may only know how to act. A grammar could force a verdict out of it, which would mean
    nothing, so it is asked for JSON and left free to fail."""

    def ask(
        self, messages: Sequence[Message], reply: type[Reply], choices: Choices | None = None
    ) -> tuple[Reply, Usage]:
        if issubclass(reply, Prose):
            return self._model.ask(messages, reply)

        def read(text: str) -> Reply:
            answer = parse_reply(text, reply)
            if not answer.model_fields_set:  # A tool call is a JSON object too.
                raise ValueError("it has none of the schema's keys")
            return answer

        # Its server may allow one picture a request.
        newest = [replace(message, images=message.images[-1:]) for message in messages]
        try:
            return ask_in_prose(self._model, asking_for_json(newest, compact_schema(reply)), read)
        except Unreachable:
            raise
        except ModelError as error:
            raise NoOpinion(str(error), error.usage) from error
