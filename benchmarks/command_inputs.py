"""What benchmarks.commands works on: a library with a history, earlier runs, and demonstrations."""

import json
import shutil
import subprocess
import time
from typing import NamedTuple

from skillkit.library.library import Change, Library
from skillkit.skill.skill import METADATA, PLAN, Skill
from skillkit.storage import home
from skillkit_runtime.agent.starters import starter_skills
from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.traces.trace import Trace
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate

GIT = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0"]


class Size(NamedTuple):
    skills: int
    commits: int
    runs: int
    demonstrations: int


def git(folder, *words, stdin=None):
    subprocess.run([*GIT, *map(str, words)], cwd=folder, input=stdin, check=True, capture_output=True)


def write_skills(folder, count):
    """send-email, and copies of the starter skills, flows included, under other names, apps and phrasings."""
    starters = [Skill.load(path) for path in sorted(starter_skills().iterdir())]
    shutil.copytree(starter_skills() / "send-email", folder / "send-email")
    for number in range(1, count):
        skill, app = starters[number % len(starters)], f"App{number}"
        metadata = json.loads(skill.files[METADATA]) | {"id": f"task-{number}", "apps": [app]}
        metadata |= {
            "packages": [f"org.example.{app.lower()}"],
            "phrasings": [f"With {app}: {phrasing}" for phrasing in metadata["phrasings"]],
        }
        for name, text in {**skill.files, METADATA: json.dumps(metadata, indent=2)}.items():
            (path := folder / metadata["id"] / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def grow_history(root, size):
    stream = []
    for number in range(size.commits):
        plan, now = f"1. Open the app, way {number}.\n", int(time.time())
        stream.append(f"commit refs/heads/main\ncommitter Bench <bench@example.com> {now} +0000\n")
        stream.append("data 5\nEdit\n" + "from refs/heads/main^0\n" * (number == 0))
        skill = f"skills/task-{1 + number % (size.skills - 1)}"
        stream.append(f"M 644 inline {skill}/{PLAN}\ndata {len(plan)}\n{plan}\n")
    git(root, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(root, "reset", "--quiet", "--hard")


def edit(root, skill, hold=""):
    """An edit by the agent. With `hold`, it waits for review."""
    before = Library(root).get(skill)
    after = before.with_files({PLAN: f"1. Wait until {time.time()}.\n"})
    Library(root).record(Change(before, after, "Edit", "A benchmark.", "run", proven=True, hold=hold))


def write_demonstrations(folder, size):
    """Their folders. Copies of the first stand for the earlier runs."""
    phone, folders = DemoPhone(), [folder / str(seed) for seed in range(size.demonstrations)]
    for seed, place in enumerate(folders):
        trace = demonstrate(phone, "send-email", phone.reset("send-email", seed))
        trace.status, trace.episodes[0].succeeded = "succeeded", True
        TraceWriter(trace, place).save()
    for _ in range(size.runs):
        shutil.copytree(folders[0], home("traces") / Trace().id)
    return folders
