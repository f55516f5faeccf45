"""Values for a skill's arguments: typed, completed and validated by its JSON Schema."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from skillkit.errors import UsageError
from skillkit.skill.metadata import Metadata
from skillkit.slots import Value, as_text

Schema = Mapping[str, Any]

_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
# "1,000" and "1.000" are each a thousand in one country and one in another; only the point is read.
_NUMBER = re.compile(r"[-+]?(\d{1,300}|\d{0,300}\.\d+)")
_ITEM = re.compile(
    r"""\s*(?:"([^"]*)"|“([^”]*)”|'(.*?)'|(.*?))\s*(?:[,;，、]\s*(?:and\s)?|\sand\s|\Z)""", re.S
)
_TYPE_NAMES: dict[type, str] = {str: "string", int: "integer", float: "number", bool: "boolean"}
_ANNOTATIONS = {"title": str, "description": str, "examples": list, "default": object}
_PLAIN_KEYS = {"type", "properties", "required"}


def schema_of(metadata: Metadata, name: str) -> Schema:
    """An argument's schema, with a reference to one of the skill's own definitions followed."""
    schema = metadata.properties[name]
    if local := re.fullmatch(r"#/(\$defs|definitions)/([^/]+)", str(schema.get("$ref"))):
        with suppress(LookupError, TypeError):
            return {**metadata.arguments[local[1]][local[2]], **schema}
    return schema


def items(text: str) -> list[str]:
    """The members of "a, b and c". Quotes keep a member whole."""
    return [item for groups in _ITEM.findall(text) if (item := "".join(groups))]


def _typed(schema: Schema, value: Value) -> Value:
    """`value` in the schema's type, or unchanged where it has no such reading."""
    declared = schema.get("type", [])
    types = declared if isinstance(declared, list) else [declared]
    if not isinstance(value, str):
        return as_text(value) if types == ["string"] and type(value) in (int, float) else value
    word = value.strip().casefold()
    if isinstance(choices := schema.get("enum"), list) and value not in choices:
        for choice in choices:
            if isinstance(choice, str | int | float) and as_text(choice).casefold() == word:
                return choice
    if "string" in types:
        return value
    if "array" in types:
        member = schema.get("items")
        return [as_text(_typed(member, item)) if isinstance(member, dict) else item for item in items(value)]
    if "boolean" in types and word in _SWITCH:
        return _SWITCH[word]
    if ("integer" in types or "number" in types) and _NUMBER.fullmatch(word):
        with suppress(ValueError):
            return int(word)
        return float(word)
    return value


def _validate(metadata: Metadata, values: Mapping[str, Value]) -> None:
    from jsonschema import Draft202012Validator
    from jsonschema.exceptions import best_match
    from referencing import Registry

    # An empty registry has no way to fetch, so a $ref can only point inside the schema.
    validator = Draft202012Validator(
        {**metadata.arguments, "required": []},
        registry=Registry(),
        format_checker=Draft202012Validator.FORMAT_CHECKER,
    )
    try:
        error = best_match(validator.iter_errors(dict(values)))
    except Exception as cause:  # A malformed schema can raise nearly anything.
        problem = str(cause).partition("\n")[0]
        raise UsageError(f"The arguments of {metadata.id} have an unusable schema: {problem}") from cause
    if error:
        name = error.absolute_path[0] if error.absolute_path else ", ".join(values)
        raise UsageError(f"Argument {name}: {error.message}.")


def _is_plain(schema: Schema) -> bool:
    return all(
        rule in _TYPE_NAMES.values() if key == "type" else isinstance(rule, _ANNOTATIONS.get(key, ()))
        for key, rule in schema.items()
    )


def schema_fault(metadata: Metadata) -> tuple[tuple[str | int, ...], str] | None:
    """Where and why the arguments are no JSON Schema. Plain ones are spared the slow look-up."""
    arguments, required = metadata.arguments, metadata.required
    if (
        arguments.keys() <= _PLAIN_KEYS
        and arguments.get("type") == "object"
        and len({*required}) == len(required)
        and all(map(_is_plain, metadata.properties.values()))
    ):
        return None
    from jsonschema import Draft202012Validator, SchemaError

    try:
        Draft202012Validator.check_schema(arguments)
    except SchemaError as error:
        return tuple(error.path), error.message
    return None


def _plainly_valid(metadata: Metadata, values: Mapping[str, Value]) -> bool:
    """Most arguments have a type and no further rule, and jsonschema takes long to import."""
    return metadata.arguments.keys() <= _PLAIN_KEYS and all(
        key in _ANNOTATIONS or (key, rule) == ("type", _TYPE_NAMES.get(type(value)))
        for name, value in values.items()
        for key, rule in metadata.properties[name].items()
    )


def bind(metadata: Metadata, given: Mapping[str, Value]) -> dict[str, Value]:
    """The given values and the defaults, typed and valid. Required ones may still be `missing`."""
    schemas = {name: schema_of(metadata, name) for name in metadata.properties}
    if unknown := sorted(given.keys() - schemas.keys()):
        raise UsageError(
            f"{metadata.id} has no argument {unknown[0]}. It takes: {', '.join(schemas) or 'none'}."
        )
    values = {
        name: _typed(schema, value)
        for name, schema in schemas.items()
        if (value := given.get(name, schema.get("default"))) is not None
    }
    for name, value in values.items():
        if isinstance(value, float) and not math.isfinite(value):
            raise UsageError(f"Argument {name}: {value} is not a number.")
    if not _plainly_valid(metadata, values):
        _validate(metadata, values)
    return values


def missing(metadata: Metadata, values: Mapping[str, Value]) -> list[str]:
    return [name for name in metadata.required if name not in values]
