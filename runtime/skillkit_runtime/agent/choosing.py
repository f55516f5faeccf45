"""Which skill does the instruction mean? A phrasing, else the model's pick from a shortlist, else a new draft."""

import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from pydantic import BaseModel

from skillkit import slots
from skillkit.errors import NeedsPerson, UsageError
from skillkit.library.retrieval.index import Index
from skillkit.skill.arguments import bind, missing
from skillkit.skill.flow import slots_used
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import PLAN, Skill
from skillkit.skill.tools import SkillTools
from skillkit.slots import Value, Values
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.signature import with_arguments
from skillkit_runtime.agent.naming import slug
from skillkit_runtime.agent.person import Person, insist
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.agent.reviser import Documents
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.starters import starter_skills
from skillkit_runtime.models.base import Message, Model, NoOpinion

NO_MODEL = "No model is set: give --model, or set SKILLKIT_MODEL."
_TIME_OR_NUMBER = re.compile(r"\d{1,4}([:.]\d\d?)?( ?[ap]m)?", re.IGNORECASE)
_DEMO_PACKAGES = "org.skillkit.demo."


@dataclass(frozen=True)
class Choice:
    skill: Skill
    values: dict[str, Value]
    new: bool = False
    """Drafted for this run, and not in the library yet."""
    reworded: bool = False
    """No phrasing has these words yet."""
    given: Values = field(default_factory=dict)
    """The values that did not come from the instruction."""
    unusual: tuple[str, ...] = ()
    """Arguments whose value may have swallowed words that change the job."""
    blank: bool = False
    """The model could not draft, so there is nothing to keep until a run has shown the way."""


class Argument(BaseModel):
    name: str
    value: str = ""
    items: list[str] = []


class Pick(BaseModel):
    skill: str = ""
    arguments: list[Argument] = []


class Draft(Documents):
    id: str
    intent: str
    apps: list[str] = []
    keywords: list[str] = []
    arguments: list[Argument] = []


