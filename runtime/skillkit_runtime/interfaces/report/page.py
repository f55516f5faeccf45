"""One run as one HTML file, with no script and no outside request."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from skillkit.errors import SkillkitError, UsageError
from skillkit.library import history
from skillkit.library.library import Library
from skillkit.slots import as_text
from skillkit.storage import home, write_private
from skillkit.ui.element import MASK
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.interfaces.cli.output import harmless
from skillkit_runtime.interfaces.report.pictures import data_url
from skillkit_runtime.traces.store import find_trace, load_trace, trace_folders
from skillkit_runtime.traces.trace import Trace

Shot = tuple[Screen, str | None]
"""A screen, and the file name of its screenshot."""


@dataclass(frozen=True)
class Edit:
    commit: history.Commit
    difference: history.Difference


def _edit(trace: Trace, name: str) -> Edit | None:
    """None where the library or the commit is gone."""
    if not (trace.library and trace.skill and Path(trace.library).is_dir()):
        return None
    try:
        repository = Library(trace.library).repository()
        if (commit := repository.git.resolve(name)) is None:
            return None
        before, after = (
            repository.skill_at(version, trace.skill)
            for version in (repository.git.resolve(f"{commit}^"), commit)
        )
        return Edit(
            history.commits(repository, [], "-1", commit)[0], history.Difference.between(before, after)
        )
    except SkillkitError:
        return None


def _shots(trace: Trace) -> list[Shot]:
    ends = [(episode.end, None) for episode in trace.episodes if episode.end]
    return list(dict.fromkeys([*((step.screen, step.picture) for step in trace.steps), *ends]))


def render(folder: Path) -> str:
    trace = load_trace(folder)
    for step in trace.steps:
        if step.action.type == "type" and step.target and step.target.password:
            step.action = step.action.model_copy(update={"text": MASK})
    shots = _shots(trace)
    with ThreadPoolExecutor(4) as pool:
        urls = list(pool.map(lambda shot: data_url(shot[0], folder, shot[1]), shots))
    templates = Environment(
        loader=PackageLoader(__package__, "."),
        undefined=StrictUndefined,
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    page = templates.get_template("page.html").render(
        trace=trace,
        as_text=as_text,
        shots=shots,
        urls=urls,
        edits={name: _edit(trace, name) for name in trace.commits},
        unknown=[entry for entry in journal.unresolved() if entry.run == trace.id],
    )
    return harmless(page)


def write_page(run: str | None, out: Path | None) -> Path:
    """With no `run`, the latest."""
    folder = find_trace(run) if run else next(reversed(trace_folders()), None)
    if folder is None:
        raise UsageError("There are no runs yet.")
    path = (out or home("reports") / f"{folder.resolve().name}.html").absolute()
    if path.suffix.lower() not in (".html", ".htm") or path.is_dir():
        raise UsageError(f"--out takes a file whose name ends in .html, not {path}.")
    page = render(folder).encode()
    try:
        write_private(path, page)
    except OSError as error:
        raise UsageError(f"{path} cannot be written: {error.strerror}.") from error
    return path
