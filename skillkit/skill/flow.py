"""flow.yaml and a11y/locators.yaml: a skill's plan in executable form."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, Self, get_args

from pydantic import BaseModel, ConfigDict, model_validator

from skillkit import slots
from skillkit.ui.action import Direction, Key
from skillkit.ui.locator import Locator

Verb = Literal[
    "launch", "tap", "long_press", "type", "set", "scroll", "swipe", "key", "keypad", "read", "expect", "push", "pull",
    "repeat", "model", "handover",
]  # fmt: skip

_NEEDS: dict[Verb, tuple[str, ...]] = {
    "launch": ("value",),
    "tap": ("target",),
    "long_press": ("target",),
    "type": ("target",),
    "set": ("target", "value"),
    "scroll": ("value",),
    "swipe": ("value",),
    "key": ("value",),
    "keypad": ("value",),
    "read": ("target", "into"),
    "expect": ("checks",),
    "push": ("file", "path"),
    "pull": ("file", "path"),
    "repeat": ("over", "into", "steps"),
    "model": ("value",),
    "handover": ("value",),
}
_CHOICES = {"scroll": get_args(Direction), "swipe": get_args(Direction), "key": get_args(Key)}


class _Part(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, defer_build=True)


class Check(_Part):
    """Something that must be true of the screen."""

    shows: str | None = None
    """A text on the screen. {*} stands for any further words."""
    target: str | None = None
    """A locator that finds an element."""
    value: str | None = None
    """What the target holds or is set to."""
    ticked: str | None = None
    """An argument's slot. No checkbox is ticked but those that it names."""
    absent: bool = False
    """The text or target must not be there."""

    @model_validator(mode="after")
    def _one_subject(self) -> Self:
        subjects = [self.shows, self.target, self.ticked]
        if subjects.count(None) != 2 or (self.value is not None and not self.target):
            raise ValueError("a check needs one of shows, ticked, or target with an optional value")
        if self.ticked and not slots.is_slot(self.ticked):
            raise ValueError("ticked must be one argument's slot, such as {files}")
        return self


class FlowStep(_Part):
    do: Verb
    target: str | None = None
    """The name of a locator. For launch, something on the page where the flow goes on."""
    value: str | None = None
    """The app, text, setting, direction or key; for read, the text around the wanted value; for model
    and handover, what is to be done."""
    secret: str | None = None
    """The name of a secret to type instead of a value."""
    into: str | None = None
    """The slot that takes what is read, or each item of a repeat."""
    over: str | None = None
    """The list argument to repeat over."""
    file: str | None = None
    """A file on this computer. It must be exactly one argument's slot."""
    path: str | None = None
    """A file on the phone."""
    scroll: Direction | None = None
    """Scroll this way until the target is found."""
    open: list[str] = []
    """Locators of menus, tabs or sections to open in turn until the target is found."""
    more: str | None = None
    """The locator of a list's Next button, to tap until the target is found."""
    replace: bool = False
    """Type over what the field already holds. Without it, such text is the user's draft and stops the run."""
    optional: bool = False
    """Skip the step when its target is not there, or an argument that it needs was not given."""
    irreversible: bool | None = None
    """Left out when nobody has classified the step."""
    checks: list[Check] = []
    """What must be true just before the step."""
    steps: list[FlowStep] = []
    """What a repeat does for each item."""
    between: list[FlowStep] = []
    """What a repeat does to get from one item to the next."""

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if missing := [name for name in _NEEDS[self.do] if getattr(self, name) in (None, [])]:
            raise ValueError(f"a {self.do} step needs {' and '.join(missing)}")
        if self.do == "type" and (self.value is None) == (self.secret is None):
            raise ValueError("a type step needs either value or secret")
        if self.do in _CHOICES and self.value not in _CHOICES[self.do]:
            raise ValueError(f"the value of a {self.do} step is one of {', '.join(_CHOICES[self.do])}")
        # A skill must not be able to name a file on the user's computer.
        if self.file and not slots.is_slot(self.file):
            raise ValueError("file must be one argument's slot, such as {photo}")
        return self

    def __str__(self) -> str:
        """The step in words."""
        target = None if self.do == "launch" else self.target
        words: list[object] = [self.do.replace("_", " "), target, self.file, self.path]
        words += [self.value and f'"{self.value}"', self.secret and f"secret {self.secret}"]
        words += [self.over and f"over {{{self.over}}}", self.into and f"into {{{self.into}}}"]
        words += [
            self.scroll and f"(scrolling {self.scroll})",
            self.more and f"(paging with {self.more})",
            self.open and f"(opening {', '.join(self.open)})",
        ]
        words += [self.optional and "(optional)", self.irreversible and "(irreversible)"]
        return " ".join(word for word in words if isinstance(word, str) and word)


