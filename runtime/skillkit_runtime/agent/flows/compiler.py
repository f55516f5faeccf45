"""Successful episodes in, a flow out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from skillkit import slots
from skillkit.errors import SkillkitError
from skillkit.skill.flow import Flow, Interruption, Locators, flattened
from skillkit.skill.skill import Skill
from skillkit.slots import Value, Values
from skillkit_runtime.agent.flows import inference
from skillkit_runtime.agent.flows.acts import Act, acts_of, produced
from skillkit_runtime.agent.flows.assembly import Assembler
from skillkit_runtime.agent.flows.context import Context, privacy_of
from skillkit_runtime.agent.flows.endings import Ending, Endings
from skillkit_runtime.agent.flows.lines import Line
from skillkit_runtime.agent.flows.merging import merge
from skillkit_runtime.agent.flows.names import Names
from skillkit_runtime.agent.flows.openers import with_openers
from skillkit_runtime.agent.flows.popups import without_popups
from skillkit_runtime.agent.flows.repeats import merge_rounds
from skillkit_runtime.agent.flows.signature import with_arguments
from skillkit_runtime.agent.flows.tracing import trace
from skillkit_runtime.traces.trace import Episode

Approve = Callable[[str], bool]
"""Answers whether something that could not be traced is a fixed part of the task."""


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
        labels = [text for name in self.locators.locators for text in self.locators.templates(name)]
        return labels + [step.value for step in flattened(self.flow.steps) if step.value]

    def into(self, skill: Skill) -> Skill:
        """The skill with this flow, and with the arguments that it did not know yet."""
        locators, known = self.locators.model_copy(update={"queries": skill.locators.queries}), skill.metadata
        return skill.with_flow(self.flow, locators).with_metadata(
            arguments=with_arguments(known.arguments, self.values),
            packages=sorted({*known.packages, *self.packages}),
        )


@dataclass(frozen=True)
class _Traced:
    context: Context
    lines: list[Line]
    answer: str | None
    rules: list[Interruption]
    ending: Ending
    packages: set[str]


def _traced(shown: Demonstration, acts: list[Act], values: Values, names: Names) -> _Traced:
    episode = shown.episode
    context = Context(shown.instruction, values, privacy_of(shown.instruction, values, [episode]))
    acts, rules = without_popups(context, acts, produced(episode, shown.instruction), names)
    end = episode.end or acts[-1].after
    lines, answer = trace(context, acts, end, episode.answer)
    packages = {
        (act.after if act.do == "launch" else act.screen).package
        for act in acts
        if act.do != "launch" or "://" in act.text
    }
    packages |= {act.text for act in acts if act.do == "launch" and "://" not in act.text}
    return _Traced(
        context, with_openers(lines), answer, rules, Ending.of(lines, context.sighting(end)), packages
    )


def _arguments(
    demonstrations: Sequence[Demonstration], all_acts: Sequence[list[Act]]
) -> list[dict[str, Value]]:
    instructions = [shown.instruction for shown in demonstrations]
    pairs = zip(demonstrations, all_acts, strict=True)
    inferred = [inference.infer(shown.instruction, acts, shown.values, instructions) for shown, acts in pairs]
    texts = [
        " ".join(text for screen in shown.episode.screens for text in screen.texts)
        for shown in demonstrations
    ]
    return inference.agreed(instructions, inferred, texts)


def _settled(lines: Sequence[Line], approve: Approve) -> list[Line]:
    """Each step that is in doubt, either approved or left to the model."""
    lines = [line.for_model() if line.doubt and not approve(line.doubt) else line for line in lines]
    return [
        replace(line, body=_settled(line.body, approve), between=_settled(line.between, approve))
        for line in lines
    ]


def _merged(all_traced: Sequence[_Traced], all_values: Sequence[Values]) -> list[Line]:
    lines, ends = [one.lines for one in all_traced], [one.ending.end for one in all_traced]
    sentences = (
        inference.phrasing(one.context.instruction, values)
        for one, values in zip(all_traced, all_values, strict=True)
    )
    # Where the instructions differ, their words may be why the demonstrations do.
    same_words = len({tuple(slots.parts(sentence)[::2]) for sentence in sentences}) == 1
    over = next(
        (name for values in all_values for name, value in values.items() if isinstance(value, list)), None
    )
    return (
        merge_rounds(lines, ends, over, same_words=same_words)
        if over
        else merge(lines, ends, same_words=same_words)
    )


def compile_flow(
    demonstrations: Sequence[Demonstration], approve: Approve = lambda question: False
) -> Compiled:
    all_acts = [acts_of(shown.episode, shown.instruction) for shown in demonstrations]
    if not all(all_acts):
        raise SkillkitError("Nothing was done on the device, so there is no flow to learn.")
    all_values, names = _arguments(demonstrations, all_acts), Names()
    all_traced = [_traced(*one, names) for one in zip(demonstrations, all_acts, all_values, strict=True)]
    assembler = Assembler(names, all_traced[0].context.privacy)
    steps = assembler.steps(_settled(_merged(all_traced, all_values), approve))
    last, answer = list(flattened(steps))[-1], all_traced[0].answer
    # An answer that the model worked out cannot be checked on the screen.
    unchecked = answer and last.do == "model"
    checks = [] if unchecked else Endings(assembler, [one.ending for one in all_traced], approve).checks(last)
    rules = list(dict.fromkeys(rule for one in all_traced for rule in one.rules))
    flow = Flow(
        format=1,
        steps=assembler.checking_each_round(steps, checks),
        checks=checks,
        answer=answer,
        interruptions=rules,
    )
    used = {name: found for name, found in names.locators.locators.items() if name in flow.locator_names()}
    packages = sorted({package for one in all_traced for package in one.packages})
    return Compiled(flow, Locators(format=1, locators=used), all_values, packages)
