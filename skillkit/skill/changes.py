"""Comparing versions of a skill."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher, unified_diff

from skillkit.skill.flow import Check, Flow, FlowStep, Locators, flattened
from skillkit.skill.formats import SkillFileError
from skillkit.skill.skill import DOCUMENTS, PLAN, Skill

Files = Mapping[str, str]


def _digest(data: object) -> str:
    return "sha256:" + hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()


def content_hash(files: Files) -> str:
    return _digest(dict(files))


def behaviour_hash(skill: Skill) -> str:
    """Equal for versions that do the same, however they are found and whatever they claim of themselves."""
    arguments = {
        name: {key: value for key, value in schema.items() if key != "examples"}
        for name, schema in skill.metadata.properties.items()
    }
    return _digest(
        [
            skill.metadata.model_dump(include={"id", "intent", "apps", "platform", "packages"}),
            arguments,
            skill.metadata.required,
            skill.flow and skill.flow.model_dump(mode="json", exclude_defaults=True),
            skill.locators.model_dump(mode="json", exclude_defaults=True),
            [skill.files.get(name, "").split() for name in DOCUMENTS],
        ]
    )


def edits(before: Files, after: Files) -> dict[str, str | None]:
    """The files that differ, with their new text, or None where one is gone."""
    return {
        name: after.get(name) for name in sorted({*before, *after}) if before.get(name) != after.get(name)
    }


def diff(before: Files, after: Files) -> str:
    def lines(files: Files, name: str) -> list[str]:
        return files.get(name, "").splitlines()

    return "\n".join(
        line
        for name in edits(before, after)
        for line in unified_diff(
            lines(before, name), lines(after, name), f"a/{name}", f"b/{name}", lineterm=""
        )
    )


def check_in_words(check: Check) -> str:
    if check.ticked:
        return f"only {check.ticked} is ticked"
    if check.shows is not None:
        return f'the screen {"does not show" if check.absent else "shows"} "{check.shows}"'
    state = "there" if check.value is None else f'"{check.value}"'
    return f"{check.target} is {'not ' if check.absent else ''}{state}"


def steps_in_words(steps: Sequence[FlowStep]) -> Iterator[tuple[int, str]]:
    """Each step's number and words. The steps inside a repeat follow it, numbered on."""
    inner = {id(part) for step in steps for part in flattened([*step.steps, *step.between])}
    for number, step in enumerate(flattened(steps), 1):
        checks = " and ".join(map(check_in_words, step.checks))
        words = (
            f"{step}{' (replacing its text)' * step.replace}{' (reversible)' * (step.irreversible is False)}"
        )
        words = f"for each: {words}" if id(step) in inner else words
        yield number, f"{words}, once {checks}" if checks else words


def in_words(skill: Skill) -> list[str]:
    """What a skill would do: its flow, else its plan."""
    flow = skill.flow
    if flow is None:
        return skill.files[PLAN].strip().splitlines()
    return [
        *(f"{number}. {words}" for number, words in steps_in_words(flow.steps)),
        *(f"At the end: {check_in_words(check)}" for check in flow.checks),
        *(f"Whenever {rule.when} shows: tap {rule.tap}" for rule in flow.interruptions),
    ]


def _listed(what: str, old: Sequence[str], new: Sequence[str]) -> list[str]:
    return [
        *(f"Removed {what}: {item}" for item in old if item not in new),
        *(f"Added {what}: {item}" for item in new if item not in old),
    ]


def _step_changes(before: Flow, after: Flow) -> Iterator[str]:
    old, new = list(steps_in_words(before.steps)), list(steps_in_words(after.steps))
    matcher = SequenceMatcher(None, [words for _, words in old], [words for _, words in new], autojunk=False)
    for operation, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        gone, come = old[old_start:old_end], new[new_start:new_end]
        if operation == "replace" and len(gone) == len(come):
            for (_, was), (number, words) in zip(gone, come, strict=True):
                yield f"Changed step {number}: {words}; was: {was}"
        elif operation != "equal":
            yield from (f"Removed step {number}: {words}" for number, words in gone)
            yield from (f"Added step {number}: {words}" for number, words in come)


def _flow_changes(before: Flow, after: Flow) -> Iterator[str]:
    yield from _step_changes(before, after)
    yield from _listed("final check", *([*map(check_in_words, flow.checks)] for flow in (before, after)))
    rules = ([f"on {rule.when}, tap {rule.tap}" for rule in flow.interruptions] for flow in (before, after))
    yield from _listed("pop-up rule", *rules)
    if before.answer != after.answer:
        yield f"Changed the answer to: {after.answer or 'none'}"


def _locator_changes(before: Locators, after: Locators) -> Iterator[str]:
    for name, new in after.locators.items():
        old = before.locators.get(name, new)
        if old != new:
            kept = all(locator in new for locator in old)
            yield f"Added another way to find {name}" if kept else f"Changed how {name} is found"
    if before.queries != after.queries:
        yield "Changed the queries"


def _metadata_changes(before: Skill, after: Skill) -> Iterator[str]:
    old, new = before.metadata.model_dump(), after.metadata.model_dump()
    for key in {**old, **new}:
        was, now = old.get(key), new.get(key)
        if key in ("apps", "keywords", "phrasings", "packages"):
            yield from _listed(key.removesuffix("s"), old[key], new[key])
        elif was != now:
            yield f"Changed the {key}" if isinstance(now, dict) else f"Changed {key}: {now}; was: {was}"


def summary(before: Files, after: Files) -> list[str]:
    """What changed, in words."""
    if not before or not after:
        return ["Added the skill"] if after else ["Removed the skill"] if before else []
    try:
        old, new = Skill(before).validated(), Skill(after).validated()
    except SkillFileError as error:
        return [f"One of the versions is not valid: {error}"]
    no_flow = Flow(format=1, steps=[])
    return [
        *_flow_changes(old.flow or no_flow, new.flow or no_flow),
        *_locator_changes(old.locators, new.locators),
        *_metadata_changes(old, new),
        *(f"Edited {name}" for name in edits(before, after) if name in (*DOCUMENTS, *old.failures)),
        *(f"Added {name}" for name in new.failures if name not in before),
    ]
