"""The one thread on which an MCP server's requests use the device. A request can pause for a question."""

import secrets
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue

from skillkit.errors import NeedsPerson
from skillkit_runtime.interfaces.host.desk import Desk, Options, Relay, Reply

_CANNOT_ASK = (
    "Only the user can answer this, and this MCP client cannot ask them (it has no elicitation). "
    "The user can allow irreversible actions beforehand: `skillkit trust SKILL` for one skill's runs, "
    "or `skillkit mcp --yes` for all."
)


@dataclass(frozen=True)
class Question:
    text: str
    options: Sequence[str]
    key: str = field(default_factory=secrets.token_hex)


@dataclass
class Job:
    request: Callable[[Desk], Reply]
    can_ask: bool
    events: SimpleQueue[Question | Reply | Exception] = field(default_factory=SimpleQueue)
    answers: SimpleQueue[str | None] = field(default_factory=SimpleQueue)
    cancelled: bool = False

    def deliver(self, reply: Reply) -> bool:
        awaited = not self.cancelled
        self.events.put(reply)
        return awaited

    def cancel(self) -> None:
        self.cancelled = True
        self.answers.put(None)


class Worker:
    def __init__(self, options: Options) -> None:
        self._idle = options.idle_seconds
        self._relay = Relay(self._ask)
        self._desk = Desk(options, self._relay)
        self._jobs = SimpleQueue[Job | None]()
        self._job: Job | None = None
        self._closing = False
        self._thread = threading.Thread(target=self._work)
        self._thread.start()

    def submit(self, job: Job) -> Job:
        self._jobs.put(job)
        return job

    def stop_if_cancelled(self, _progress: str) -> None:
        """Between two steps of a run, a cancelled request is what Ctrl-C is in a terminal."""
        if self._job and self._job.cancelled:
            raise KeyboardInterrupt

    def close(self) -> None:
        self._closing = True
        self._jobs.put(None)
        if job := self._job:
            job.cancel()
        self._thread.join()

    def _work(self) -> None:
        while not self._closing:
            try:
                self._job = job = self._jobs.get(timeout=self._idle)
            except Empty:
                self._desk.close(f"nothing came for {self._idle:g} seconds.")
                continue
            if job:
                self._do(job)
        self._desk.close("the MCP client left.")

    def _do(self, job: Job) -> None:
        self._relay.attended = job.can_ask
        try:
            if job.cancelled:
                job.deliver(Reply.of(NeedsPerson("The request was cancelled.")))
            else:
                self._desk.answer(job.request, job.deliver)
        except Exception as error:  # The thread must live on, or every later request would hang.
            job.events.put(error)
            self._desk.close("skillkit failed.")

    def _ask(self, question: str, options: Sequence[str]) -> str:
        job = self._job
        if not (job and job.can_ask):
            raise NeedsPerson(f"{_CANNOT_ASK}\n{question}")
        if not job.cancelled:
            job.events.put(Question(question, options))
            with suppress(Empty):
                if (answer := job.answers.get(timeout=self._idle)) is not None:
                    return answer
        raise NeedsPerson(f"The user did not agree: {question}")
