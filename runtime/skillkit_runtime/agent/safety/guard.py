"""Ask before the irreversible, and do it at most once."""

from collections.abc import Collection
from dataclasses import dataclass

from skillkit import slots
from skillkit.errors import NeedsPerson
from skillkit.storage import edit_state, load_state
from skillkit.ui.description import line
from skillkit.ui.screen import Screen
from skillkit.ui.traits import path_of
from skillkit_runtime.agent.person import Person, insist
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.traces.trace import Step, Trace

_CLASSIFIED = "classified"
_SHOWN_LINES = 15


def at_stake(step: Step) -> list[str]:
    """What a person needs to see to decide: the target's row, else the page, its filled fields first."""
    screen, target = step.screen, step.target
    row = target and screen.rows.around(target)
    parts = set(row.walk()) if row else {e for e in screen.numbered if not screen.rows.around(e) or e.checked}
    shown = [e for e in screen.numbered if e in parts and (e.texts or e.entered) and e is not target]
    return [line(element) for element in sorted(shown, key=lambda element: not element.entered)]


@dataclass
class _Sent:
    step: Step
    attempt: int
    subject: frozenset[str]
    entry: journal.Entry


class Guard:
    def __init__(self, trace: Trace, person: Person, *, yes: bool, lasting: bool) -> None:
        """A device that is not `lasting` is thrown away after the run, so it needs no journal."""
        self._trace, self._person, self._lasting = trace, person, lasting
        self.confirmed = yes
        self._sent: list[_Sent] = []

    def admit(self, step: Step) -> bool:
        """Settle `step.irreversible`, or raise. True if a person was asked, so that time has passed."""
        risk = risk_of(step.screen, step.action)
        if risk == "irreversible":
            step.irreversible = True
        elif step.irreversible is None:
            step.irreversible = False if risk == "harmless" else load_state(_CLASSIFIED).get(_control(step))
        if step.irreversible is False:
            return False
        self.refuse_unresolved([step.screen.package])
        question = "\n  ".join([f"{step} in {step.screen.package}", *at_stake(step)[:_SHOWN_LINES]])
        if earlier := self._repeats(step):
            insist(self._person, f"This run has already done {earlier.step}. Do this as well?\n{question}")
        elif self.confirmed:
            return False
        elif step.irreversible:
            insist(
                self._person, f"This cannot be undone (--yes allows it for one run). Go ahead?\n{question}"
            )
        else:
            self._classify(step, question)
        return True

    def refuse_unresolved(self, apps: Collection[str]) -> None:
        own = {sent.entry.id for sent in self._sent}
        for entry in journal.unresolved() if self._lasting else []:
            same_place = entry.device == self._trace.device and entry.app in apps and entry.id not in own
            if same_place and entry.same_effect(self._trace.instruction, self._values):
                raise NeedsPerson(_unknown(entry))

    def sending(self, step: Step) -> None:
        if step.irreversible is False:
            return
        trace = self._trace
        entry = journal.Entry(
            run=trace.id,
            device=trace.device,
            app=step.screen.package,
            instruction=trace.instruction,
            values=self._values,
            action=str(step),
        )
        if self._lasting:
            journal.add(entry)
        self._sent.append(_Sent(step, len(trace.episodes), self._subject(step), entry))

    def not_sent(self, step: Step) -> None:
        if self._sent and self._sent[-1].step is step:
            self._resolve([self._sent.pop()])

    def forget(self) -> None:
        """The environment was reset, so nothing has happened in it."""
        self._sent.clear()

    def close(self, *, outcome_seen: bool, succeeded: bool) -> str:
        """Release what is known to have happened. Gives the words for what stays unknown."""
        known = [
            s
            for s in self._sent
            if succeeded or (outcome_seen and s.step.after and not s.step.changed_nothing)
        ]
        self._resolve(known)
        return " ".join(_unknown(sent.entry) for sent in self._sent if sent not in known and self._lasting)

    @property
    def happened(self) -> list[Step]:
        return [sent.step for sent in self._sent]

    @property
    def _values(self) -> list[str]:
        values = self._trace.args.values()
        return [
            item
            for value in values
            for item in (value if isinstance(value, list) else [slots.as_text(value)])
        ]

    def _resolve(self, done: list[_Sent]) -> None:
        if self._lasting and done:
            journal.resolve(*(sent.entry.id for sent in done))

    def _repeats(self, step: Step) -> _Sent | None:
        subject = self._subject(step)
        for sent in self._sent:
            if sent.step.screen.package != step.screen.package:
                continue
            if sent.attempt != len(self._trace.episodes):
                return sent
            if sent.step.changed_nothing and str(sent.step) == str(step):
                raise ActionRefused(
                    f"{step} was sent already and may still take effect. It is not sent twice."
                )
            # Two different controls in a row are one effect: Delete, and Delete again in the dialog.
            confirms = sent is self._sent[-1] and sent.step.screen.page != step.screen.page
            if sent.subject == subject and not (
                confirms
                and _filled(step.screen) <= _filled(sent.step.screen)
                and not self._typed_since(sent.step)
            ):
                return sent
        return None

    def _typed_since(self, earlier: Step) -> bool:
        steps = self._trace.episodes[-1].steps
        position = next(i for i, step in enumerate(steps) if step is earlier)
        return any(step.action.type == "type" for step in steps[position:])

    def _subject(self, step: Step) -> frozenset[str]:
        """What the action is about. A form is about the arguments in it, so rewording a draft changes nothing."""
        if fields := _filled(step.screen):
            named = {value for value in self._values if any(slots.occurs(value, text) for text in fields)}
            addresses = {text for text in fields if " " not in text.strip() and not text.isalpha()}
            return frozenset({"form", *(addresses or named), *(fields & named)})
        # A dialog is about the page that it covers.
        earlier = [before.screen for before in reversed(self._trace.episodes[-1].steps)]
        page = next((s for s in (step.screen, *earlier) if not s.dialog and len(s.numbered) > 4), step.screen)
        return frozenset(
            [
                *page.texts,
                *(
                    at_stake(step)
                    if page is step.screen and step.target and page.rows.around(step.target)
                    else []
                ),
            ]
        )

    def _classify(self, step: Step, question: str) -> None:
        options = ("stop", "it is harmless: go on", "it cannot be undone: go on")
        answer = self._person.choose(
            f"Nothing tells what this does (--yes allows it for one run).\n{question}", options
        )
        if not answer:
            raise NeedsPerson(f"You stopped the run before {step}.")
        step.irreversible = answer == 2
        with edit_state(_CLASSIFIED) as classified:
            classified[_control(step)] = step.irreversible


def _filled(screen: Screen) -> set[str]:
    return {element.entered for element in screen.elements if element.entered}


def _control(step: Step) -> str:
    """Names what an action was aimed at, for remembering a person's answer."""
    action, target = step.action, step.target
    if action.type == "key":
        target = next((element for element in step.screen.elements if element.focused), None)
    small = target is not None and not step.screen.is_backdrop(target)
    where = f"{target.id} {path_of(target)}" if target and small else ""
    spot = (
        ""
        if target and small and (target.id or action.type == "swipe")
        else f"{action.x // 40},{action.y // 40}"
    )
    way = f"{action.x2 > action.x} {action.y2 > action.y}" if action.type == "swipe" else action.direction
    return f"{step.screen.page} {action.type} {where} {spot} {way}"


def _unknown(entry: journal.Entry) -> str:
    return f"It is not known whether this happened: {entry}. Check the device, then `skillkit resolve {entry.id}`."
