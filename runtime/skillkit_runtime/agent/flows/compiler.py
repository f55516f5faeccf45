"""Successful episodes in, a flow out."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from skillkit import slots
from skillkit.errors import SkillkitError
from skillkit.skill.flow import Flow, Interruption, Locators, flattened
from skillkit.skill.privacy import Privacy
from skillkit.skill.skill import Skill
from skillkit.slots import Value, Values
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows import inference
from skillkit_runtime.agent.flows.acts import Act, acts_of, produced, same_element, supplies, with_next
from skillkit_runtime.agent.flows.assembly import Assembler, Ending, Names, interruption
from skillkit_runtime.agent.flows.context import Context
from skillkit_runtime.agent.flows.lines import Line, Sighting
from skillkit_runtime.agent.flows.merging import first_uses, merge, with_openers
from skillkit_runtime.agent.flows.tracing import trace
from skillkit_runtime.agent.words import says
from skillkit_runtime.traces.trace import Episode

_KEPT_PHRASINGS = 30


@dataclass(frozen=True)
class Demonstration:
    instruction: str
    values: Values
    """The arguments that are known beforehand. Others are found in the instruction."""
    episode: Episode


@dataclass(frozen=True)
class Compiled:
    flow: Flow
    locators: Locators
    values: list[dict[str, Value]]
    """Each demonstration's arguments."""
    packages: list[str]

    @property
    def words(self) -> list[str]:
        """The texts that the flow holds, all of which have been traced or approved."""
        labels = [
            text
            for found in self.locators.locators.values()
            for locator in found
            for text in locator.templates
        ]
        return labels + [step.value for step in flattened(self.flow.steps) if step.value]

    def into(self, skill: Skill) -> Skill:
        """The skill with this flow, and with the arguments that it did not know yet."""
        known = skill.metadata
        new = [
            {name: value for name, value in values.items() if name not in known.properties}
            for values in self.values
        ]
        arguments = with_arguments(known.arguments, new) if any(new) else known.arguments
        skill = skill.with_flow(
            self.flow, self.locators.model_copy(update={"queries": skill.locators.queries})
        )
        return skill.with_metadata(arguments=arguments, packages=sorted({*known.packages, *self.packages}))


def _described(values: Sequence[Value]) -> dict[str, object]:
    """An example keeps a value's shape, never the value."""
    if lists := sorted((value for value in values if isinstance(value, list)), key=len):
        return {
            "type": "array",
            "items": {"type": "string"},
            "examples": [list(map(slots.shape, lists[-1]))],
        }
    if all(value in inference.STATES for value in values):
        return {"type": "string", "enum": list(inference.STATES)}
    shapes = dict.fromkeys(slots.shape(slots.as_text(value)) for value in values if value != "")
    return {"type": "string", "examples": list(shapes)} if shapes else {"type": "string"}


def with_arguments(schema: Mapping[str, Any], uses: Sequence[Values]) -> dict[str, Any]:
    """An argument schema with more properties. Those that every use has are required."""
    names = list(dict.fromkeys(name for values in uses for name in values))
    properties = {name: _described([values[name] for values in uses if name in values]) for name in names}
    required = [name for name in names if all(name in values for values in uses)]
    return {
        **schema,
        "type": "object",
        "properties": schema.get("properties", {}) | properties,
        "required": schema.get("required", []) + required,
    }


def with_phrasing(skill: Skill, instruction: str, values: Values, given: Values) -> Skill:
    """Unchanged where a value was said in other words than its own, since the phrasing would keep those."""
    template, known = inference.phrasing(instruction, values), skill.metadata.phrasings
    sound = values.keys() - given.keys() <= set(slots.names(template)) <= skill.metadata.properties.keys()
    return (
        skill.with_metadata(phrasings=[*known, template])
        if sound and template not in known and len(known) < _KEPT_PHRASINGS
        else skill
    )


def privacy_of(
    instruction: str, values: Values, episodes: Sequence[Episode], approved: Iterable[str] = ()
) -> Privacy:
    targets = [step.target for episode in episodes for step in episode.steps if step.action.type == "tap"]
    return Privacy(
        instruction,
        values,
        [screen for episode in episodes for screen in episode.screens],
        tapped={target.label for target in targets if target},
        produced=[text for episode in episodes for text in produced(episode, "")],
        approved=approved,
    )


