"""Scripted demonstrations and a scripted model."""

from functools import cache

from skillkit_runtime.learning.workflows.entries import Entry
from skillkit_runtime.models.base import Usage
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate

SENDING = {
    "condition": "A message must be sent to someone",
    "steps": ["Start a new message", "Fill in the recipient, subject and body", "Send the message"],
    "failures": ["Stopping while the message is still a draft"],
    "checks": ["A confirmation appears"],
}
TIMING = {"condition": "An alarm is wanted for some time", "steps": ["Set the hour and minute", "Save it"]}
SEND, ALARM = Entry(**SENDING), Entry(**TIMING)


@cache
def _demonstration(task, seed):
    phone = DemoPhone()
    return demonstrate(phone, task, phone.reset(task, seed))


def shown(task="send-email", seed=1, *, cut=0):
    """With `cut`, a failure that stops so many steps early."""
    trace = _demonstration(task, seed)
    episode = trace.episodes[0]
    steps = episode.steps[: len(episode.steps) - cut]
    episode = episode.model_copy(update={"steps": steps, "end": steps[-1].after, "succeeded": not cut})
    return trace.model_copy(update={"episodes": [episode], "task": task})


class Replies:
    """A Model that gives these replies in turn, or raises them."""

    name, vision = "scripted", False

    def __init__(self, *replies):
        self.replies, self.prompts = list(replies), []

    def ask(self, messages, reply, choices=None):
        self.prompts.append("\n".join(message.text for message in messages))
        answer = self.replies.pop(0)
        if isinstance(answer, Exception):
            raise answer
        return reply.model_validate(answer), Usage(calls=1)
