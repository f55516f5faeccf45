"""One episode as a job that any worker can take, and the worker that owns a device and runs it."""

import re
import shutil
import tempfile
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from random import Random

from pydantic import BaseModel, ConfigDict, field_serializer

from skillkit.library.layout import skill_folders
from skillkit.library.library import Library
from skillkit_runtime.agent.dialects.choosing import load_speaker
from skillkit_runtime.agent.dialects.native import Unforced
from skillkit_runtime.agent.guidance import Briefing, Fixed
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.agent.run import Method, Setup
from skillkit_runtime.agent.turns import JSON, Dialect
from skillkit_runtime.devices.base import Environment
from skillkit_runtime.learning.ablations import Leaky, WithoutEdits
from skillkit_runtime.learning.briefing import ExperienceNotes
from skillkit_runtime.learning.evaluation import Outcome, episode, stamp_of
from skillkit_runtime.models.adapters import LOCAL, locate
from skillkit_runtime.models.base import Model
from skillkit_runtime.models.local import LocalModel
from skillkit_runtime.models.sampling import Decision, Sampling

BARE = Method(skills=False, flows=False, learns=False)


class Speaker(BaseModel):
    """A model as the command line names it."""

    model_config = ConfigDict(frozen=True)

    name: str
    api_base: str | None = None
    vision: bool | None = None
    dialect: str | None = None

    def load(self) -> tuple[Model, Dialect]:
        return load_speaker(self.name, self.api_base, self.vision, self.dialect)

    @property
    def stamp(self) -> str:
        """Changes with the adapter that the name brings."""
        adapter = locate(self.name)[1] if self.name.startswith(LOCAL) else None
        return stamp_of([adapter] if adapter else [])

    def renamed(self, name: str) -> "Speaker":
        return self.model_copy(update={"name": name})

    def beside(self, name: str) -> "Speaker":
        """Another model. It is on the same server unless it is local or names another provider."""
        if name.startswith(LOCAL):
            return Speaker(name=name)
        if self.name.startswith(LOCAL):
            return Speaker(name=name, api_base=self.api_base)
        elsewhere = "/" in name and name.split("/")[0] not in ("hosted_vllm", self.name.split("/")[0])
        return Speaker(name=name) if elsewhere else self.renamed(name)

    def at(self, api_base: str | None) -> "Speaker":
        """A stored model that was on a server of the user's, at the address that is given now."""
        return self.model_copy(update={"api_base": api_base}) if api_base and self.api_base else self

    @field_serializer("api_base", when_used="json-unless-none")
    def _without_credentials(self, address: str) -> str:
        return re.sub(r"(?<=://)[^/]*@|\?.*", "", address)


class Pool(BaseModel):
    model_config = ConfigDict(frozen=True)

    places: tuple[Path, ...] = ()
    """With none, the user's own runs."""
    left_out: tuple[str, ...] = ()
    """Tasks, and instances as TASK@SEED, that are held out."""


class Arm(BaseModel):
    """One way to run the agent."""

    model: Speaker | None
    method: Method = BARE
    limits: Limits = Limits(attempts=1)
    library: Path | None = None
    """Each episode gets a copy, so that none depends on another and the library stays as it is."""
    starters: bool = False
    isolation: bool = True
    edits: bool = True
    notes: Pool | None = None
    guidance: str = ""


class Job(BaseModel):
    arm: Arm
    task: str
    seed: int
    traces: Path
    draw: int | None = None
    """A local model samples its replies with this seed. With None it takes the likeliest."""


@dataclass(frozen=True)
class Rollout:
    outcome: Outcome
    decisions: list[Decision] = field(default_factory=list)


class Worker:
    def __init__(self, open_environment: Callable[[], Environment]) -> None:
        self._open = open_environment
        self._speaker: tuple[Speaker, Model, Dialect] | None = None
        self._notes: dict[tuple[str, Pool], ExperienceNotes] = {}
        self._stopping = False
        self._scratch = tempfile.TemporaryDirectory(prefix="skillkit-")

    @cached_property
    def _environment(self) -> Environment:
        return self._open()

    def run(self, job: Job) -> Rollout:
        arm = job.arm
        model, dialect = self._loaded(arm.model) if arm.model else (None, JSON)
        sampling = None if job.draw is None else Sampling(1.0, Random(f"{job.task} {job.seed} {job.draw}"))
        if isinstance(inner := model._model if isinstance(model, Unforced) else model, LocalModel):
            inner.sampling = sampling
        briefing = Briefing([Fixed(arm.guidance)], dialect=dialect if arm.edits else WithoutEdits(dialect))
        if arm.notes and arm.model:
            notes = ExperienceNotes(arm.model.name, arm.notes.places, arm.notes.left_out)
            briefing = replace(briefing, notes=self._notes.setdefault((arm.model.name, arm.notes), notes))
        setup = Setup(
            self._environment,
            self._copy_of(arm.library),
            Leaky(model) if model and not arm.isolation else model,
            limits=arm.limits,
            starters=arm.starters,
            progress=self._give_way,
            briefing=briefing,
            traces=job.traces,
            method=arm.method,
        )
        outcome = episode(self._environment, setup, job.task, job.seed)
        return Rollout(outcome, sampling.decisions if sampling else [])

    def stop(self) -> None:
        """From another thread: the episode under way ends after its next step."""
        self._stopping = True

    def _give_way(self, _: str) -> None:
        if self._stopping:
            raise KeyboardInterrupt

    def close(self) -> None:
        if "_environment" in vars(self):
            self._environment.close()
        shutil.rmtree(self._library.state, ignore_errors=True)
        self._scratch.cleanup()

    def _loaded(self, speaker: Speaker) -> tuple[Model, Dialect]:
        if self._speaker is None or self._speaker[0] != speaker:
            self._speaker = None  # Two large models may not fit side by side.
            self._speaker = speaker, *speaker.load()
        return self._speaker[1:]

    @property
    def _library(self) -> Library:
        return Library(Path(self._scratch.name) / "library")

    def _copy_of(self, original: Path | None) -> Library:
        for folder in (self._library.root, self._library.state):
            shutil.rmtree(folder, ignore_errors=True)
        for root in Library(original).roots if original else []:
            for name, skill in skill_folders(root).items():
                shutil.copytree(skill, self._library.root / name, symlinks=True, dirs_exist_ok=True)
        return self._library
