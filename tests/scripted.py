"""Scripted stand-ins for a model and a person. They read only the prompt, and prove plumbing, never ability."""

import json
import re

from skillkit import slots
from skillkit_runtime.models.base import Usage
from skillkit_runtime.worlds.demo.drift import RENAMES
from skillkit_runtime.worlds.demo.system import POPUPS

OPENINGS = {
    "You operate": "act",
    "You review": "criticise",
    "You maintain": "revise",
    "Write a skill": "draft",
    "A user has asked": "pick",
}
PLAN = "1. Find the CV of {candidate} in Files.\n2. Write the invitation in Mail and send it."
BETTER_PLAN = (
    "1. Find the CV of {candidate} in Files.\n2. Open the CV and read the address.\n3. Send the invitation."
)


def job_of(prompt):
    return next(job for opening, job in OPENINGS.items() if prompt.startswith(opening))


def screen_of(prompt):
    return prompt.rpartition("\nScreen:\n")[2]


def number(prompt, *labels):
    """The number of the first control that has one of these texts."""
    for label in labels:
        pattern = rf"^\[(\d+)\] (?:field |password |switch o\w+ |.* \| )?{re.escape(label)}(?: \|.*| = .*)?$"
        if found := re.search(pattern, screen_of(prompt), re.MULTILINE):
            return int(found[1])
    return None


def act(*actions, note=""):
    return {"note": note, "actions": list(actions)}


def tap(prompt, label, **more):
    return {"do": "tap", "on": number(prompt, label), **more}


def write(prompt, label, text, **more):
    return {"do": "type", "on": number(prompt, label), "text": text, **more}


class Script:
    """A Model. A subclass has a method for each job, from the prompt's text to the reply."""

    name, vision = "scripted", False

    def __init__(self):
        self.prompts = []

    def reply(self, prompt):
        self.prompts.append(prompt)
        return getattr(self, job_of(prompt))(prompt)

    def ask(self, messages, reply, choices=None):
        prompt = "\n".join(message.text for message in messages)
        return reply.model_validate(self.reply(prompt)), Usage(calls=1, input_tokens=len(prompt) // 4)

    def asked(self, job):
        return [prompt for prompt in self.prompts if job_of(prompt) == job]

    def pick(self, prompt):
        return {"skill": ""}

    def draft(self, prompt):
        return {"id": "task", "intent": "Do a task", "plan": "1. Do it."}

    def criticise(self, prompt):
        return {"succeeded": False, "cause": "Nothing shows that it worked."}

    def revise(self, prompt):
        return {}


class Turns(Script):
    """Acts by a list of functions, one a turn, and then gives up."""

    def __init__(self, *turns):
        super().__init__()
        self.turns = list(turns)

    def act(self, prompt):
        return act(*self.turns.pop(0)(prompt)) if self.turns else act({"do": "fail", "text": "Out of turns."})


class Interviewer(Script):
    """The interview email, one action a reply. With its first plan it stops at the CV's file name."""

    def __init__(self, plan=PLAN):
        super().__init__()
        self.plan = plan

    def draft(self, prompt):
        return {
            "id": "interview-email",
            "intent": "Send an interview email to a candidate",
            "apps": ["Files", "Mail"],
            "keywords": ["interview", "email", "invite"],
            "arguments": [
                {"name": "candidate", "value": prompt.rpartition("Task: ")[2].split("\n")[0].split()[-1]}
            ],
            "plan": self.plan,
        }

    def pick(self, prompt):
        found = re.search(r"Task: Invite (\w+)", prompt)
        return (
            {"skill": "interview-email", "arguments": [{"name": "candidate", "value": found[1]}]}
            if found
            else {}
        )

    def act(self, prompt):
        name, screen = re.search(r"\{candidate\} = (.*)", prompt)[1], screen_of(prompt)
        address = re.search(r"Email: (\S+)", prompt)
        if "leaves one step to you" in prompt:
            return act(*self.wording(prompt, name), {"do": "done"})
        if "Message sent" in screen and 'tap "Send"' in prompt.partition("So far:")[2]:
            return act({"do": "done", "text": "Sent it."})
        if not address:
            return self.find_address(prompt, name)
        if "demo.mail" not in screen:
            return act({"do": "launch", "text": "Mail"}, note=address[0])
        if number(prompt, "Compose"):
            return act(tap(prompt, "Compose"))
        for move in (write(prompt, "To", address[1]), *self.wording(prompt, name)):
            if re.search(rf'^\[{move["on"]}\] .* = ""$', screen, re.MULTILINE):
                return act(move)
        return act(tap(prompt, "Send", irreversible=True))

    def find_address(self, prompt, name):
        if "demo.files" not in screen_of(prompt):
            return act({"do": "launch", "text": "Files"})
        if "Open the CV" not in prompt:
            return act({"do": "done"}, note="PRIVATE-REASONING the file is there")
        wanted = f"{name}_CV.pdf"
        return act(tap(prompt, wanted) if number(prompt, wanted) else {"do": "scroll", "text": "down"})

    def wording(self, prompt, name):
        body = f"Dear {name}, we would like to invite you to an interview."
        return write(prompt, "Subject", "Interview invitation"), write(prompt, "Body", body)

    def criticise(self, prompt):
        if "Message sent" in prompt:
            return {"succeeded": True, "evidence": ["Message sent"]}
        return {
            "succeeded": False,
            "failed_step": 1,
            "cause": "The agent stopped at the file name and never read the CV.",
            "suggestions": ["Read the address before writing."],
        }

    def revise(self, prompt):
        return {"plan": BETTER_PLAN, "recover": "- If the CV is not in sight, scroll down."}


class Repairer(Script):
    """Takes over where a flow is stuck. It knows the demo phone's pop-ups and synonyms."""

    def act(self, prompt):
        screen = screen_of(prompt)
        for popup in POPUPS:
            if popup.title in screen:
                return act(tap(prompt, popup.decline, irreversible=False))
        stuck = re.search(r"stuck at step (\d+): .*?\(it was (.*)\)\.$", prompt, re.MULTILINE)
        if not stuck:
            return act({"do": "fail", "text": "The script knows no way on."})
        values = dict(re.findall(r"^\{(\w+)\} = (.*)$", prompt, re.MULTILINE))
        old = [slots.fill(json.loads(text).replace("{*}", ""), values) for text in stuck[2].split(" or ")]
        names = [
            name for label, (new, _) in RENAMES.items() if {label, new} & set(old) for name in (label, new)
        ]
        verb, value = re.search(
            rf'^{stuck[1]}\. (\w+) \S+(?: "(.*)")?', prompt.partition("A saved routine")[2], re.MULTILINE
        ).groups()
        on = number(prompt, *names, *old[:1])
        if on is None:
            return act({"do": "fail", "text": "The script finds no such control."})
        return act({"do": verb, "on": on, "text": slots.fill(value or "", values), "step": int(stuck[1])})


class Answers:
    """A Person who gives these answers in turn. An answer may be a function, to act while the question is open."""

    def __init__(self, *answers):
        self.answers, self.questions = list(answers), []

    def ask(self, question):
        self.questions.append(question)
        answer = self.answers.pop(0)
        return answer() if callable(answer) else answer

    def choose(self, question, options):
        answer = self.ask("\n".join([question, *options]))
        return next(index for index, option in enumerate(options) if answer in option)
