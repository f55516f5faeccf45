import pytest

from skillkit.errors import UsageError
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import Skill
from skillkit.skill.tools import SkillTools
from tests.screens import button, screen


@pytest.fixture
def tools():
    return SkillTools(Skill.new(Metadata(format=1, id="a", intent="A"), "1. Open it.\n"))


def test_write_append_read_list_and_search(tools):
    tools.write("backup.md", "- Round button")
    tools.append("backup.md", "- Bottom right")
    assert tools.read("backup.md") == "- Round button\n- Bottom right\n"
    assert tools.list() == "backup.md, metadata.json, plan.md"
    assert tools.search("BOTTOM") == "backup.md:2: - Bottom right"


@pytest.mark.parametrize(
    "file",
    ["flow.yaml", "metadata.json", "a11y/locators.yaml", "../other/plan.md", "/etc/passwd", "./plan.md", ""],
)
def test_only_the_documents_can_be_written(tools, file):
    with pytest.raises(UsageError, match="can be written"):
        tools.append(file, "x")


def test_nothing_outside_can_be_read(tools):
    with pytest.raises(UsageError, match="has no file"):
        tools.read("../../etc/passwd")


def test_the_newest_three_failures_are_kept_beside_hand_written_ones(tools):
    tools.skill = tools.skill.with_files({"failure_examples/by-hand.md": "Mine\n"})
    for number in range(5):
        tools.create_failure(f"Cause {number}")
    assert [name.partition("/")[2] for name in tools.skill.failures] == [
        "003.md",
        "004.md",
        "005.md",
        "by-hand.md",
    ]


def test_the_query_reads_the_tree(tools):
    assert (
        tools.query("sen", screen(button("Send", id="go"), button("Other")), {})
        == "Send id=go bounds=[0, 0, 1000, 100]"
    )
