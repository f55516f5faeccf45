"""At a limit everything works. Past it, each interface refuses and names the limit."""

import asyncio
import json
import os
import re
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from pydantic import BaseModel

from skillkit import Library, Locator, Screen, limits
from skillkit.errors import UsageError
from skillkit.library import authoring, installing
from skillkit.skill.checks import check_skill
from skillkit.skill.skill import Skill
from skillkit_runtime.interfaces.api import Agent
from skillkit_runtime.models.base import Message, ModelError, Usage
from skillkit_runtime.models.replies import Completion, ask_with_repair
from skillkit_runtime.traces.store import trace_folders
from tests.command import SKILLKIT, skillkit_json

LONG = "x" * (limits.INSTRUCTION_CHARACTERS + 1)
NODE = '<node class="android.widget.TextView" text="A" bounds="[0,0][100,100]"'


def nested(depth):
    return f'<hierarchy>{NODE} clickable="true">{f"{NODE}>" * (depth - 1)}{"</node>" * depth}</hierarchy>'


def wide(nodes):
    return f"<hierarchy>{NODE}>{f'{NODE}/>' * (nodes - 1)}</node></hierarchy>"


def write_skill(folder, files=None):
    metadata = json.dumps({"format": 1, "id": folder.name, "intent": f"Do {folder.name}"})
    for name, text in {"metadata.json": metadata, "plan.md": "1. Do it.\n", **(files or {})}.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def flow(steps):
    return {"flow.yaml": "format: 1\nsteps:\n" + "- {do: key, value: back}\n" * steps}


def failures(files):
    return {f"failure_examples/{number}.md": "No.\n" for number in range(files - 2)}


def test_the_page_has_each_limit():
    page = (Path(__file__).parents[1] / "docs/limits.md").read_text()
    stated = [value for name, value in vars(limits).items() if name.isupper()]
    assert re.findall(r"\| ([\d,]+) \|", page) == [f"{value:,}" for value in stated]


def test_a_dump_at_the_limits_can_be_used():
    assert len(Screen.from_xml(wide(limits.DUMP_NODES)).elements) == limits.DUMP_NODES
    deep = Screen.from_xml(nested(limits.DUMP_DEPTH))
    assert Screen.from_xml(deep.rewritten().to_xml()).describe() == "app \n[1] A"
    assert Locator.learn(deep, deep.at(5, 5)).find(deep) is deep.at(5, 5)


@pytest.mark.parametrize(
    ("make", "size", "message"),
    [
        (bytes, limits.DUMP_BYTES + 1, "20,000,000 bytes"),
        (wide, limits.DUMP_NODES + 1, "10,000 nodes"),
        (nested, limits.DUMP_DEPTH + 1, "200 levels"),
        (nested, 5000, "200 levels"),
        ("<hierarchy> ".__mul__, 200_000, "no complete"),
    ],
    ids=["bytes", "nodes", "depth", "great depth", "never closed"],
)
def test_a_dump_past_them_is_refused(make, size, message):
    with pytest.raises(UsageError, match=message):
        Screen.from_xml(make(size))


def test_a_recording_names_the_screen_that_is_too_large(tmp_path):
    (tmp_path / "0.xml").write_text(wide(limits.DUMP_NODES + 1))
    (tmp_path / "recording.json").write_text('{"instruction": "Look", "steps": [{"screen": "0.xml"}]}')
    error = skillkit_json("teach", "--from", tmp_path, code=2)["error"]
    assert "0.xml: The screen dump has more than 10,000 nodes" in error


def test_a_skill_at_the_limits_is_sound(tmp_path):
    assert not check_skill(write_skill(tmp_path / "long", flow(limits.FLOW_STEPS)))
    assert not check_skill(write_skill(tmp_path / "many", failures(limits.SKILL_FILES)))


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"plan.md": "x" * (limits.FILE_BYTES + 1)}, "256,000 bytes"),
        ({"flow.yaml": "[" * 200_000}, "50 levels"),
        ({"metadata.json": "[" * 200_000}, "50 levels"),
        ({"metadata.json": "[" * 51 + "]" * 51}, "50 levels"),
        (flow(limits.FLOW_STEPS + 1), "1,000 steps"),
        (failures(limits.SKILL_FILES + 1), "200 files"),
    ],
)
def test_a_skill_past_them_is_not_loaded_or_added(tmp_path, skills, files, message):
    folder = write_skill(tmp_path / "source/big", files)
    assert [message in found.problem for found in check_skill(folder)] == [True]
    with pytest.raises(UsageError, match=message):
        Skill.load(folder)
    with pytest.raises(UsageError, match=message):
        installing.add(skills, str(folder))
    assert not skills.root.exists()


def test_a_full_library_takes_no_more_and_one_too_large_can_shrink(tmp_path, skills, monkeypatch):
    monkeypatch.setattr(limits, "LIBRARY_SKILLS", 2)
    for name in ("one", "two"):
        installing.add(skills, str(write_skill(tmp_path / name)))
    with pytest.raises(UsageError, match="2 skills at most"):
        installing.add(skills, str(write_skill(tmp_path / "three")))
    assert list(skills.folders()) == ["one", "two"]
    write_skill(skills.root / "three")
    with pytest.raises(UsageError, match="2 skills at most"):
        skills.search("Do one")
    authoring.remove(skills, "two")
    assert Library(skills.root).search("Do one").candidates[0].id == "one"


class Note(BaseModel):
    text: str


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (json.dumps({"text": "x" * limits.REPLY_CHARACTERS}), "200,000 characters"),
        ('{"a":' * 20_000, "nested"),
        ('{"text": "\\ud83d"}', "half of"),
    ],
    ids=["long", "deep", "half an emoji"],
)
def test_a_reply_past_the_limit_is_no_answer(text, message):
    with pytest.raises(ModelError, match=message):
        ask_with_repair(lambda _: Completion(text, Usage(), False), [Message("user", "Write")], Note)


@pytest.mark.parametrize(
    ("instruction", "args", "message"),
    [
        (LONG, {}, "4,000 characters"),
        ("Set an alarm", {"time": "7" * (limits.ARGUMENT_CHARACTERS + 1)}, "time is longer than 100,000"),
        (os.fsdecode(b"Call Ren\xe9"), {}, "not Unicode"),
    ],
    ids=["instruction", "argument", "encoding"],
)
def test_no_run_starts_from_python(instruction, args, message):
    with Agent("demo") as agent, pytest.raises(UsageError, match=message):
        agent.run(instruction, args)
    assert not trace_folders()


@pytest.mark.parametrize("command", ["run", "start"])
def test_nor_from_the_command_line(command):
    assert "4,000 characters" in skillkit_json(command, LONG, "--device", "demo", code=2)["error"]


def test_nor_over_mcp_which_goes_on_serving():
    async def converse():
        server = StdioServerParameters(
            command=SKILLKIT, args=["mcp", "--device", "demo"], env=dict(os.environ)
        )
        async with Client(server) as client:
            for tool, key in (("search", "text"), ("run", "instruction"), ("start", "instruction")):
                result = await client.call_tool(tool, {key: LONG})
                assert result.is_error and "4,000 characters" in result.content[0].text
            assert not (await client.call_tool("start", {"instruction": "Look"})).is_error

    asyncio.run(converse())