class Chooser:
    def __init__(self, setup: Setup, instruction: str, given: Values) -> None:
        self._device, self._person, self._instruction, self._given = (
            setup.device,
            setup.person,
            instruction,
            given,
        )
        self._apps, self._guidance = setup.device.apps(), setup.briefing.guidance
        self._search(setup.library.roots)
        on_demo_phone = any(package.startswith(_DEMO_PACKAGES) for package in self._apps.values())
        if on_demo_phone and setup.starters and not self._found.match:
            self._search([starter_skills(), *setup.library.roots])

    def _search(self, roots: list[Path]) -> None:
        platform, self.index = self._device.platform, Index(roots)
        search = partial(self.index.search, self._instruction, platform=platform, lenient=True)
        self._found = search(apps=[*self._apps, *self._apps.values()])
        if platform == "web" and not self._found.match:
            self._found = search()  # The open site's skills come first, but a skill may open another.

    def matched(self) -> Choice | None:
        """With no model's opinion."""
        match = self._found.match
        if match is None:
            return None
        skill = Skill.load(self.index.folder(match.id))
        said, given = match.args, bind(skill.metadata, self._given)
        for name in self._given.keys() & said.keys():
            if said[name] != given[name] and slots.occurs(slots.as_text(said[name]), self._instruction):
                raise UsageError(
                    f"The instruction says {name}={slots.as_text(said[name])}, but --arg says {self._given[name]}."
                )
        return Choice(skill, self._completed(skill, said), unusual=tuple(match.unusual))

    def by_model(self, model: Model | None) -> Choice:
        if model is None:
            reasons = "".join(f" Not {name}: {why}." for name, why in self._found.refusals.items())
            broken = "".join(f" {name} is broken: {why}" for name, why in self._found.broken.items())
            nearest = (text for skill in self._shortlist.values() for text in skill.metadata.phrasings)
            reasons = reasons or next((f' The nearest is "{text}".' for text in nearest), "")
            raise NeedsPerson(
                f"No skill has a phrasing that fits these words.{reasons}{broken} "
                f"{NO_MODEL} Or show it once with `skillkit teach`."
            )
        with suppress(NoOpinion):
            return (self._pick(model) if self._shortlist else None) or self._draft(model, self._advice([]))
        return self.blank()

    def blank(self) -> Choice:
        return replace(self._from_draft(Draft(id="task", intent="")), blank=True)

    @cached_property
    def _shortlist(self) -> dict[str, Skill]:
        skills = [Skill.load(self.index.folder(candidate.id)) for candidate in self._found.candidates]
        present = {
            *self._apps.values(),
            *(p for skill in skills for p in skill.metadata.packages if "://" in p),
        }
        return {skill.id: skill for skill in skills if set(skill.metadata.packages) <= present}

    def _pick(self, model: Model) -> Choice | None:
        request = render(
            "shortlist",
            instruction=self._instruction,
            given=self._given,
            skills=[s.metadata for s in self._shortlist.values()],
        )
        pick, _ = model.ask(
            [Message("system", render("picking")), Message("user", request)],
            Pick,
            {"skill": ["", *self._shortlist]},
        )
        skill = self._shortlist.get(pick.skill)
        if skill is None:
            return None
        offered = {
            name: value for name, value in self._grounded(pick.arguments, skill).items() if value != ""
        }
        if not offered.keys() | self._given.keys() <= skill.metadata.properties.keys():
            return None
        try:
            bind(skill.metadata, offered)
        except UsageError:
            return None
        return self._reworded(skill, offered)

    def _advice(self, apps: list[str]) -> list[str]:
        """No screen counts yet: the app in front may be left over from another task."""
        task = " ".join([self._instruction, *(self._apps.get(app, app) for app in apps)])
        return [text for source in self._guidance if (text := source.text(task, Screen([]), ()))]

    def _draft(self, model: Model, advice: list[str]) -> Choice:
        nearest = next(iter(self._shortlist.values()), None)
        request = render(
            "draft",
            instruction=self._instruction,
            given=self._given,
            apps=list(self._apps),
            example=nearest.files[PLAN] if nearest else "",
            advice=advice,
        )
        draft, _ = model.ask([Message("system", render("drafting")), Message("user", request)], Draft)
        if not advice and (advice := self._advice(draft.apps)):  # Only the draft has told which app it is.
            return self._draft(model, advice)
        return self._from_draft(draft)

    def _from_draft(self, draft: Draft) -> Choice:
        offered = {
            name: value
            for name, value in self._grounded(draft.arguments).items()
            if value not in self._given.values()
        } | dict(self._given)
        metadata = Metadata(
            format=1,
            id=slug(draft.id),
            intent=draft.intent.strip() or "A task",
            apps=draft.apps[:5],
            platform=self._device.platform,
            keywords=draft.keywords[:20],
            status="draft",
            arguments=with_arguments({}, [offered]),
        )
        tools = SkillTools(Skill.new(metadata, "1. Do the task.\n"))
        draft.write_with(tools)
        said = {name: value for name, value in offered.items() if value != ""}
        return self._reworded(tools.skill, said, new=True)

    def _grounded(self, arguments: list[Argument], skill: Skill | None = None) -> dict[str, Value]:
        """Without the values that the model made up. It may only respell a time, a number or a listed choice."""
        schemas, said = skill.metadata.properties if skill else {}, slots.tidy(self._instruction).casefold()
        values: dict[str, Value] = {}
        for argument in arguments:
            name = argument.name if skill else slug(argument.name).replace("-", "_")
            schema = schemas.get(name, {})
            respelled = bool(skill) and (
                "enum" in schema
                or schema.get("type") == "boolean"
                or _TIME_OR_NUMBER.fullmatch(argument.value)
            )
            if respelled or all(
                slots.tidy(text).casefold() in said for text in argument.items or [argument.value]
            ):
                values[name] = argument.items or argument.value
        return values

    def _reworded(self, skill: Skill, said: Values, *, new: bool = False) -> Choice:
        values = self._completed(skill, said)
        given = {name: value for name, value in values.items() if name not in said or name in self._given}
        return Choice(skill, values, new, reworded=True, given=given)

    def _completed(self, skill: Skill, said: Values) -> dict[str, Value]:
        values = bind(skill.metadata, {**said, **self._given})
        for name in missing(skill.metadata, values):
            answer = self._person.ask(
                f"What is the {name.replace('_', ' ')} for {skill.id}? (--arg {name}=VALUE)"
            )
            values = bind(skill.metadata, {**values, name: answer}) if answer.strip() else values
        if absent := missing(skill.metadata, values):
            raise NeedsPerson(f"{skill.id} needs a value for {absent[0]}.")
        return values


def _checked_on_screen(skill: Skill) -> set[str]:
    """The arguments that must equal an item or a setting on the screen before anything irreversible happens."""
    names = set[str]()
    for step in skill.steps:
        if step.do == "repeat" and any(inner.irreversible for inner in step.steps):
            break
        typed = step.do in ("type", "push", "pull", "model", "launch")
        names |= slots_used(
            step.model_copy(update={"value": None, "file": None, "path": None}) if typed else step,
            skill.locators,
        )
        if step.irreversible:
            break
    return names


def choose(chooser: Chooser, model: Model | None, person: Person) -> Choice:
    choice = chooser.matched()
    doubtful = (
        [name for name in choice.unusual if name not in _checked_on_screen(choice.skill)] if choice else []
    )
    if choice is None or (doubtful and model):
        return chooser.by_model(model)
    for name in doubtful:
        value = slots.as_text(choice.values[name])
        insist(person, f'Is all of "{value}" the {name} for {choice.skill.id}? (Quotes around it say so.)')
    return choice
