"""The examples in docs/agents.md, and the SKILL.md for host agents."""

import os
import re
import subprocess
from pathlib import Path
from typing import get_args

import pytest
from skills_ref import validate

from skillkit_runtime.agent.hosting import Verb
from tests.command import SKILLKIT, skillkit

MANUAL = (Path(__file__).parents[2] / "docs" / "agents.md").read_text()


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", MANUAL, re.DOTALL)


@pytest.mark.parametrize("example", examples("python"), ids=lambda example: example.partition("\n")[0])
def test_python_example(example, tmp_path):
    names = {}
    exec(example, names)
    for name, test in names.items():
        if name.startswith("test_"):
            test(tmp_path)


def test_shell_example():
    [example] = [example for example in examples("sh") if "skillkit start" in example]
    path = f"{Path(SKILLKIT).parent}{os.pathsep}{os.environ['PATH']}"
    ran = subprocess.run(
        ["sh", "-ec", example], env=os.environ | {"PATH": path}, capture_output=True, text=True
    )
    skillkit("finish", "--failure", "The test is over.")
    assert ran.returncode == 0, ran.stdout + ran.stderr
    assert "Grace Hopper" in ran.stdout.rpartition("Succeeded")[2]


def test_the_guide_is_an_agent_skill_that_names_every_move(tmp_path):
    guide = skillkit("guide").stdout
    (tmp_path / "skillkit").mkdir()
    (tmp_path / "skillkit" / "SKILL.md").write_text(guide)
    assert validate(tmp_path / "skillkit") == []
    assert [verb for verb in get_args(Verb) if f"`{verb}`" not in guide] == []
