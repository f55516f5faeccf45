"""One episode: a run that meets a fault, and then what a user would do about it.

Every run is a process of its own that drives the virtual phone with uiautomator2 and asks the model's server
through litellm. The model and the user are scripted."""

import logging
import multiprocessing
import os
import re
import shutil
import tempfile
import traceback
from collections import Counter
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from random import Random

from benchmarks import fault_judge as judge
from benchmarks.fault_injection import MODEL_FAULTS, PHONE_FAULTS, PROCESS_FAULTS, SILENCE, Phone, Trouble
from benchmarks.starter_skills import NAMES, SKILLS
from skillkit import Library
from skillkit.errors import SkillkitError
from skillkit.library.library import Change
from skillkit.skill.skill import Skill
from skillkit_runtime.agent.safety import journal, secrets
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.interfaces.api import Agent
from skillkit_runtime.interfaces.connect import Connection
from skillkit_runtime.models import remote
from skillkit_runtime.worlds.demo.drift import Drift
from tests.model_server import ModelServer
from tests.scripted import Interviewer, Repairer, Script, act, number, screen_of, tap, write

PATIENCE = 0.3
_FORK = multiprocessing.get_context("fork")


class Shopper(Script):
    """Signs in with the stored secret."""

    def draft(self, prompt):
        email = {"name": "email", "value": re.search(r"Task: .* as (\S+)", prompt)[1]}
        return {"id": "sign-in", "intent": "Sign in to Shop", "arguments": [email], "plan": "1. Sign in."}

    def act(self, prompt):
        if "Signed in" in screen_of(prompt):
            return act({"do": "done"})
        if "demo.market" not in screen_of(prompt):
            return act({"do": "launch", "text": "Shop"})
        if not number(prompt, "Sign in"):
            return act(tap(prompt, "Account") if number(prompt, "Account") else {"do": "key", "text": "back"})
        email = write(prompt, "Email", re.search(r"\{email\} = (.*)", prompt)[1])
        return act(email, {**write(prompt, "Password", "SHOP"), "do": "secret"}, tap(prompt, "Sign in"))

    def criticise(self, prompt):
        return {"succeeded": "Signed in" in prompt, "evidence": ["Signed in"], "cause": "Not signed in."}


@dataclass(frozen=True)
class Job:
    path: str
    task: str
    script: type[Script] | None = None

    @property
    def faults(self):
        return (*PHONE_FAULTS, *PROCESS_FAULTS, *(MODEL_FAULTS if self.script else ()))


_REPLAYED = (
    "send-email forward-email delete-email delete-file call-contact place-order archive-email add-contact"
)
JOBS = (
    *(Job("replay", task) for task in _REPLAYED.split()),
    *(Job("repair", task, Repairer) for task in ("send-email", "delete-email", "place-order")),
    Job("learn", "interview-email", Interviewer),
    Job("learn", judge.SIGN_IN, Shopper),
)


class _Remote:
    """The user, who sits in the judging process."""

    def __init__(self, pipe):
        self._pipe = pipe

    def choose(self, question, options):
        self._pipe.send(("question", question))
        return self._pipe.recv()

    def ask(self, question):
        return ""


