"""A reply's schema, tightened so that even a weak model must finish a valid reply."""

from skillkit_runtime.models.base import Choices
from skillkit_runtime.models.replies import Schema

MAX_CHARACTERS = 200
MAX_ITEMS = 3
MAX_NUMBER = 99_999


def bounded(schema: Schema, choices: Choices, name: str = "") -> Schema:
    """`name` is the property that `schema` describes. Limits that the schema sets itself are kept."""
    kind = schema.get("type")
    if kind == "array":
        most = max(MAX_ITEMS, schema.get("minItems", 0))
        return {"maxItems": most} | schema | {"items": bounded(schema.get("items", {}), choices, name)}
    if kind == "object":
        return _bounded_object(schema, choices)
    if "anyOf" in schema:
        return {"anyOf": [bounded(option, choices, name) for option in schema["anyOf"]]}
    if allowed := [value for value in choices.get(name, ()) if _fits(value, schema)]:
        return {"enum": allowed}
    if "enum" in schema or "const" in schema:
        return schema
    if kind == "integer":
        return {"minimum": -MAX_NUMBER, "maximum": MAX_NUMBER} | schema
    if kind in ("string", None):
        return {"type": "string", "maxLength": max(MAX_CHARACTERS, schema.get("minLength", 0))} | schema
    return schema


def _fits(value: str | int, schema: Schema) -> bool:
    kinds = ("string", None) if isinstance(value, str) else ("integer", "number", None)
    return schema.get("type") in kinds and value in schema.get("enum", [value])


def _bounded_object(schema: Schema, choices: Choices) -> Schema:
    if "properties" not in schema:
        values = schema.get("additionalProperties")
        values = bounded(values if isinstance(values, dict) else {}, choices)
        names = {f"^.{{1,{MAX_CHARACTERS // 5}}}$": values}
        return {
            "type": "object",
            "patternProperties": names,
            "additionalProperties": False,
            "maxProperties": MAX_ITEMS,
        }
    # A property that has nothing to choose from this time is left out, if it may be.
    properties = {
        name: bounded(one, choices, name)
        for name, one in schema["properties"].items()
        if choices.get(name, True) or name in schema.get("required", ())
    }
    return schema | {"properties": properties, "additionalProperties": False}
