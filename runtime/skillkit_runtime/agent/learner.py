"""What an attempt teaches the skill: revised notes after a failure, a flow or a repair after a success."""

from contextlib import suppress

from skillkit.errors import SkillkitError
from skillkit.skill.changes import edits
from skillkit.skill.skill import Skill
from skillkit.skill.tools import SkillTools
from skillkit_runtime.agent.choosing import Choice
from skillkit_runtime.agent.critic import Critique, Observed
from skillkit_runtime.agent.flows.acts import stands_alone
from skillkit_runtime.agent.flows.compiler import Demonstration, compile_flow
from skillkit_runtime.agent.flows.repair import ModelHelper
from skillkit_runtime.agent.flows.signature import with_phrasing
from skillkit_runtime.agent.keeper import Keeper
from skillkit_runtime.agent.reviser import revise
from skillkit_runtime.agent.run import Run
from skillkit_runtime.agent.teaching import named_skill, with_plan
from skillkit_runtime.models.base import Model, NoOpinion

_AMENDED = "The model corrected the notes while it acted."
_SHOWN = "A run succeeded, and this is what it showed."


class Learner:
    def __init__(self, run: Run, choice: Choice, *, resets: bool = False) -> None:
        """With `resets`, each attempt starts from the same state."""
        self._run, self._choice, self._resets = run, choice, resets
        self.tools = SkillTools(choice.skill)
        self.keeper = Keeper(
            run.setup.library, run.trace, None if choice.new else choice.skill, run.privacy, run.setup.gate
        )
        self._causes: list[str] = []
        self._tried = choice.skill
        """The skill with which the latest attempt began."""

    def after_failure(self, model: Model, observed: Observed, critique: Critique) -> None:
        if self._choice.blank:
            return
        self._causes.append(critique.cause)
        self._keep_draft()
        with suppress(NoOpinion):
            revise(model, self.tools, observed, critique, self._run.trace.id)
        if not self.keeper.guarded:
            self.tools.skill = self.keeper.keep(self.tools.skill, "Revise", critique.cause, proven=False)
        self._tried = self.tools.skill

    def after_last_failure(self) -> None:
        if not self._choice.blank:
            self.keeper.keep(self.tools.skill, "Revise", " ".join(self._causes), proven=False)

    def after_success(self, *, replayed: bool, helper: ModelHelper | None = None) -> None:
        """`replayed`: the run began with the skill's flow."""
        trace, keeper = self._run.trace, self.keeper
        if self._choice.blank:
            self._keep_undrafted()
            return
        self._keep_draft()
        # Notes written on the way may be a screen's dictation, and the success does not depend on them.
        untried = edits(self._tried.files, self.tools.skill.files) if keeper.guarded else {}
        skill = (self._tried if untried else self.tools.skill).with_metadata(status="verified")
        by_flow = replayed and len(trace.episodes) == 1
        if helper and by_flow:
            skill = helper.mended(skill)
            self._causes += helper.causes
        if not replayed:
            skill = self._compiled(skill)
        if self._choice.reworded:
            skill = with_phrasing(skill, trace.instruction, trace.args, self._choice.given)
        verb = "Repair" if keeper.guarded and self._causes else "Extend" if keeper.guarded else "Learn"
        cause = " ".join(self._causes) if verb == "Repair" else _SHOWN
        skill = keeper.keep(skill, verb, cause, proven=True, screens=helper.screens() if helper else "")
        if helper and not (by_flow and helper.complete):
            keeper.keep(
                self._compiled(skill),
                "Relearn",
                f"The model took another way than the flow. {cause}",
                proven=True,
            )
        if untried and keeper.stored:
            keeper.keep(keeper.stored.with_files(untried), "Amend", _AMENDED, proven=False)

    def _keep_undrafted(self) -> None:
        """As a taught skill is, it is named by the instruction, and its plan is its flow in words."""
        trace, skill = self._run.trace, self._compiled(self.tools.skill)
        if skill.flow is None:
            return
        named, packages = named_skill(trace.instruction, trace.args, trace.platform), skill.metadata.packages
        skill = with_plan(skill).with_metadata(
            **named.metadata.model_dump(include={"id", "intent", "keywords"}),
            apps=[label for label, package in self._run.setup.device.apps().items() if package in packages],
            status="verified",
        )
        skill = with_phrasing(skill, trace.instruction, trace.args, self._choice.given)
        self.keeper.keep(skill, "Learn", _SHOWN, proven=True)

    def _keep_draft(self) -> None:
        """A new skill as it was drafted, and then the edits made during the attempt, each as a commit."""
        keeper, tools, drafted = self.keeper, self.tools, self._choice.skill
        if keeper.stored is None:
            kept = keeper.keep(drafted, "Draft", "No skill fitted the task.", proven=False)
            tools.skill = kept.with_files(edits(drafted.files, tools.skill.files))
        if not keeper.guarded:
            tools.skill = keeper.keep(tools.skill, "Amend", _AMENDED, proven=False)

    def _compiled(self, skill: Skill) -> Skill:
        trace = self._run.trace
        if self._resets or stands_alone(trace.episodes, trace.instruction):
            with suppress(SkillkitError):
                compiled = compile_flow([Demonstration(trace.instruction, trace.args, trace.episodes[-1])])
                trace.args = compiled.values[0]
                return compiled.into(skill)
        return skill
