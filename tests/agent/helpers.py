"""Short ways to run the agent on the demo phone."""

import subprocess

from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate


def run(device, library, instruction, model=None, *, args=None, yes=True, starters=False, **setup):
    result = run_task(Setup(device, library, model, yes=yes, starters=starters, **setup), instruction, args)
    result.acknowledge()
    return result


def demonstrations(task, count=2):
    phone = DemoPhone()
    return [demonstrate(phone, task, phone.reset(task, seed)) for seed in range(count)]


def taught(library, task, count=2, person=None):
    return teach(library, demonstrations(task, count), person or Nobody(), name=task).skill


def git(library, *arguments):
    return subprocess.run(
        ["git", *arguments], cwd=library.root, capture_output=True, check=True
    ).stdout.decode(errors="replace")


def everything_in_git(library):
    """Every object, reachable or not, and every ref's name."""
    return git(library, "cat-file", "--batch-all-objects", "--batch") + git(library, "for-each-ref")


def is_send(step):
    return step.action.type == "tap" and step.target is not None and step.target.label == "Send"