def popup_rule(act: Act, names: Names, privacy: Privacy) -> Interruption | None:
    """The rule that would have made this act, if all it did was get a pop-up out of the way."""
    if (
        act.do != "tap"
        or not act.target
        or act.step.irreversible
        or same_element(act.screen, act.target, act.after)
    ):
        return None
    return interruption(names, act.screen, act.target, act.after, privacy)


def _without_popups(
    acts: Sequence[Act], demonstration: Demonstration, names: Names, privacy: Privacy
) -> tuple[list[Act], list[Interruption]]:
    later = produced(demonstration.episode, demonstration.instruction)
    kept, rules = list[Act](), list[Interruption]()
    for act in acts:
        unasked = says(act.label, "dismissing") and not slots.occurs(act.label, demonstration.instruction)
        rule = (
            popup_rule(act, names, privacy)
            if unasked and act is not acts[-1] and not supplies(act.screen, later)
            else None
        )
        if rule:
            rules.append(rule)
        else:
            kept.append(act)
    # A pop-up may have swallowed the tap that gave a field focus.
    pairs = with_next(kept)
    return [
        act
        for act, then in pairs
        if not (act.do == "tap" and act.target and act.target.role == "field" and then and then.do == "type")
    ], rules


def _settled(lines: Sequence[Line], approve: Callable[[str], bool]) -> list[Line]:
    """Each step that is in doubt, either approved or left to the model."""
    lines = [line.for_model() if line.doubt and not approve(line.doubt) else line for line in lines]
    return [
        replace(line, body=_settled(line.body, approve), between=_settled(line.between, approve))
        for line in lines
    ]


def _ending(lines: Sequence[Line], end: Screen, values: Values) -> Ending:
    # Where a list's last item ends the task, the effect began with its first.
    if lines[-1].item and len(uses := first_uses(lines)) > 1:
        lines = lines[: uses[1]]
    effect = next((line for line in reversed(lines) if line.step.irreversible), lines[-1])
    earlier = [line.seen[0].screen for line in lines]
    return Ending(Sighting(effect.seen[0].screen, None, values), Sighting(end, None, values), earlier)


def compile_flow(
    demonstrations: Sequence[Demonstration], approve: Callable[[str], bool] = lambda question: False
) -> Compiled:
    """`approve` answers whether something that could not be traced is a fixed part of the task."""
    instructions = [demonstration.instruction for demonstration in demonstrations]
    all_acts = [acts_of(d.episode, d.instruction) for d in demonstrations]
    if not all(all_acts):
        raise SkillkitError("Nothing was done on the device, so there is no flow to learn.")
    inferred = [
        inference.infer(d.instruction, acts, d.values, instructions)
        for d, acts in zip(demonstrations, all_acts, strict=True)
    ]
    all_values = inference.agreed(
        instructions,
        inferred,
        [" ".join(text for s in d.episode.screens for text in s.texts) for d in demonstrations],
    )
    privacies = [
        privacy_of(d.instruction, values, [d.episode])
        for d, values in zip(demonstrations, all_values, strict=True)
    ]
    assembler = Assembler(privacies[0])
    traced, endings, rules, answer = [], [], list[Interruption](), None
    for demonstration, acts, values, privacy in zip(
        demonstrations, all_acts, all_values, privacies, strict=True
    ):
        acts, found = _without_popups(acts, demonstration, assembler.names, privacy)
        rules += found
        episode, context = demonstration.episode, Context(demonstration.instruction, values, privacy)
        end = episode.end or acts[-1].after
        lines, answer = trace(context, acts, end, episode.answer)
        traced.append(with_openers(lines))
        endings.append(_ending(lines, end, context.values))
    over = next(
        (name for values in all_values for name, value in values.items() if isinstance(value, list)), None
    )
    steps = assembler.steps(_settled(merge(traced, [ending.end for ending in endings], over), approve))
    last = list(flattened(steps))[-1]
    # An answer that the model worked out cannot be checked on the screen.
    checks = [] if answer and last.do == "model" else assembler.final_checks(endings, last)
    flow = Flow(format=1, steps=steps, checks=checks, answer=answer, interruptions=list(dict.fromkeys(rules)))
    used = {
        name: found
        for name, found in assembler.names.locators.locators.items()
        if name in flow.locator_names()
    }
    packages = {
        act.text
        if act.do == "launch" and "://" not in act.text
        else (act.after if act.do == "launch" else act.screen).package
        for acts in all_acts
        for act in acts
        if not says(act.label, "dismissing") or not rules
    }
    return Compiled(flow, Locators(format=1, locators=used), all_values, sorted(packages))
