"""metadata.json: what retrieval sees of a skill."""

import re
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

# With the length inside the pattern, pydantic takes longer to compile it than `list` takes to read a library.
_ID_PATTERN, _ID_LENGTH = r"^[^\W_][\w-]*$", 64
Id = Annotated[str, Field(pattern=_ID_PATTERN, max_length=_ID_LENGTH)]


def is_id(text: str) -> bool:
    return len(text) <= _ID_LENGTH and re.fullmatch(_ID_PATTERN, text) is not None


class Metadata(BaseModel):
    """Keys that this version does not know are kept."""

    model_config = ConfigDict(frozen=True, extra="allow")

    format: Literal[1]
    id: Id = Field(description="The name of the skill's folder.")
    intent: Annotated[str, Field(min_length=1)]
    apps: list[str] = Field(default=[], description="Apps by the label that people know them by.")
    platform: str = "android"
    keywords: list[str] = []
    status: Literal["draft", "verified"] = "draft"
    arguments: dict[str, Any] = Field(
        default={"type": "object", "properties": {}}, description="JSON Schema of an object."
    )
    phrasings: list[str] = Field(
        default=[], description="Instructions that mean this skill, with a {slot} for each argument."
    )
    packages: list[str] = Field(default=[], description="The packages or origins that a replay may touch.")
    frozen: bool = Field(default=False, description="A frozen skill is never repaired or revised.")

    @field_validator("arguments")
    @classmethod
    def _has_arguments(cls, arguments: dict[str, Any]) -> dict[str, Any]:
        properties, required = arguments.get("properties", {}), arguments.get("required", [])
        if not isinstance(properties, dict) or not all(
            isinstance(rule, dict) for rule in properties.values()
        ):
            raise ValueError('properties must give each argument a schema, such as {"type": "string"}')
        if not isinstance(required, list) or not all(isinstance(name, str) for name in required):
            raise ValueError("required must be a list of names")
        return arguments

    @property
    def properties(self) -> dict[str, dict[str, Any]]:
        return dict(self.arguments.get("properties", {}))

    @property
    def required(self) -> list[str]:
        return list(self.arguments.get("required", []))
