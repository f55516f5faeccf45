"""Flows survive their files, and the model's file tools stay inside the skill."""

import tempfile
from pathlib import Path

from hypothesis import assume, given
from hypothesis import strategies as st

from skillkit import limits
from skillkit.errors import UsageError
from skillkit.skill.skill import (
    DOCUMENTS,
    FAILURES,
    FLOW,
    LOCATORS,
    METADATA,
    Skill,
    file_text,
    is_skill_file,
)
from skillkit.skill.tools import KEPT_FAILURES, SkillTools
from skillkit_runtime.agent.starters import starter_skills
from tests.properties.strategies import flows, locators, seeded, texts

SKILL = Skill.load(starter_skills() / "send-email")
paths = st.lists(
    st.sampled_from([*DOCUMENTS, METADATA, FLOW, LOCATORS, FAILURES, "PLAN.MD", "/", "..", "./", "\\", "~"])
    | texts,
    min_size=1,
    max_size=3,
).map("".join)


@seeded
@given(flows, locators, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_flow_survives_its_files_however_they_are_saved(flow, stored, newline, encoding):
    skill = SKILL.with_flow(flow, stored)
    saved = {name: text.replace("\n", newline).encode(encoding) for name, text in skill.files.items()}
    assume(max(map(len, saved.values())) <= limits.FILE_BYTES)
    loaded = Skill({name: file_text(name, data) for name, data in saved.items()})
    assert (loaded.flow, loaded.locators) == (flow, stored)
    assert SKILL.with_flow(loaded.flow, loaded.locators).files == skill.files


@seeded
@given(st.lists(st.tuples(st.sampled_from(["read", "write", "append", "fail"]), paths, texts), max_size=8))
def test_the_file_tools_change_only_documents_and_failure_examples(calls):
    tools = SkillTools(SKILL)
    for tool, path, text in calls:
        before = tools.skill
        try:
            if tool == "read":
                assert tools.read(path) == before.files[path]
            elif tool == "fail":
                tools.create_failure(text)
            else:
                getattr(tools, tool)(path, text)
        except UsageError:
            assert tools.skill == before
    files = tools.skill.files
    assert all(files[name] == SKILL.files[name] for name in (METADATA, FLOW, LOCATORS))
    assert set(files) - set(SKILL.files) <= {*DOCUMENTS, *tools.skill.failures}
    assert all(map(is_skill_file, files)) and len(tools.skill.failures) <= KEPT_FAILURES
    assert all(file_text(name, text.encode()) == text for name, text in files.items())


@seeded
@given(paths | paths.map(f"{FAILURES}/{{}}.md".format))
def test_no_name_of_a_skills_file_leads_out_of_its_folder(name):
    folder = Path(tempfile.gettempdir()).resolve() / "skill"
    if is_skill_file(name):
        assert folder in (folder / name).resolve().parents[:2] and "\\" not in name


def test_the_oldest_failure_example_goes_also_past_three_digits():
    tools = SkillTools(SKILL.with_files({f"{FAILURES}/{number}.md": "No.\n" for number in (998, 999, 1000)}))
    tools.create_failure("Again.")
    assert set(tools.skill.failures) == {f"{FAILURES}/{number}.md" for number in (999, 1000, 1001)}
