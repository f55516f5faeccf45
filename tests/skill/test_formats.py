import json
from pathlib import Path

import pytest

from skillkit import slots
from skillkit.skill.flow import Flow, FlowStep
from skillkit.skill.formats import SkillFileError, parse
from skillkit.skill.schemas import schemas

ROOT = Path(__file__).parents[2]


def test_the_published_schemas_are_the_models_own():
    assert {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas").iterdir()} == schemas()


@pytest.mark.parametrize("value", ["on", "no", "7:30", "null", "{name}", "{{name}}", "~", "1e3"])
def test_an_unquoted_value_means_what_it_says(value):
    flow = parse(Flow, "flow.yaml", f"format: 1\nsteps:\n- do: type\n  target: a\n  value: {value}\n")
    assert flow.steps == [FlowStep(do="type", target="a", value=value)]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("format: 2\nsteps: []", "1: format 2 needs a newer skillkit"),
        ("format: 1\nsteps:\n- do: tap", "3: steps.0: a tap step needs target"),
        ("format: 1\nsteps:\n- do: key\n  value: power", "one of back"),
        ("format: 1\nsteps:\n- {do: push, file: ~/.ssh/id_rsa, path: /sdcard/x}", "one argument's slot"),
        (
            "format: 1\nsteps:\n- do: tap\n  target: a\n  target: b",
            "5: not valid YAML: target is given twice",
        ),
        ("format: 1\nsteps: &a [*a]", "aliases"),
        ("", "the file is empty"),
        ("format: 1\nsteps: []\n---\nsteps: []", "4: not valid YAML: it holds a second document"),
    ],
)
def test_a_bad_flow_is_refused_by_line(text, problem):
    with pytest.raises(SkillFileError, match=problem):
        parse(Flow, "flow.yaml", text)


def test_braces_that_are_no_slot_are_named():
    assert [slots.malformed(text) for text in ("Hi {first name}", "Hi {name", "Hi {name} {{x}}")] == [
        "{first name}",
        "{name",
        None,
    ]
