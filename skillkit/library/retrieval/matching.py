"""Deciding whether an instruction is one skill's phrasing with its slots filled. In doubt, it is not."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from skillkit.errors import UsageError
from skillkit.library.retrieval.grammar import stop_list
from skillkit.library.retrieval.phrasings import Instruction, Phrasing, Spans, parse
from skillkit.library.retrieval.values import Doubt, read
from skillkit.skill.arguments import bind
from skillkit.skill.metadata import Metadata
from skillkit.slots import Value


@dataclass(frozen=True)
class Match:
    id: str
    args: dict[str, Value]
    """Typed and valid. An argument that the phrasing has no slot for is absent, required or not."""
    unusual: list[str]
    """The arguments whose value was unquoted and is unlike their examples."""


class Verdict(NamedTuple):
    match: Match | None
    refusals: dict[str, str]


class _Fit(NamedTuple):
    metadata: Metadata
    phrasing: Phrasing
    spans: Spans
    fixed: frozenset[int]
    """The instruction's tokens that the phrasing's own words account for."""


def _fits(instruction: Instruction, metadata: Metadata) -> Iterable[_Fit]:
    for phrasing in map(parse, metadata.phrasings):
        # "{this} to {that}" names no job.
        words = {key for literal in phrasing.literals for key in literal if key.isalpha()}
        names_a_job = not phrasing.slots or words - stop_list("english")
        if names_a_job and all(slot.name in metadata.properties for slot in phrasing.slots):
            for spans in phrasing.readings(instruction):
                fixed = frozenset(range(len(instruction.keys))).difference(*(range(*span) for span in spans))
                yield _Fit(metadata, phrasing, spans, fixed)


def _filled(fit: _Fit, instruction: Instruction, apps: Collection[str] | None, lenient: bool) -> Match:
    if apps is not None and (absent := [name for name in fit.metadata.packages if name not in apps]):
        raise Doubt(f"{absent[0]} is not on the phone")
    texts: dict[str, Value] = {}
    unusual = []
    for slot, span in zip(fit.phrasing.slots, fit.spans, strict=True):
        text, usual = read(instruction.between(*span), slot, fit.metadata, instruction, lenient=lenient)
        if texts.setdefault(slot.name, text) != text:
            raise Doubt(f"{slot.name} is given two values")
        if not usual:
            unusual.append(slot.name)
    args = {name: value for name, value in bind(fit.metadata, texts).items() if name in texts}
    return Match(fit.metadata.id, args, sorted(set(unusual)))


def judge(text: str, skills: Iterable[Metadata], apps: Collection[str] | None, lenient: bool) -> Verdict:
    instruction = Instruction(text)
    fits = [fit for metadata in skills for fit in _fits(instruction, metadata)]
    # "Play {song}" must not take what "Play the album {album}" spells out, even if that one then refuses it.
    wordings = {fit.fixed for fit in fits}
    fullest = {fixed for fixed in wordings if not any(fixed < other for other in wordings)}
    found: Match | None = None
    refusals: dict[str, str] = {}
    for fit in (fit for fit in fits if fit.fixed in fullest):
        try:
            match = _filled(fit, instruction, apps, lenient)
        except (Doubt, UsageError) as reason:
            refusals.setdefault(fit.metadata.id, str(reason))
            continue
        if found and found.id != match.id:
            rivals = {found.id: match.id, match.id: found.id}
            return Verdict(None, refusals | {name: f"{other} fits as well" for name, other in rivals.items()})
        if found and found.args != match.args:
            return Verdict(None, refusals | {match.id: "the values can be read in more than one way"})
        found = match
    return Verdict(found, {name: why for name, why in refusals.items() if not found or name != found.id})
