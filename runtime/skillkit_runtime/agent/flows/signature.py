"""What a run teaches a skill's metadata: its arguments and its phrasings."""

from collections.abc import Mapping, Sequence
from typing import Any

from skillkit import slots
from skillkit.skill.skill import Skill
from skillkit.slots import Value, Values
from skillkit_runtime.agent.flows.inference import STATES, phrasing

_KEPT_PHRASINGS = 30


def _described(values: Sequence[Value]) -> dict[str, object]:
    """An example keeps a value's shape, never the value."""
    if lists := sorted((value for value in values if isinstance(value, list)), key=len):
        return {"type": "array", "items": {"type": "string"}, "examples": [list(map(slots.shape, lists[-1]))]}
    if all(value in STATES for value in values):
        return {"type": "string", "enum": list(STATES)}
    shapes = dict.fromkeys(slots.shape(slots.as_text(value)) for value in values if value != "")
    return {"type": "string", "examples": list(shapes)} if shapes else {"type": "string"}


def with_arguments(schema: Mapping[str, Any], uses: Sequence[Values]) -> dict[str, Any]:
    """An argument schema with the properties that it lacked. Those that every use has are required."""
    known = schema.get("properties", {})
    names = list(dict.fromkeys(name for values in uses for name in values if name not in known))
    if not names and "type" in schema:
        return dict(schema)
    properties = {name: _described([values[name] for values in uses if name in values]) for name in names}
    required = [name for name in names if all(name in values for values in uses)]
    return {
        **schema,
        "type": "object",
        "properties": known | properties,
        "required": schema.get("required", []) + required,
    }


def with_phrasing(skill: Skill, instruction: str, values: Values, given: Values) -> Skill:
    """Unchanged where a value was said in other words than its own, since the phrasing would keep those."""
    template, known = phrasing(instruction, values), skill.metadata.phrasings
    sound = values.keys() - given.keys() <= set(slots.names(template)) <= skill.metadata.properties.keys()
    if not sound or template in known or len(known) >= _KEPT_PHRASINGS:
        return skill
    return skill.with_metadata(phrasings=[*known, template])
