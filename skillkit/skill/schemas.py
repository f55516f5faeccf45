"""JSON Schemas of a skill's files, for editors. `python -m skillkit.skill.schemas DIR` writes them."""

import json
import sys
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from skillkit.skill.flow import Flow, Locators
from skillkit.skill.metadata import Metadata

_MODELS: dict[str, type[BaseModel]] = {"metadata": Metadata, "flow": Flow, "locators": Locators}


def schemas() -> dict[str, dict[str, Any]]:
    return {f"{name}.schema.json": model.model_json_schema() for name, model in _MODELS.items()}


if __name__ == "__main__":
    for name, schema in schemas().items():
        Path(sys.argv[1], name).write_text(json.dumps(schema, indent=2) + "\n")
