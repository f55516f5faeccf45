"""The manual's examples work, and what is generated is up to date."""

import re
import shlex
from pathlib import Path

import pytest

from benchmarks.starter_skills import taught
from skillkit.skill.skill import Skill
from skillkit_runtime.interfaces.cli.reference import reference
from tests.agent.helpers import run
from tests.command import skillkit

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def test_the_command_reference_is_up_to_date():
    assert (ROOT / "docs/commands.md").read_text() == reference()


def test_the_starter_skills_are_what_teach_makes(tmp_path):
    library = taught(tmp_path / "library")
    shipped = {folder.name: Skill.load(folder) for folder in (ROOT / "skills").iterdir()}
    assert {name: library.get(name) for name in library.folders()} == shipped


def test_every_link_leads_to_a_page_and_heading():
    for page in PAGES:
        for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name} links to {target}"
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE) if heading else [""]
            assert heading in [title.lower().replace(" ", "-") for title in titles], f"{page.name}: {heading}"


LINES = [
    line
    for page in ("running", "evaluation")
    for block in blocks(ROOT / f"docs/{page}.md", "sh")
    for line in block.splitlines()
    if " demo" in line
]


@pytest.mark.parametrize("line", LINES)
def test_the_commands_on_the_demo_phone_succeed(line):
    result = skillkit(*shlex.split(line, comments=True)[1:])
    assert result.returncode == 0, result.stderr


def test_the_skill_on_the_format_page_runs(demo, skills):
    page, folder = ROOT / "docs/skills.md", skills.root / "set-alarm"
    (folder / "a11y").mkdir(parents=True)
    texts = [*blocks(page, "json"), *blocks(page, "yaml"), "1. Add it.\n"]
    for name, text in zip(
        ("metadata.json", "flow.yaml", "a11y/locators.yaml", "plan.md"), texts, strict=True
    ):
        (folder / name).write_text(text)
    assert run(demo, skills, "Set an alarm for 5:15").status == "succeeded"
    assert demo.changes() == ["Added to alarms: 5:15 (on)"]
