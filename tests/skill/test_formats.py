import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillkit import slots
from skillkit.skill.flow import Flow, FlowStep
from skillkit.skill.formats import SkillFileError, parse, render
from skillkit.skill.schemas import schemas

ROOT = Path(__file__).parents[2]


def test_the_published_schemas_are_the_models_own():
    assert {path.name: json.loads(path.read_text()) for path in (ROOT / "schemas").iterdir()} == schemas()


@given(st.text() | st.sampled_from(["on", "no", "7:30", "null", "{name}", "~", "1e3"]))
def test_any_text_survives_a_flow_file(value):
    flow = Flow(format=1, steps=[FlowStep(do="type", target="a", value=value)])
    assert parse(Flow, "flow.yaml", render(flow, "flow.yaml")) == flow


@given(st.text(), st.text(min_size=1))
def test_a_template_gives_its_text_back(text, value):
    assert slots.fill(slots.slotted(f"{text} {value}", {"v": value}), {"v": value}) == f"{text} {value}"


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
        ("", "valid dictionary"),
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
