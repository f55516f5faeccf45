"""The shape that a reply must have, and how a model's text becomes one."""

import json
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from skillkit import limits
from skillkit_runtime.models.base import Message, Model, ModelError, Prose, Reply, Usage

Schema = dict[str, Any]
Meaning = TypeVar("Meaning")

_PROSE = {"title", "description", "default", "examples", "$defs"}
# Some chat templates open the block themselves, so that only its end is in the reply.
_THINKING = re.compile(r"\A\s*<think(ing)?>.*?(</think(ing)?>|\Z)|\A.*?</think>(?=\s*(\{|```))", re.DOTALL)
_QUOTED_BACK = 2000  # Characters of a bad reply that its repair repeats.


class Completion(NamedTuple):
    text: str
    usage: Usage
    truncated: bool
    thoughts: str = ""
    """Where the server, or litellm, has taken them out of the text."""


def compact_schema(reply: type[BaseModel]) -> Schema:
    """Only what constrains the reply, since a schema is paid for on every call."""
    root = reply.model_json_schema()

    def compact(node: Schema, required: bool = True) -> Schema:
        if "$ref" in node:
            return compact(root["$defs"][node["$ref"].rpartition("/")[2]])
        node = {key: value for key, value in node.items() if key not in _PROSE}
        if "anyOf" in node:
            options = [compact(one) for one in node["anyOf"] if required or one.get("type") != "null"]
            return options[0] if len(options) == 1 else {"anyOf": options}
        if "properties" in node:
            needed = node.get("required", ())
            node["properties"] = {key: compact(one, key in needed) for key, one in node["properties"].items()}
        nested = [key for key in ("items", "additionalProperties") if isinstance(node.get(key), dict)]
        return node | {key: compact(node[key]) for key in nested}

    return compact(root)


def asking_for_json(messages: Sequence[Message], schema: Schema) -> list[Message]:
    """For a model that is not held to the schema."""
    *earlier, last = messages
    shape = json.dumps(schema, separators=(",", ":"))
    return [
        *earlier,
        replace(last, text=f"{last.text}\n\nReply with one JSON object of this schema: {shape}"),
    ]


def parse_reply(text: str, reply: type[Reply]) -> Reply:
    """The JSON object in `text`, whatever thoughts, fences or words surround it. Else ValueError."""
    text = _THINKING.sub("", text, count=1)
    # Only the outermost object counts: a part of a broken reply could pass for a whole one.
    start = re.search(r'\{\s*["}]', text)
    if not start:
        raise ValueError("it holds no JSON object")
    try:
        value, _ = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        json.dumps(value, ensure_ascii=False).encode()
    except UnicodeEncodeError:
        raise ValueError("it holds half of an escaped character") from None
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    try:
        return reply.model_validate(value)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:5])
        raise ValueError("; ".join(faults)) from error


def _read(completion: Completion, reply: type[Reply]) -> Reply:
    if len(completion.text) > limits.REPLY_CHARACTERS:
        raise ValueError(f"it is longer than {limits.REPLY_CHARACTERS:,} characters")
    if not issubclass(reply, Prose):
        return parse_reply(completion.text, reply)
    if completion.truncated:  # A thought that breaks off may end in an action which it was about to reject.
        raise ValueError
    text = (
        f"<think>{completion.thoughts}</think>{completion.text}" if completion.thoughts else completion.text
    )
    reply.check(text)
    return reply(text=text)


def ask_in_prose(
    model: Model, messages: Sequence[Message], read: Callable[[str], Meaning]
) -> tuple[Meaning, Usage]:
    """What `read` makes of the model's own text. Its ValueError is sent back for the one repair."""

    class Readable(Prose):
        @staticmethod
        def check(text: str) -> None:
            read(text)

    reply, usage = model.ask(messages, Readable)
    return read(reply.text), usage


def ask_with_repair(
    complete: Callable[[Sequence[Message]], Completion], messages: Sequence[Message], reply: type[Reply]
) -> tuple[Reply, Usage]:
    usage, wanted = Usage(), "reply" if issubclass(reply, Prose) else "JSON object"
    for _ in ("ask", "repair"):
        try:
            completion = complete(messages)
        except ModelError as error:
            error.usage += usage
            raise
        usage += completion.usage
        try:
            return _read(completion, reply), usage
        except ValueError as error:
            fault = "it was too long and was cut off" if completion.truncated else str(error)
        messages = [
            *messages,
            Message("assistant", completion.text[:_QUOTED_BACK].strip() or "(empty)"),
            Message("user", f"That reply cannot be used: {fault}. Send only the corrected {wanted}."),
        ]
    raise ModelError(f"The model gave no valid reply in two tries: {fault}.", usage)
