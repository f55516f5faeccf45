"""What a host agent can ask for. The device is held for one task at a time."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any, cast

from pydantic import BaseModel, ValidationError

from skillkit.errors import NeedsPerson, SkillkitError, UsageError
from skillkit.library.library import Library
from skillkit.library.retrieval.index import Index
from skillkit.skill.skill import Skill
from skillkit.slots import Values
from skillkit.ui.action import Action
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.attempt import why_no_replay
from skillkit_runtime.agent.choosing import NO_MODEL
from skillkit_runtime.agent.hosting import HostSession, Unproven, Verb
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.moves import Move
from skillkit_runtime.agent.person import Person, agrees
from skillkit_runtime.agent.run import Result, Setup
from skillkit_runtime.agent.starters import starter_skills
from skillkit_runtime.devices.base import ActionRefused, Device
from skillkit_runtime.interfaces.api import Agent
from skillkit_runtime.interfaces.cli.running import result_in_words
from skillkit_runtime.interfaces.connect import DEMO, Connection
from skillkit_runtime.interfaces.host import IDLE_SECONDS


class Options(BaseModel):
    """What the user chose on the command line. No request of a host can change it."""

    device: str | None = None
    library: Path | None = None
    yes: bool = False
    starters: bool = True
    idle_seconds: float = IDLE_SECONDS


class Reply(BaseModel, ser_json_bytes="base64", val_json_bytes="base64"):
    data: dict[str, Any]
    text: str
    exit_code: int = 0
    picture: bytes | None = None

    @classmethod
    def of(cls, error: SkillkitError) -> "Reply":
        return cls(data={"error": str(error)}, text=str(error), exit_code=error.exit_code)


class _HostMove(Move):
    do: Verb


@dataclass
class Relay:
    """The user, reached through whoever sent the present request."""

    send: Callable[[str, Sequence[str]], str]
    """From a question and its options, if any, to the answer. Raises NeedsPerson where none comes."""
    attended: bool = False

    def ask(self, question: str) -> str:
        return self.send(question, ())

    def choose(self, question: str, options: Sequence[str]) -> int:
        if (answer := self.send(question, options)) not in options:
            raise NeedsPerson(f"The answer was none of {' / '.join(options)}: {question}")
        return options.index(answer)


class _AsksBeforeCopying:
    """A device. A file that a host names is not one that the user gave."""

    def __init__(self, device: Device, person: Person) -> None:
        self._device, self._person = device, person

    def __getattr__(self, name: str) -> object:
        return getattr(self._device, name)

    def act(self, action: Action) -> Screen:
        if action.type in ("push", "pull"):
            way = "to" if action.type == "push" else "from"
            file = Path(action.file).expanduser().resolve()
            copy = f"{file} on this computer {way} {action.path} on the device"
            if not agrees(self._person, f"Copy {copy}?"):
                raise ActionRefused(f"The user has not allowed copying {copy}.")
        return self._device.act(action)


class Desk:
    """Not safe to share between threads."""

    def __init__(self, options: Options, person: Relay) -> None:
        self._options, self._person = options, person
        self._library = Library.locate(options.library)
        self._held = ExitStack()
        self._connection: Connection | None = None
        self._session: HostSession | None = None
        self._result: Result | None = None
        self._last_end = ""

    @property
    def busy(self) -> bool:
        return self._session is not None

    def answer(self, request: Callable[["Desk"], Reply], deliver: Callable[[Reply], bool]) -> None:
        """`deliver` gives whether the host was still there to take the reply."""
        self._result = None
        if deliver(self._reply_to(request)) and self._result:
            self._result.acknowledge()

    def _reply_to(self, request: Callable[["Desk"], Reply]) -> Reply:
        """A refusal leaves the session open. Any other error ends it."""
        try:
            return request(self)
        except (UsageError, NeedsPerson, Unproven) as error:
            return Reply.of(error)
        except SkillkitError as error:
            ending = self.close(str(error))
            return Reply.of(SkillkitError(ending) if ending else error)
        finally:
            if not self.busy:
                self._held.close()

    def close(self, reason: str) -> str:
        """Free the device. If that ends a session, gives the words for how it ended."""
        session, self._session = self._session, None
        with self._held:
            if session:
                self._last_end = session.abandon(f"The session has ended: {reason}").reason
        return self._last_end if session else ""

    def search(self, text: str) -> Reply:
        starters = [starter_skills()] if self._options.starters and self._options.device == DEMO else []
        index = Index([*starters, *self._library.roots])
        found = index.search(text)
        lines, candidates = [f"Match: {found.match.id}" if found.match else "No match."], []
        for candidate in found.candidates:
            skill = Skill.load(index.folder(candidate.id))
            about = skill.metadata.model_dump(include={"id", "intent", "phrasings", "arguments"})
            candidates.append(about | {"score": candidate.score, "replays": not why_no_replay(skill)})
            lines.append(f"{skill.id}: {skill.metadata.intent} {why_no_replay(skill)}".rstrip())
            lines += [f"  {phrasing}" for phrasing in skill.metadata.phrasings[:3]]
        data = {"candidates": candidates, "match": found.match and asdict(found.match)}
        return Reply(data=data, text="\n".join(lines))

    def run(self, instruction: str, args: Values, progress: Callable[[str], None]) -> Reply:
        result = run_task(replace(self._connect(), progress=progress), instruction, args)
        reason = result.reason.replace(NO_MODEL, "Do it yourself with start, act and finish.")
        return self._ended(result.model_copy(update={"reason": reason}))

    def start(self, instruction: str, args: Values) -> Reply:
        self._session = session = HostSession(self._connect(), instruction, args)
        lines = [f"Apps: {', '.join(session.apps)}"] if session.apps else []
        lines += ["A saved skill does it this way:", *session.plan] if session.plan else []
        return self._viewed({"apps": session.apps, "plan": session.plan}, lines)

    def screen(self, picture: bool) -> Reply:
        reply = self._viewed({}, [])
        reply.picture = self._open().picture() if picture else None
        return reply

    def act(self, screen: int | None, note: str, **move: object) -> Reply:
        try:
            outcome = self._open().act(_HostMove.model_validate(move), screen, note)
        except ValidationError as error:
            problem = error.errors()[0]
            raise UsageError(f"That is no move. {problem['loc'][0]}: {problem['msg']}.") from error
        except ActionRefused as refusal:
            return self._viewed({"error": str(refusal)}, [f"Refused: {refusal}"], refusal.exit_code)
        return self._viewed({"outcome": outcome}, [outcome])

    def finish(self, evidence: list[str], answer: str, failure: str) -> Reply:
        result = self._open().fail(failure) if failure else self._open().succeed(evidence, answer)
        self._session = None
        return self._ended(result)

    def _open(self) -> HostSession:
        if self._session is None:
            raise UsageError(f"{self._last_end or 'No session is open.'} Begin with start.")
        return self._session

    def _connect(self) -> Setup:
        if self.busy:
            raise UsageError("A session is open. End it with finish first.")
        options, person, self._last_end = self._options, self._person, ""
        # With nobody to ask at the start, a phone that someone is using is left alone.
        present = person if person.attended else None
        agent = Agent(options.device, library=self._library.root, person=present, starters=options.starters)
        self._connection = self._held.enter_context(agent).connection
        setup = agent.setup(yes=options.yes)
        device = setup.device if options.yes else cast(Device, _AsksBeforeCopying(setup.device, person))
        return replace(setup, device=device, person=person)

    def _viewed(self, data: dict[str, Any], lines: list[str], exit_code: int = 0) -> Reply:
        view = self._open().view()
        secrets = [f"Secrets for this app: {', '.join(view.secrets)}"] if view.secrets else []
        text = "\n".join([*lines, *secrets, f"Screen {view.screen}:", view.text])
        return Reply(data=data | view.model_dump(), text=text, exit_code=exit_code)

    def _ended(self, result: Result) -> Reply:
        self._result, result.changes = result, self._connection.changes() if self._connection else []
        return Reply(data=result.model_dump(), text=result_in_words(result), exit_code=result.exit_code)