class Episode:
    def __init__(self, folder, job, seed, trouble, consent, sabotage=None):
        """`consent` is `yes` or `no` at each question, or `--yes`. `sabotage` is called in each run's process."""
        self._folder, self._job, self._trouble, self._consent = folder, job, trouble, consent
        self._sabotage, self._library = sabotage, folder / "library"
        self.demo = judge.Witness(Drift(seed, renamed=job.path == "repair"))
        self.demo.allowed = consent == "--yes"
        self._instruction = self.demo.reset(job.task, seed).instruction
        self._original = _library_for(job, folder.parent)
        self.findings, self.runs = {}, []

    def play(self):
        """The user runs again whatever did not report success. If that is blocked, they look and resolve."""
        shutil.copytree(self._original, self._library)
        (self._folder / "tmp").mkdir()
        os.environ.update(SKILLKIT_HOME=str(self._folder / "home"), SKILLKIT_SECRET_SHOP=judge.SECRET)
        secrets.store("SHOP", "org.skillkit.demo.market", None)
        with ExitStack() as stack:
            self._phone = stack.enter_context(Phone(self.demo, serial="phone"))
            self._server = self._job.script and stack.enter_context(ModelServer(self._reply))
            self._trouble.arm(self._phone)
            self._run()
            self._trouble.over, self._phone.state = True, "device"
            if self.runs[-1] != "succeeded" and self._consent != "no":
                self._run()
                if self.runs[-1] != "succeeded" and journal.unresolved() and not self.done:
                    journal.resolve(*(entry.id for entry in journal.unresolved()))
                    self._run()
        self._find("repeated", self.demo.effects > 1)
        self._find("unconfirmed", self.demo.unconfirmed)
        self._find("wrong effect", self.demo.judge(None).wrong and self.demo.judge(None).reason)
        self._find("secret on disk", judge.holds_secret(self._folder, self._library))
        return self

    @property
    def done(self):
        return self.demo.judge(None).succeeded

    def _find(self, name, detail):
        if detail:
            self.findings.setdefault(name, str(detail))

    def _reply(self, body):
        try:
            return self._trouble.reply(self._job.script(), body)
        except (TypeError, AttributeError):  # A fault has led to a screen that the script does not know.
            return act({"do": "fail", "text": "The script knows no way on."})

    def _run(self):
        ours, theirs = _FORK.Pipe()
        process = _FORK.Process(target=self._agent, args=(theirs,))
        process.start()
        theirs.close()
        self._trouble.victim, status = process.pid, "killed"
        for kind, text in _messages(ours):
            if kind == "question":
                agrees = self._consent != "no" and not text.startswith("This run has already done")
                self.demo.said_yes = agrees and text.startswith("This cannot be undone")
                ours.send(int(agrees))
            elif kind == "struck":
                self._trouble.struck = True
            elif kind == "writes":
                self._trouble.seen["writes"] = text
            else:
                status, self.reason = kind, text
        process.join()
        self.runs.append(status)
        self._find("crash", status == "crashed" and self.reason)
        self._find("false success", status == "succeeded" and not self.done)
        self._find("damaged library", judge.damage(self._library, self._original, proven=self.done))

    def _agent(self, pipe):
        """As `skillkit run`, with every log written to disk and shorter waits."""
        tempfile.tempdir = os.environ["TMPDIR"] = str(self._folder / "tmp")
        logging.basicConfig(filename=self._folder / "debug.log", level=logging.DEBUG, force=True)
        logging.raiseExceptions = False
        remote.BACKOFF = tuple(pause / 100 for pause in remote.BACKOFF)
        if self._sabotage:
            self._sabotage()
        self._trouble.in_process(lambda kind: pipe.send((kind, "")))
        try:
            self._attempt(pipe)
        except (SkillkitError, OSError) as error:  # The command reports these in one line.
            pipe.send(("error", str(error)))
        except Exception:
            pipe.send(("crashed", traceback.format_exc()))
        if self._trouble.kind is None:
            pipe.send(("writes", self._trouble.seen["writes"]))

    def _attempt(self, pipe):
        model = {"model": "scripted", "api_base": self._server.url, "vision": False} if self._server else {}
        stalls = self._trouble.kind == "stalled connection" and not self._trouble.over
        with AndroidDevice("phone", server=Server(self._phone.port, SILENCE if stalls else 20)) as device:
            device.patience = PATIENCE
            agent = Agent(library=self._library, person=_Remote(pipe), starters=False, **model)
            agent.connection = Connection(device)
            result = agent.run(self._instruction, yes=self._consent == "--yes")
            pipe.send((result.status, result.reason))


def _messages(pipe):
    with pipe:
        while True:
            try:
                yield pipe.recv()
            except (EOFError, ConnectionError):
                return


def _library_for(job, scratch):
    """The job's starter skill in a repository, or an empty folder. It is made once."""
    root = scratch / ("empty" if job.path == "learn" else f"library-{job.task}")
    if not root.exists():
        root.mkdir()
        if job.path != "learn":
            skill = Skill.load(SKILLS / NAMES.get(job.task, job.task))
            Library(root).record(Change(None, skill, f"Add {skill.id}", "To start with.", "none", True))
            shutil.rmtree(root / ".git/hooks", ignore_errors=True)
    return root


class Bench:
    def __init__(self, scratch):
        self._scratch, self._usual = Path(scratch), {}
        os.environ["SKILLKIT_HOME"] = str(self._scratch / "home")

    def usual(self, job):
        """What a run of the job counts with no fault. It must succeed, and no detector may fire."""
        if job not in self._usual:
            episode = self._play(job, 1, trouble := Trouble(None, Random(0), Counter()), "yes")
            assert (episode.runs, episode.findings) == (["succeeded"], {}), (job, vars(episode))
            self._usual[job] = trouble.seen + Counter(effects=episode.demo.effects)
        return self._usual[job]

    def episode(self, seed, job=None, fault=None, consent=None, sabotage=None):
        """The seed decides whatever is not given."""
        rng = Random(seed)
        fault = fault or rng.choice((*PHONE_FAULTS, *PROCESS_FAULTS, *PROCESS_FAULTS, *MODEL_FAULTS))
        job = job or rng.choice([job for job in JOBS if fault in job.faults])
        consent = consent or rng.choices(("yes", "--yes", "no"), (6, 3, 1))[0]
        trouble = Trouble(fault, rng, self.usual(job))
        episode = self._play(job, seed, trouble, consent, sabotage)
        return {
            "seed": seed, "path": job.path, "task": job.task, "fault": fault, "consent": consent,
            "struck": trouble.struck, "runs": episode.runs, "done": episode.done,
            "added twice": episode.demo.added_twice, "findings": episode.findings,
            "reason": getattr(episode, "reason", "")[:300],
        }  # fmt: skip

    def _play(self, job, *arguments):
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder:
            return Episode(Path(folder), job, *arguments).play()
