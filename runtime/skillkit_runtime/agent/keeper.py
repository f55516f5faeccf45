"""What a run learned, on its way into git: filtered for privacy, and held back where proof is lacking."""

from collections.abc import Callable, Sequence

from skillkit import slots
from skillkit.library.library import Change, Library
from skillkit.skill.flow import Flow, flattened
from skillkit.skill.privacy import OMITTED, Privacy
from skillkit.skill.skill import Skill
from skillkit_runtime.agent.naming import slug, unused_name
from skillkit_runtime.traces.trace import Trace

Gate = Callable[[Skill, Skill], str]


def _behaviour(skill: Skill) -> object:
    return skill.flow, skill.locators, skill.metadata.arguments


def _stakes(flow: Flow) -> object:
    """All of a flow but the ways in which it looks for its targets."""
    looking = {"scroll", "open", "steps", "between"}
    return flow.checks, flow.answer, [step.model_dump(exclude=looking) for step in flattened(flow.steps)]


def _only_adds(before: Skill, after: Skill) -> bool:
    now = after.locators.locators
    return all(now.get(name, [])[: len(old)] == old for name, old in before.locators.locators.items())


def reason_to_wait(before: Skill, after: Skill, *, proven: bool) -> str:
    """Why an edit to a verified skill needs a person's review, or nothing."""
    if not proven:
        return "No successful run has proved this edit."
    if before.flow and not (after.flow and _stakes(before.flow) == _stakes(after.flow)):
        return "It changes the steps, their flags or the checks."
    return "" if _only_adds(before, after) else "It replaces locators that other phones may still need."


def filtered(before: Skill | None, after: Skill, privacy: Privacy) -> Skill:
    """Flows and locators are made of filtered words already. The prose and the metadata are filtered here."""
    old = before.files if before else {}
    prose = {
        name: privacy.scrub(text, old.get(name, ""))
        for name, text in after.files.items()
        if name.endswith(".md")
    }
    after = after.with_files(prose)
    metadata = after.metadata

    def clean(texts: Sequence[str], known: Sequence[str] = ()) -> list[str]:
        return [text for text in texts if text in known or privacy.scrub(text) == text]

    phrasings = clean(metadata.phrasings, before.metadata.phrasings if before else ())
    if before:
        return after.with_metadata(phrasings=phrasings)
    name = metadata.id.replace("-", " ")
    harmless = " ".join(slots.parts(privacy.scrub(name))[::2]).replace(OMITTED, " ")
    return after.with_metadata(
        id=metadata.id if name in privacy.labels or harmless == name else slug(harmless),
        intent=privacy.scrub(metadata.intent),
        apps=clean(metadata.apps),
        keywords=clean(metadata.keywords),
        phrasings=phrasings,
    )


class Keeper:
    def __init__(
        self,
        library: Library,
        trace: Trace,
        stored: Skill | None,
        privacy: Callable[[], Privacy],
        gate: Gate | None = None,
    ) -> None:
        """`stored` is the skill as the run found it, or None for a new one."""
        self._library, self._trace, self._privacy, self._gate = library, trace, privacy, gate
        self.stored = stored

    @property
    def guarded(self) -> bool:
        """A verified skill changes only on proof, so its edits are not kept attempt by attempt."""
        return self.stored is not None and self.stored.metadata.status == "verified"

    def keep(self, after: Skill, verb: str, cause: str, *, proven: bool, screens: str = "") -> Skill:
        """Commit the change, if it is one. Gives the skill as git has it."""
        before = self.stored
        if after == before or (before and before.metadata.frozen):
            return after
        privacy = self._privacy()
        after = filtered(before, after, privacy)
        if before is None:
            after = after.with_metadata(id=unused_name(after.id, set(self._library.folders()), "-"))
        hold = reason_to_wait(before, after, proven=proven) if before and self.guarded else ""
        if before and self.guarded and self._gate and not hold and _behaviour(before) != _behaviour(after):
            hold = privacy.scrub(self._gate(before, after))
        change = Change(
            before,
            after,
            f"{verb} {after.id}",
            privacy.scrub(cause),
            self._trace.id,
            proven,
            hold,
            privacy.scrub(screens),
        )
        recorded = self._library.record(change)
        self._trace.commits += [recorded.commit] if recorded.commit else []
        self._trace.branch = recorded.branch or self._trace.branch
        self._trace.skill, self.stored = after.id, after
        return after
