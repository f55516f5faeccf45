import json
import subprocess

from typer.testing import CliRunner

from skillkit.errors import SkillkitError
from skillkit.library.library import Change
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import Skill
from skillkit_runtime.interfaces.cli import app

PLAN = "".join(f"{number}. Step {number}\n" for number in range(1, 10))
FLOW = """format: 1
steps:
- do: type
  target: to
  value: '{name}'
- do: tap
  target: send
  irreversible: true
"""
LOCATORS = "format: 1\nlocators:\n  to:\n  - label: To\n  send:\n  - label: Send\n"


def skill(name="mail"):
    metadata = Metadata(
        format=1,
        id=name,
        intent=f"Use {name}",
        arguments={"type": "object", "properties": {"name": {"type": "string"}}},
        phrasings=[f"Use {name} for {{name}}"],
    )
    return Skill.new(metadata, PLAN).with_files({"flow.yaml": FLOW, "a11y/locators.yaml": LOCATORS})


def edited(before, old, new, file="plan.md"):
    assert old in before.files[file]
    return before.with_files({file: before.files[file].replace(old, new)})


def with_label(before, label):
    return before.with_files(
        {"a11y/locators.yaml": before.files["a11y/locators.yaml"] + f"  - label: {label}\n"}
    )


def record(library, before, after, **details):
    defaults = {"subject": f"Edit {after.id}", "cause": "The button moved.", "run": "run-1", "proven": True}
    return library.record(Change(before, after, **defaults | details))


def write(parent, written):
    for name, text in written.files.items():
        path = parent / written.id / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    return parent / written.id


def git(folder, *arguments, check=True):
    command = ["git", "-c", "user.name=Tester", "-c", "user.email=tester@example.com", *map(str, arguments)]
    return subprocess.run(command, cwd=folder, check=check, capture_output=True, text=True).stdout.rstrip()


def commit_all(folder):
    git(folder, "init", "-b", "main")
    git(folder, "add", "-A")
    git(folder, "commit", "-m", "By hand")


def command(library, *arguments, code=0, as_json=True):
    """A command's JSON or text, or its error message. In this process, which is much quicker."""
    words = [*map(str, arguments), "--library", str(library.root), *["--json"] * as_json]
    result = CliRunner().invoke(app, words)
    if isinstance(result.exception, SkillkitError):
        assert result.exception.exit_code == code, result.exception
        return str(result.exception)
    if result.exception and not isinstance(result.exception, SystemExit):
        raise result.exception
    assert result.exit_code == code, result.output
    return json.loads(result.stdout) if as_json else result.stdout
