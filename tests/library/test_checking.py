"""`check` tells of every fault at once, and the starter skills can be looked at."""

import json

import pytest

from skillkit.errors import UsageError
from skillkit.library.settings import nearest_settings
from skillkit.skill.checks import check_skill
from tests.command import skillkit_json


def faults(folder, flow="format: 1\nsteps: []\n", **metadata):
    folder.mkdir()
    (folder / "plan.md").write_text("1. Do it.\n")
    (folder / "flow.yaml").write_text(flow)
    whole = {"format": 1, "id": folder.name, "intent": "Say 😀", **metadata}
    (folder / "metadata.json").write_text(json.dumps(whole, indent="\t"))
    return [(found.file.rpartition("/")[2], found.line, found.mend) for found in check_skill(folder)]


def test_every_fault_of_every_file_is_named_with_its_line(tmp_path):
    flow = "format: 1\nsteps:\n- do: tap\n- do: key\n  value: back\n  optinal: true\n"
    found = faults(tmp_path / "a", flow, status="done", arguments={"properties": None})
    assert [fault[:2] for fault in found] == [
        ("metadata.json", 5),
        ("metadata.json", 6),
        ("flow.yaml", 3),
        ("flow.yaml", 6),
    ]


def test_a_misspelt_key_is_pointed_out_and_another_is_left_alone(tmp_path):
    found = faults(tmp_path / "a", phrasing=["Say it"], license="MIT")
    assert found == [("metadata.json", 5, "Did you mean phrasings?")]


def test_a_misspelt_setting_is_refused(tmp_path):
    (tmp_path / "skillkit.toml").write_text('format = "1"\nreveiw = true\n')
    with pytest.raises(UsageError, match="reveiw is no setting"):
        nearest_settings(tmp_path)


def test_the_starter_skills_can_be_listed_searched_and_shown():
    assert "set-alarm" in [skill["id"] for skill in skillkit_json("list", "--starters")]
    assert skillkit_json("search", "Set an alarm for 5:15", "--starters")["match"]["id"] == "set-alarm"
    assert skillkit_json("show", "set-alarm")["apps"] == ["Clock"]
