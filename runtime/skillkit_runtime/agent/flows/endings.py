"""The checks by which a replay knows that it worked."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from skillkit import slots
from skillkit.skill.flow import Check, FlowStep
from skillkit.skill.sensitive import find_sensitive
from skillkit.ui.locator import Locator
from skillkit.ui.ownership import notices, plain
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.flows.assembly import MOST_TEXTS, Assembler
from skillkit_runtime.agent.flows.lines import Line, Sighting
from skillkit_runtime.agent.flows.repeats import first_uses

_LONGEST_NOTICE = 60


@dataclass(frozen=True)
class Ending:
    """How one demonstration ended."""

    before_effect: Sighting
    end: Sighting
    earlier: Sequence[Screen]
    irreversible: bool

    @classmethod
    def of(cls, lines: Sequence[Line], end: Sighting) -> "Ending":
        # Where a list's last item ends the task, the effect began with its first.
        if lines[-1].item and len(uses := first_uses(lines)) > 1:
            lines = lines[: uses[1]]
        effect = next((line for line in reversed(lines) if line.step.irreversible), lines[-1])
        earlier = [line.seen[0].screen for line in lines]
        return cls(
            Sighting(effect.seen[0].screen, None, end.values), end, earlier, bool(effect.step.irreversible)
        )


class Endings:
    def __init__(
        self, assembler: Assembler, endings: Sequence[Ending], approve: Callable[[str], bool]
    ) -> None:
        self._assembler, self._all, self._first, self._approve = assembler, endings, endings[0], approve

    def checks(self, last: FlowStep) -> list[Check]:
        """They hold at every end and, together, not before the effect. Empty where the screen shows nothing."""
        checks = self._brought_about(self._named())[:MOST_TEXTS]
        checks += self._confirmation(ask=not checks)
        if last.do == "set":
            checks += self._at_end(self._assembler.settings[-1:])
        return checks or self._arrival(last)

    def _at_end(self, checks: Sequence[Check]) -> list[Check]:
        return self._assembler.true_at([ending.end for ending in self._all], checks)

    def _brought_about(self, checks: Sequence[Check]) -> list[Check]:
        befores = [ending.before_effect for ending in self._all]
        return [
            c for c in self._at_end(checks) if not any(self._assembler.true_at([b], [c]) for b in befores)
        ]

    def _named(self) -> list[Check]:
        """Texts that name a value. What the same page showed earlier is there by chance."""
        visits = [
            Sighting(s, None, e.end.values)
            for e in self._all
            for s in e.earlier
            if s.frame <= e.end.screen.frame
        ]
        shown = self._assembler.shown(self._first.end)
        return [
            check for check in shown if not any(self._assembler.true_at([visit], [check]) for visit in visits)
        ]

    def _confirmation(self, *, ask: bool) -> list[Check]:
        """Something that the app says only at the end, such as Message sent. Its numbers may vary."""
        first, labels = self._first, self._assembler.privacy.labels
        varied = len({repr(ending.end.values) for ending in self._all}) > 1
        for text in reversed(notices(first.end.screen)):
            template = re.sub(r"\S*\d\S*", slots.ANYTHING, slots.escape(text))
            words = template.replace(slots.ANYTHING, "").strip()
            new = len(words) > 2 and not any(
                slots.fits(template, seen, {}) for s in first.earlier for seen in s.texts
            )
            if not (new and self._brought_about([Check(shows=template)])) or any(find_sensitive(words)):
                continue
            # Other values brought the same words, so they are the app's.
            if (
                text in labels
                or varied
                or (first.irreversible and template != slots.escape(text) and plain(words))
            ):
                return [Check(shows=template)]
            if (
                ask
                and first.irreversible
                and len(text) < _LONGEST_NOTICE
                and self._approve(
                    f'Does "{template}" always show that it worked? It would be kept in the skill.'
                )
            ):
                return [Check(shows=template)]
        return []

    def _arrival(self, last: FlowStep) -> list[Check]:
        """With no confirmation: the page that it ends on, and that what it acted on has gone."""
        first, assembler = self._first, self._assembler
        end = first.end.screen
        # A page that appears after a payment may as well say that it was declined.
        if first.irreversible and not any(
            screen.frame <= end.frame for screen in first.earlier if not screen.dialog
        ):
            return []
        page = [
            Check(shows=slots.escape(text))
            for text in notices(end)
            if text in assembler.privacy.labels and not re.search(r"\d", text)
        ]
        new_ids = [name for _, name in sorted(end.frame - first.before_effect.screen.frame) if name]
        page += [Check(target=assembler.names.add([Locator(id=name)])) for name in new_ids]
        gone = [check.model_copy(update={"absent": True}) for check in assembler.shown(first.before_effect)]
        if removed := self._brought_about(gone)[:1]:
            return removed + self._at_end(page)[:1]
        left = self._brought_about([Check(target=last.target, absent=True)]) if last.target else []
        arrived = self._brought_about(page)[:1]
        return arrived and left + arrived
