import json

import pytest

from skillkit.library.retrieval.index import Index


@pytest.fixture
def root(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def index(root):
    return Index([root])


@pytest.fixture
def add(root):
    """Writes a skill. Each of `arguments` is a schema, or a list of examples."""

    def write(name, *phrasings, arguments=None, under=root, **fields):
        properties = {
            key: rule if isinstance(rule, dict) else {"type": "string", "examples": rule}
            for key, rule in (arguments or {}).items()
        }
        schema = {"type": "object", "properties": properties, "required": list(properties)}
        metadata = {"format": 1, "id": name, "intent": name.replace("-", " "), "arguments": schema}
        (under / name).mkdir(parents=True, exist_ok=True)
        (under / name / "plan.md").write_text("Do it.\n")
        (under / name / "metadata.json").write_text(json.dumps(metadata | {"phrasings": phrasings} | fields))
        return under / name / "metadata.json"

    return write
