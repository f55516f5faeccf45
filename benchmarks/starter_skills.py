"""Make the starter skills again: `teach` from three scripted demonstrations of each task on the demo phone.

Usage: python -m benchmarks.starter_skills
"""

import os
import shutil
import tempfile
from pathlib import Path

from skillkit import Library
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate

SKILLS = Path(__file__).parents[1] / "skills"
NAMES = {"interview-email": "send-interview-email"}
DEMONSTRATIONS = 3


def from_any_folder(trace):
    """Even the shape of this machine's path would make the skill differ from one machine to the next."""
    path, push = trace.args["file"], trace.steps[-1]
    trace.args["file"] = name = f"./{Path(path).name}"
    trace.instruction = trace.instruction.replace(path, name)
    push.action = push.action.model_copy(update={"file": name})


def taught(folder, tasks=None):
    """A library in `folder` with a skill for each demo task."""
    phone, library = DemoPhone(), Library(folder)
    for task in tasks or phone.tasks():
        traces = [demonstrate(phone, task, phone.reset(task, seed)) for seed in range(DEMONSTRATIONS)]
        if task == "interview-email":
            traces[-1].instruction = "Send interview email"  # Its candidate comes from --arg.
        for trace in traces if task == "push-file" else ():
            from_any_folder(trace)
        teach(library, traces, Nobody(), name=NAMES.get(task, task))
    return library


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        library = taught(Path(scratch) / "library")
        shutil.rmtree(SKILLS, ignore_errors=True)
        shutil.copytree(library.root, SKILLS, ignore=shutil.ignore_patterns(".git*"))
