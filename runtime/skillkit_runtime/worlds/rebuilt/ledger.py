"""What an episode did in a world: what was sent, with which values, to which entity."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skillkit import slots
from skillkit.ui.action import Action
from skillkit.ui.readings import same_value
from skillkit_runtime.agent.flows.lines import is_search
from skillkit_runtime.devices.base import Verdict
from skillkit_runtime.worlds.rebuilt.layout import IN_ROW
from skillkit_runtime.worlds.rebuilt.state import State, Touch, is_form


@dataclass(frozen=True)
class Deed:
    what: str
    about: tuple[str, ...] = ()
    values: tuple[tuple[str, str], ...] = ()

    def __str__(self) -> str:
        values = ", ".join(f'{place.partition("#")[0]} "{value}"' for place, value in self.values)
        words = (self.what, self.about and f'on "{self.about[-1]}"', values and f"with {values}")
        return " ".join(word for word in words if isinstance(word, str) and word)

    def shown_as(self, rename: Callable[[str], str]) -> "Deed":
        values = tuple((rename(place), rename(value)) for place, value in self.values)
        return Deed(rename(self.what), tuple(map(rename, self.about)), values)


@dataclass(frozen=True)
class Ledger:
    deeds: tuple[Deed, ...]
    """What was committed, then the settings that differ from the launch state."""
    drafts: tuple[Deed, ...]
    """What was entered in a form that is still open."""
    end: tuple[str, ...]
    """The page in front, and the entities that it is about."""


def deed_of(state: State, touch: Touch, action: Action) -> Deed:
    frame = state.front
    layout, changed = frame.layout, {place for at, place, _ in state.changed_inputs() if at == frame.address}
    values = [
        (place, frame.cells[place])
        for place in layout.inputs
        if (place in changed or (IN_ROW not in place and frame.cells[place]))
        and (touch.verb == "key enter" or not is_search(layout.holders[place]))
    ]
    # Android's own drop-down shows its value in a child.
    selects = (e for e in layout.screen.elements if e.role == "select")
    parts = (layout.places[part] for select in selects for part in select.owned[1:] if part.text)
    values += [(place.rpartition(IN_ROW)[2], frame.cells[place]) for place in parts]
    values += [("file", action.file), ("path", action.path)] if action.type == "push" else []
    name = touch.target and (touch.target.id if touch.entity else touch.target.label or touch.control.kind)
    return Deed(f'{touch.verb} "{name}"' if name else touch.verb, tuple(state.about(touch)), tuple(values))


def ledger_of(state: State, committed: Sequence[Deed], rename: Callable[[str], str]) -> Ledger:
    forms = {f.address: f for stack in state.stacks.values() for f in stack if is_form(f.layout)}
    settings, drafts = list[Deed](), list[Deed]()
    for address, place, value in sorted(state.changed_inputs()):
        deed = Deed("set", address[1:], ((place, value),))
        holder = forms[address].layout.holders.get(place) if address in forms else None
        if not (committed and holder and is_search(holder)):
            (drafts if address in forms else settings).append(deed.shown_as(rename))
    deeds = (*(deed.shown_as(rename) for deed in committed), *settings)
    return Ledger(deeds, tuple(drafts), tuple(map(rename, state.front.address)))


@dataclass(frozen=True)
class Goal:
    """A state checker. It asks for the effects of the known solution, by whatever route."""

    ledger: Ledger
    answer: str | None = None

    def judge(self, ledger: Ledger, answer: str | None) -> Verdict:
        wanted, done = Counter(self.ledger.deeds), Counter(ledger.deeds)
        if unwanted := list(done - wanted):
            instead = next((f", not {deed}" for deed in wanted - done), ", which was not asked for")
            return Verdict(False, wrong=True, reason=f"It did {unwanted[0]}{instead}.")
        if missing := [*(wanted - done), *(d for d in self.ledger.drafts if d not in ledger.drafts)]:
            return Verdict(False, reason=f"It did not {missing[0]}.")
        if self.answer:
            right = answer and (slots.occurs(self.answer, answer) or same_value(self.answer, answer))
            return Verdict(bool(right), reason="" if right else f'It did not answer "{self.answer}".')
        if not wanted and ledger.end != self.ledger.end:
            return Verdict(False, reason="It ended on another page.")
        return Verdict(True)
