"""A run in which another agent, the host, is the model. It chooses every move and has no authority."""

from dataclasses import replace
from typing import Literal

from pydantic import BaseModel

from skillkit import slots
from skillkit.errors import SkillkitError, UsageError
from skillkit.skill.changes import in_words
from skillkit.skill.skill import Skill
from skillkit.skill.tools import SkillTools
from skillkit.slots import Values
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.attempt import why_no_replay
from skillkit_runtime.agent.choosing import Chooser
from skillkit_runtime.agent.critic import Critique, Observed, unproven
from skillkit_runtime.agent.flows.acts import asks_question, wants_answer
from skillkit_runtime.agent.flows.compiler import Demonstration, compile_flow
from skillkit_runtime.agent.hands import Hands
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.person import agrees
from skillkit_runtime.agent.run import Result, Run, Setup
from skillkit_runtime.agent.teaching import keep_shown, named_skill

Verb = Literal[
    "tap", "long_press", "type", "secret", "set", "scroll", "swipe", "key", "launch", "wait", "handover",
    "push", "pull",
]  # fmt: skip


class Unproven(SkillkitError):
    """The trace does not bear out the host's claim. The session goes on."""


class View(BaseModel):
    screen: int
    """Moves name the screen that they were chosen on by this number."""
    text: str
    secrets: list[str]


class HostSession:
    def __init__(self, setup: Setup, instruction: str, given: Values) -> None:
        if odd := [name for name in given if not name.isidentifier()]:
            raise UsageError(f"{odd[0]!r} cannot name an argument. Use letters, digits and _.")
        # A skill's trust is not lent to the host: whatever the instruction says, it may do something else.
        self._run = run = Run(setup, instruction, given)
        self._given, trace = given, run.trace
        self._match = Chooser(replace(setup, starters=False), trace.instruction, given).matched()
        trace.args = self._match.values if self._match else dict(given)
        blank = named_skill(trace.instruction, trace.args, trace.platform)
        self._hands = Hands(run.driver, SkillTools(blank), trace.args, "host")
        self._shown: list[Screen] = []
        run.driver.begin()
        run.driver.writer.save()

    @property
    def apps(self) -> list[str]:
        return self._run.driver.allowed_apps()

    @property
    def plan(self) -> list[str]:
        """The steps of the skill that the instruction matches, if there is one."""
        return in_words(self._match.skill) if self._match else []

    def view(self) -> View:
        driver = self._run.driver
        screen = driver.look()
        if not self._shown or self._shown[-1].state != screen.state:
            self._shown.append(screen)
        driver.picture = None
        return View(
            screen=len(self._shown), text=screen.describe(), secrets=driver.secrets.names(screen.package)
        )

    def picture(self) -> bytes | None:
        """Of the latest view. None where the device withholds it."""
        return self._hands.photograph(self._run.driver.look())

    def act(self, move: Move, screen: int | None, note: str) -> str:
        """A host may send several moves before it reads a reply, and elements are numbered anew each time."""
        if screen is None and move.on is None and move.xy is None:
            screen = len(self._shown)
        if screen is None or not 1 <= screen <= len(self._shown):
            raise UsageError(f"Say which screen you chose this on. The latest is screen {len(self._shown)}.")
        driver = self._run.driver
        if driver.look().state != self._shown[-1].state:
            driver.picture = None
        # A host can raise the flag, but its word that something is harmless counts for nothing.
        move = move.model_copy(update={"irreversible": move.irreversible or None})
        return self._hands.carry_out(move, self._shown[screen - 1], driver.secrets.redact(note))

    def succeed(self, evidence: list[str], answer: str) -> Result:
        """Raises Unproven unless the quoted texts show the task's effect."""
        run = self._run
        trace, episode = run.trace, run.driver.episode
        run.driver.look()
        episode.answer = answer if answer and wants_answer(trace.instruction, episode) else None
        observed = Observed.of(trace.instruction, trace.args, trace.episodes)
        if not asks_question(trace.instruction):
            # With an answer, text that was there from the start would count as evidence.
            observed = replace(observed, answer=None)
        if gap := unproven(Critique(succeeded=True, evidence=evidence), observed, trace.last_effect):
            raise Unproven(
                f"{gap} Quote text that appeared because the task was done, "
                "or finish with a failure. The session is still open."
            )
        episode.succeeded = True
        try:
            remark = why_no_replay(self._learn())
        except SkillkitError as error:
            remark = f"No skill was kept: {error}"
        return run.finish("succeeded", remark)

    def fail(self, reason: str) -> Result:
        episode = self._run.driver.episode
        episode.succeeded, episode.diagnosis = False, reason
        return self._run.finish("failed", reason)

    def abandon(self, reason: str) -> Result:
        """Nobody has vouched for what the irreversible actions did, so they stay in the journal."""
        return self._run.finish("stopped", reason)

    def _known_skill(self) -> Skill | None:
        """A doubtful value that no screen showed has swallowed words, so this was another task."""
        if (match := self._match) is None:
            return None
        seen = "\n".join(screen.describe() for screen in self._run.driver.episode.screens)
        doubtful = (slots.as_text(match.values[name]) for name in match.unusual)
        return match.skill if all(slots.occurs(value, seen) for value in doubtful) else None

    def _gate(self, before: Skill, after: Skill) -> str:
        """A proven edit keeps the user's trust, which a host must not extend to steps of its own."""
        setup = self._run.setup
        if setup.library.standing(before) == "trusted":
            return "A host agent changed what a trusted skill does."
        return setup.gate(before, after) if setup.gate else ""

    def _learn(self) -> Skill:
        setup, trace, stored = self._run.setup, self._run.trace, self._known_skill()
        trace.args = trace.args if stored else dict(self._given)
        shown = Demonstration(trace.instruction, trace.args, trace.episodes[-1])
        compiled = compile_flow([shown], lambda question: agrees(setup.person, question))
        cause, apps = "A host agent did the task.", setup.device.apps()
        return keep_shown(setup.library, [trace], compiled, stored, cause=cause, apps=apps, gate=self._gate)
