"""The weights route's samples, rendered by the code that renders a run's prompts."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from skillkit.ui.element import MASK
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.acts import finger
from skillkit_runtime.agent.moves import COORDINATE_SCALE, Move, outcome_of
from skillkit_runtime.agent.pictures import picture_for_model
from skillkit_runtime.agent.safety.barred import barred_apps
from skillkit_runtime.agent.turns import JsonDialect, Situation, Turn
from skillkit_runtime.learning.experience.items import Component, Item, Place, Source
from skillkit_runtime.learning.experience.wording import DONE, Wording
from skillkit_runtime.models.base import Message
from skillkit_runtime.traces.masking import is_password, without_passwords
from skillkit_runtime.traces.recording import file_in
from skillkit_runtime.traces.store import load_trace
from skillkit_runtime.traces.trace import Step, Trace


@dataclass(frozen=True)
class Sample:
    component: Component
    situation: Situation
    chosen: Turn
    rejected: Turn | None = None

    def messages(self, dialect: JsonDialect, *, vision: bool) -> list[Message]:
        return dialect.messages(
            self.situation if vision else replace(self.situation, picture=None), vision=vision
        )

    @property
    def replies(self) -> list[str]:
        """As the decoder writes them."""
        turns = filter(None, (self.chosen, self.rejected))
        return [json.dumps(turn.model_dump(exclude_defaults=True), ensure_ascii=False) for turn in turns]


def move_of(step: Step) -> Move:
    """What a model would have said for this step."""
    action, screen, target = step.action, step.screen, step.target
    flags = Move(do=action.type, irreversible=step.irreversible or None, judged=step.judged)
    texts = {"type": action.text, "scroll": action.direction, "key": action.key, "launch": action.app}
    fields: dict[str, object] = {
        "text": finger(action) if action.type == "swipe" else texts.get(action.type, action.path)
    }
    if step.secret:
        fields = {"do": "secret", "text": step.secret}
    listed = (
        next((e for e in (target, *target.ancestors()) if e in screen.numbered), None) if target else None
    )
    if listed and action.type != "scroll" and not screen.is_backdrop(listed):
        fields["on"] = screen.numbered.index(listed) + 1
    elif action.type in ("tap", "long_press", "type"):
        fields["xy"] = [
            action.x * COORDINATE_SCALE // screen.width,
            action.y * COORDINATE_SCALE // screen.height,
        ]
    return flags.model_copy(update=fields | {"file": action.file})


class Sampler:
    def __init__(self) -> None:
        self._trace = lru_cache(64)(_masked_trace)
        self._told = lru_cache(64)(self._telling)

    def samples(self, items: Sequence[Item]) -> list[Sample]:
        """One for each source step, and none twice."""
        sources = sorted(
            ((item, source) for item in items for source in item.sources),
            key=lambda pair: pair[1].at.record.trace,
        )
        found = (sample for item, source in sources for sample in self._of(item, source))
        # A model that learned to type the mask would do so in place of a password.
        return list({_identity(one): one for one in found if one.chosen.actions[0].text != MASK}.values())

    def step(self, component: Component, place: Place, thought: str = "") -> Sample:
        """The step as it was taken. Its thought is the model's own, or else the subgoal."""
        trace, record = self._trace(place.record.trace), place.record
        episode = trace.episodes[record.episode]
        told = self._told(record.trace, record.episode)
        history = [line for said, outcome in told[: place.position] for line in (f"note: {said}", outcome)]
        step = None if place.deed.words == DONE else episode.steps[place.position]
        screen = step.screen if step else episode.end
        assert screen
        picture = _picture(record.trace, step.picture, screen) if step and step.picture else None
        # Only a model that ran with a skill was told the values.
        values = trace.args if trace.skill else {}
        situation = Situation(trace.instruction, screen, values, trace.apps, history=history, picture=picture)
        move = move_of(step) if step else Move(do="done", text=episode.answer or "")
        said = told[place.position][0] if step else DONE
        return Sample(
            component, situation, Turn(note=f"{thought}, so {said}" if thought else said, actions=[move])
        )

    def _telling(self, folder: Path, number: int) -> list[tuple[str, str]]:
        """Each step's thought and outcome."""
        trace = self._trace(folder)
        wording, steps = (
            Wording(trace, trace.episodes[number], for_this_task=True),
            trace.episodes[number].steps,
        )
        return [
            ((step.by == "model" and step.note) or wording.step(step), outcome_of(step)) for step in steps
        ]

    def _of(self, item: Item, source: Source) -> Iterator[Sample]:
        if item.component == "procedures":
            yield self.step("procedures", source.at)
        elif item.component == "facts" and source.payload:
            yield self.step("facts", source.at, item.key[1])
        elif item.component == "locators":
            taken = self.step("locators", source.at)
            words, move = (
                f"tap {item.key[1]}",
                taken.chosen.actions[0].model_copy(update={"do": "tap", "text": ""}),
            )
            situation = replace(
                taken.situation, instruction=words.capitalize()[:4] + words[4:], values={}, history=()
            )
            yield Sample("locators", situation, Turn(note=words, actions=[move]))
        elif item.component == "lessons" and source.right:
            yield from self._preference(source.at, source.right)

    def _preference(self, wrong: Place, right: Place) -> Iterator[Sample]:
        """In the state that went right, since only there is the right action's text known."""
        taken, failed = self.step("lessons", right), self.step("lessons", wrong)
        move, screen = failed.chosen.actions[0], taken.situation.screen
        if move.on:
            name = self._wording(wrong).element(
                failed.situation.screen, failed.situation.screen.numbered[move.on - 1]
            )
            wording = self._wording(right)
            same = [n for n, e in enumerate(screen.numbered, 1) if wording.element(screen, e) == name]
            if not same:
                return
            move = move.model_copy(update={"on": min(same, key=lambda n: abs(n - (move.on or 0)))})
        if move != taken.chosen.actions[0]:
            # The same thought on both sides leaves the action as the one thing to learn.
            yield replace(taken, rejected=Turn(note=taken.chosen.note, actions=[move]))

    def _wording(self, place: Place) -> Wording:
        trace: Trace = self._trace(place.record.trace)
        return Wording(trace, trace.episodes[place.record.episode])


def _masked_trace(folder: Path) -> Trace:
    """A recording holds passwords as they were typed. A suite's are made up."""
    trace = load_trace(folder)
    passwords = [step.action.text for step in trace.steps if is_password(step)]
    return trace if trace.task else without_passwords(trace, passwords)


def _picture(folder: Path, name: str, screen: Screen) -> bytes | None:
    path = file_in(folder, name)
    return picture_for_model(path.read_bytes(), screen, barred_apps()) if path else None


def _identity(sample: Sample) -> tuple[object, ...]:
    now = sample.situation
    return sample.component, now.instruction, now.screen.state, *now.history, *sample.replies
