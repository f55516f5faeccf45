"""Scripted episodes on the demo phone, right and wrong, and a scripted model that only follows its hints."""

import re

from skillkit_runtime.traces.store import TraceWriter
from skillkit_runtime.traces.trace import Episode, Step
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate
from tests.scripted import Script, act, number


def saved(task, seed, folder=None, *, without=None, model=None):
    """With `without`, the solution lacks that step, and so fails. With no folder it is one of the user's runs."""
    phone = DemoPhone()
    trace = demonstrate(phone, task, phone.reset(task, seed))
    if without is not None:
        actions = [step.action for number, step in enumerate(trace.steps) if number != without]
        phone.reset(task, seed)
        steps = [Step(screen=phone.observe(), action=action, after=phone.act(action)) for action in actions]
        trace.episodes = [Episode(steps=steps, end=phone.observe())]
    for step in trace.steps:
        step.by = "model" if model else "script"
    episode = trace.episodes[0]
    episode.succeeded = phone.judge(episode.answer).succeeded
    trace.task, trace.seed, trace.model, trace.apps = task, seed, model, list(phone.apps())
    trace.status = "succeeded" if episode.succeeded else "failed"
    TraceWriter(trace, folder and folder / trace.id).save()
    return trace


class Follower(Script):
    """Does what the first hint on the next step says, and gives up without one."""

    def act(self, prompt):
        hint = re.search(r"^- (?:First|After .*, next): (.*)\.$", prompt, re.MULTILINE)
        if not hint or hint[1] == "done":
            return act({"do": "done" if hint else "fail"})
        if hint[1].startswith("launch"):
            return act({"do": "launch", "text": hint[1].split()[1]})
        name = re.search(r"Task: Call (.*)", prompt)[1]
        on = number(prompt, hint[1].split('"')[1] if '"' in hint[1] else name)
        return act({"do": "tap", "on": on} if on else {"do": "scroll", "text": "down"})