class Interruption(_Part):
    """A pop-up that may come at any step."""

    when: str
    """A locator that finds something only this pop-up shows."""
    tap: str
    """The locator of the control that gets rid of it."""


def flattened(steps: Sequence[FlowStep]) -> Iterator[FlowStep]:
    for step in steps:
        yield step
        yield from flattened([*step.steps, *step.between])


class Flow(_Part):
    format: Literal[1]
    steps: list[FlowStep]
    checks: list[Check] = []
    """What must be true at the end. Together they are false before the effect."""
    answer: str | None = None
    """For a task that asks a question."""
    interruptions: list[Interruption] = []

    def all_checks(self) -> list[Check]:
        return [*self.checks, *(check for step in flattened(self.steps) for check in step.checks)]

    def locator_names(self) -> set[str]:
        named = [name for step in flattened(self.steps) for name in (step.target, step.more, *step.open)]
        named += [check.target for check in self.all_checks()]
        named += [name for rule in self.interruptions for name in (rule.when, rule.tap)]
        return {name for name in named if name}


class Locators(_Part):
    format: Literal[1]
    locators: dict[str, list[Locator]] = {}
    """Each name has one locator for each version of the app that has been met."""
    queries: dict[str, Locator] = {}
    """Read-only look-ups that the model may run by name. Each gives all elements that fit."""

    def templates(self, name: str | None) -> list[str]:
        """The texts in all alternatives of one locator."""
        return [text for locator in self.locators.get(name or "", []) for text in locator.templates]

    def slots(self, name: str | None) -> set[str]:
        """The values that choose what one locator finds."""
        return {slot for text in self.templates(name) for slot in slots.names(text)}


def slots_used(step: FlowStep, locators: Locators) -> set[str]:
    """The slots that decide what one step does."""
    used = {name for template in (step.value, step.file, step.path) for name in slots.names(template or "")}
    used = used.union(*map(locators.slots, (step.target, step.more, *step.open)))
    return (used | ({step.over} if step.over else set())) - {step.into}


def problems(flow: Flow, locators: Locators, arguments: Sequence[str]) -> list[str]:
    """Why a flow cannot replay: unknown locators, slots with no source, and arguments that it ignores."""
    found = [f"no locator is named {name}" for name in sorted(flow.locator_names() - set(locators.locators))]
    known, used = set(arguments), set[str]()
    for step in flattened(flow.steps):
        needed = slots_used(step, locators)
        found += [
            f"{{{name}}} is no argument and is not read before it is used" for name in sorted(needed - known)
        ]
        if step.file and slots.names(step.file)[0] not in arguments:
            found.append(f"the file {step.file} is no argument")
        if step.into in arguments:
            found.append(f"a step overwrites the argument {{{step.into}}}")
        used |= needed
        known |= {step.into} if step.into else set()
    ending = [
        flow.answer,
        *(text for check in flow.all_checks() for text in (check.shows, check.value, check.ticked)),
    ]
    unknown = {name for template in ending if template for name in slots.names(template)} - known
    found += [f"{{{name}}} is no argument and is never read" for name in sorted(unknown)]
    return found + [f"no step uses the argument {{{name}}}" for name in arguments if name not in used]
