"""The main job: choose a skill, try it, and learn from each attempt until one succeeds."""

from contextlib import suppress

from skillkit.errors import NeedsPerson, SkillkitError, UsageError
from skillkit.skill.changes import in_words
from skillkit.slots import Values
from skillkit_runtime.agent.attempt import Attempts, Checker, obstacle
from skillkit_runtime.agent.choosing import Choice, Chooser, choose
from skillkit_runtime.agent.critic import Critique, criticise
from skillkit_runtime.agent.flows.repair import Misread
from skillkit_runtime.agent.learner import Learner
from skillkit_runtime.agent.person import insist
from skillkit_runtime.agent.run import Result, Run, Setup
from skillkit_runtime.agent.safety.mandate import Mandate
from skillkit_runtime.devices.base import DeviceLost
from skillkit_runtime.models.base import NoOpinion, Unreachable
from skillkit_runtime.traces.masking import masked


def run_task(
    setup: Setup, instruction: str, given: Values | None = None, checker: Checker | None = None
) -> Result:
    """Raises UsageError for wrong input or set-up. Every other ending is a Result, to be acknowledged."""
    run = Run(setup, instruction, given or {})
    try:
        chooser = Chooser(setup, run.trace.instruction, given or {})
        try:
            choice = choose(chooser, run.model, setup.person) if setup.method.skills else chooser.blank()
            failure = _carry_out(run, choice, checker)
        except Misread:
            failure = _carry_out(run, chooser.by_model(run.model), checker)
    except NeedsPerson as stop:
        return run.finish("stopped", str(stop))
    except UsageError as error:
        run.finish("failed", str(error))
        raise
    except (SkillkitError, OSError) as error:
        fault = isinstance(error, DeviceLost | Unreachable | OSError)
        return run.finish("failed", str(error)).model_copy(update={"fault": fault})
    except KeyboardInterrupt:
        return run.finish("stopped", "Interrupted.")
    if run.trace.skill:
        with suppress(OSError):
            chooser.index.count_run(run.trace.skill, not failure)
    return run.finish("failed" if failure else "succeeded", failure)


def _admit(run: Run, choice: Choice) -> bool:
    """Have an installed skill looked at before its first run. Gives whether its own flags may be believed."""
    skill, library = choice.skill, run.setup.library
    standing = "own" if choice.new else library.standing(skill)
    if standing == "unreviewed":
        question = f"{skill.id} was installed and has not run here. Run it? (Or `skillkit trust {skill.id}`.)"
        insist(run.setup.person, "\n  ".join([question, *in_words(skill)]))
        library.approve(skill)
    run.guard.mandate = Mandate(trusted=standing == "trusted")
    return standing in ("own", "trusted")


def _carry_out(run: Run, choice: Choice, checker: Checker | None) -> str:
    """Why the task failed, or nothing."""
    run.trace.skill, run.trace.args = None if choice.new else choice.skill.id, choice.values
    using = f"{'Drafted' if choice.new else 'Using'} {choice.skill.id}"
    run.setup.progress("No skill yet" if choice.blank else using)
    learner = Learner(run, choice, resets=checker is not None)
    attempts = Attempts(run, choice, learner.tools, checker, own_flags=_admit(run, choice))
    failure = ""
    for number in range(1, run.setup.limits.attempts + 1):
        failure = attempts.make_one()
        if not run.setup.method.learns:
            if not failure:
                break
            continue
        if not failure:
            with run.aside("What it learned could not be kept"):
                learner.after_success(replayed=not obstacle(choice.skill), helper=attempts.helper)
            return ""
        if run.model is None or choice.skill.metadata.frozen:
            return failure
        observed, critique = attempts.observed(), Critique(succeeded=False)
        with suppress(NoOpinion):
            critique = attempts.critique or criticise(run.model, observed)
        if critique.succeeded or not critique.cause:
            critique = critique.model_copy(update={"cause": failure})
        run.driver.episode.diagnosis = critique.cause
        run.setup.progress(f"Attempt {number} failed: {masked(critique.cause, run.driver.writer.passwords)}")
        learner.after_failure(run.model, observed, critique)
    if run.setup.method.learns:
        learner.after_last_failure()
    return failure
