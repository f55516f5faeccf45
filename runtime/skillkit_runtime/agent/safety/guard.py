"""Ask before the irreversible, and do it at most once."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from skillkit import slots
from skillkit.errors import NeedsPerson
from skillkit.storage import edit_state, load_state
from skillkit.ui.description import line
from skillkit.ui.traits import path_of
from skillkit_runtime.agent.person import Person, insist
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.agent.safety.mandate import Mandate
from skillkit_runtime.agent.safety.risk import is_irreversible, risk_of
from skillkit_runtime.agent.words import says
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.traces.masking import masked
from skillkit_runtime.traces.trace import Step, Trace

_CLASSIFIED = "classified"
_SHOWN_LINES = 15


def at_stake(step: Step) -> list[str]:
    """What a person needs to see to decide: the target's row, else the page, its filled fields first."""
    screen, target = step.screen, step.target
    row = target and screen.rows.around(target)
    parts = set(row.walk()) if row else {e for e in screen.numbered if not screen.rows.around(e) or e.checked}
    # An icon that has only a description is the toolbar's. A button with text may be a recipient.
    shown = [
        e
        for e in screen.numbered
        if e in parts and e is not target and any(part.text or part.checked for part in e.parts)
    ]
    return [line(element) for element in sorted(shown, key=lambda e: (not e.entered, e.tappable))]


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
        self._yes = yes
        self.mandate = Mandate()
        self._sent: list[_Sent] = []

    def admit(self, step: Step) -> bool:
        """Settle `step.irreversible`, or raise. True if a person was asked, so that time has passed."""
        step.irreversible = self._flag(step)
        if step.irreversible is False:
            return False
        self.refuse_unresolved([step.screen.package])
        question = "\n  ".join([f"{step} in {step.screen.package}", *at_stake(step)[:_SHOWN_LINES]])
        if earlier := self._repeats(step):
            insist(self._person, f"This run has already done {earlier.step}. Do this as well?\n{question}")
        elif self._yes or self.mandate.covers(step):
            return False
        elif step.irreversible:
            insist(
                self._person, f"This cannot be undone. Go ahead? (--yes allows it for one run.)\n{question}"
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

    def sending(self, step: Step, passwords: Sequence[str]) -> None:
        if step.irreversible is False:
            return
        trace = self._trace
        entry = journal.Entry(
            run=trace.id,
            device=trace.device,
            app=step.screen.package,
            instruction=masked(trace.instruction, passwords),
            values=[value for value in self._values if masked(value, passwords) == value],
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

    def unknown(self) -> str:
        """The words for what stays in the journal after anything but a success."""
        effects = (sent for sent in self._sent if self._lasting and not _only_asked(sent.step))
        return " ".join(_unknown(sent.entry) for sent in effects)

    def resolve_questions(self) -> None:
        """An action that only brought up a question has no outcome to look for."""
        self._resolve([sent for sent in self._sent if _only_asked(sent.step)])

    @property
    def journalled(self) -> list[str]:
        return [sent.entry.id for sent in self._sent if self._lasting]

    @property
    def happened(self) -> list[Step]:
        return [sent.step for sent in self._sent]

    @property
    def _values(self) -> list[str]:
        return [text for value in self._trace.args.values() for text in slots.texts_of(value)]

    def _flag(self, step: Step) -> bool | None:
        """Any word that an action is irreversible counts, and the actor's word to the contrary least."""
        risk = risk_of(step.screen, step.action)
        if step.irreversible or risk == "irreversible" or self.mandate.flags(step):
            return True
        doubted = self.mandate.doubts(step, lenient=risk == "harmless" or self._yes)
        if risk == "harmless" and not doubted:
            return False
        answer: bool | None = load_state(_CLASSIFIED).get(
            _control(step), None if doubted else step.irreversible
        )
        return answer

    def _resolve(self, done: list[_Sent]) -> None:
        if self._lasting and done:
            journal.resolve(*(sent.entry.id for sent in done))

    def _repeats(self, step: Step) -> _Sent | None:
        """The earlier action whose effect this one could have again."""
        in_app = [sent for sent in self._sent if sent.step.screen.package == step.screen.package]
        if before := [sent for sent in in_app if sent.attempt != len(self._trace.episodes)]:
            return before[-1]
        # A flow takes each of its steps once, as it was shown.
        same = [
            sent for sent in in_app if str(sent.step) == str(step) and not sent.step.by == step.by == "flow"
        ]
        if not same:
            return None
        last = self._trace.episodes[-1].steps[-1]
        if last is same[-1].step and last.changed_nothing:
            raise ActionRefused(f"{step} was sent already and may still take effect. It is not sent twice.")
        confirms = last is same[-1].step and _only_asked(last)
        for_another = self._subject(step).difference(*(sent.subject for sent in same))
        return None if confirms or for_another else same[-1]

    def _subject(self, step: Step) -> frozenset[str]:
        """The arguments that the page, its fields or the target's row name."""
        shown = "\n".join(at_stake(step) + list(step.target.texts if step.target else ()))
        return frozenset(value for value in self._values if slots.occurs(value, shown))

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


def _only_asked(step: Step) -> bool:
    """Whether all that came of it was a question, such as "Delete this message?"."""
    if step.after is None or step.after.page == step.screen.page:
        return False
    asks = any(text.endswith(("?", "？")) for text in set(step.after.texts) - set(step.screen.texts))
    buttons = [element for element in step.after.elements if element.role == "button"]
    offers_no = any(says(button.label, "dismissing") for button in buttons)
    return (
        offers_no
        and (asks or bool(step.after.dialog))
        and any(is_irreversible(step.after, button) for button in buttons)
    )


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
