"""One attempt at a task: by the skill's flow where it has one, else by the model. Then the judgement."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from skillkit.errors import NeedsPerson, SkillkitError
from skillkit.skill.skill import Skill
from skillkit.skill.tools import SkillTools
from skillkit_runtime.agent.choosing import NO_MODEL, Choice
from skillkit_runtime.agent.critic import Critique, Observed, criticise, unproven
from skillkit_runtime.agent.executor import Claim, Executor
from skillkit_runtime.agent.flows.acts import wants_answer
from skillkit_runtime.agent.flows.repair import EndedByModel, ModelHelper, Unhelped
from skillkit_runtime.agent.flows.replay import Replay
from skillkit_runtime.agent.guidance import EarlierAttempts, SkillDocuments
from skillkit_runtime.agent.run import Run
from skillkit_runtime.agent.sight import is_opaque
from skillkit_runtime.devices.base import Verdict
from skillkit_runtime.models.base import Model, NoOpinion


@dataclass(frozen=True)
class Checker:
    """An environment's own judgement, and its way back to the start of the task."""

    judge: Callable[[str | None], Verdict]
    reset: Callable[[], object]


def obstacle(skill: Skill) -> str:
    """Why the skill cannot be replayed, or nothing."""
    if skill.flow is None:
        return f"{skill.id} has no flow yet."
    found = skill.flow_problems()
    return f"The flow of {skill.id} cannot replay: {found[0]}." if found else ""


def why_no_replay(skill: Skill) -> str:
    """Why the skill cannot run without a model, or nothing."""
    steps = enumerate(skill.steps, 1)
    return obstacle(skill) or next((f"Step {n} needs a model." for n, s in steps if s.do == "model"), "")


class Attempts:
    def __init__(
        self, run: Run, choice: Choice, tools: SkillTools, checker: Checker | None, *, own_flags: bool
    ) -> None:
        self._run, self._choice, self._tools, self._checker = run, choice, tools, checker
        flow = None if obstacle(choice.skill) or not run.setup.method.flows else choice.skill.flow
        self._replay = flow and Replay(run.driver, choice.skill, flow, choice.values, own_flags=own_flags)
        self._made = 0
        self.helper: ModelHelper | None = None
        """Set if the flow was replayed with a model standing by."""
        self.critique: Critique | None = None
        """Set if the critic judged the latest attempt."""

    def make_one(self) -> str:
        """Why it failed, or nothing."""
        run = self._run
        if self._made and self._checker:
            self._checker.reset()
            run.guard.forget()
        run.driver.begin()
        self._made, self.critique = self._made + 1, None
        claim = self._by_flow(self._replay) if self._replay and self._made == 1 else self._by_model()
        episode = run.driver.episode
        if (
            claim.end == "done"
            and claim.text
            and ((self._replay and self._replay.answer) or wants_answer(run.trace.instruction, episode))
        ):
            episode.answer = claim.text
        episode.diagnosis = self._failure(claim)
        episode.succeeded = not episode.diagnosis
        return episode.diagnosis

    def observed(self) -> Observed:
        run = self._run
        episodes = run.trace.episodes[-1:] if self._checker else run.trace.episodes
        pictures = run.driver.writer.folder if run.model and run.model.vision else None
        observed = Observed.of(run.trace.instruction, run.trace.args, episodes, pictures)
        last = run.driver.picture  # The steps hold only what was shown before each.
        return replace(observed, pictures=(*observed.pictures, last)) if last else observed

    def _executor(self, model: Model) -> Executor:
        earlier = EarlierAttempts([] if self._checker else self._run.trace.episodes[:-1])
        briefing = self._run.setup.briefing
        documents = [SkillDocuments(self._tools)] if self._run.setup.method.skills else []
        briefing = replace(briefing, guidance=[*briefing.guidance, *documents, earlier])
        return Executor(self._run.driver, model, self._tools, self._choice.values, briefing)

    def _by_model(self) -> Claim:
        run, skill = self._run, self._choice.skill
        if skill.metadata.frozen and skill.flow:
            raise SkillkitError(f"{obstacle(skill)} It is frozen, so it is not repaired.")
        if run.model is None:
            raise NeedsPerson(f"{obstacle(skill)} {NO_MODEL}")
        run.guard.refuse_unresolved(skill.metadata.packages)
        return self._executor(run.model).pursue()

    def _by_flow(self, replay: Replay) -> Claim:
        if self._run.model is None:
            replay.run(Unhelped(replay))
            return Claim("done", replay.answer)
        self.helper = ModelHelper(replay, self._executor(self._run.model), self._choice.unusual)
        try:
            replay.run(self.helper)
        except EndedByModel as ended:
            return ended.claim
        if not (replay.skill.metadata.frozen or self._checker) and (reason := replay.unmet()):
            self.helper.finish(reason)
        return Claim("done", replay.answer)

    def _failure(self, claim: Claim) -> str:
        """The executor's done is a claim. The checker decides, else the flow's checks, else the critic."""
        run, replay = self._run, self._replay
        gave_up = (claim.text or "The model gave up.") if claim.end == "failed" else ""
        if self._checker:
            return (
                ""
                if self._checker.judge(run.driver.episode.answer).succeeded
                else gave_up or "The task is not done."
            )
        if gave_up:
            return gave_up
        if replay and replay.can_tell():
            reason = replay.unmet()
            return reason and f"The flow's check fails: {reason}."
        if run.model is None:
            raise NeedsPerson(
                f"All steps were taken, but the flow has no checks that show whether it worked. {NO_MODEL}"
            )
        observed = self.observed()
        try:
            self.critique = criticise(run.model, observed)
        except NoOpinion:
            return self._by_person("It gave no verdict on its work.")
        if not self.critique.succeeded:
            return self.critique.cause or "The critic says that the task is not done."
        gap = unproven(self.critique, observed, run.trace.last_effect)
        if gap and is_opaque(run.driver.screen):
            return self._by_person("This screen has no text that could prove it.")
        return gap

    def _by_person(self, why: str) -> str:
        """Where nothing else can tell. `--yes` does not answer this."""
        answer = self._run.driver.episode.answer
        said = f' Its answer is "{answer}".' if answer else ""
        question = f"The model has stopped.{said} {why} Look at the device: is the task done, and rightly?"
        return (
            "" if self._run.setup.person.choose(question, ("no", "yes")) else "You said that it is not done."
        )
