"""Learning a category's workflows from traces, into the library."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel

from skillkit.errors import SkillkitError, UsageError
from skillkit.library.library import Library
from skillkit.library.workflows import (
    Categories,
    categories,
    category_name,
    category_of,
    record_categories,
    source_entries,
    with_app,
)
from skillkit_runtime.agent.safety.barred import barred_apps
from skillkit_runtime.learning.workflows.entries import Entry
from skillkit_runtime.learning.workflows.evidence import apps_in
from skillkit_runtime.learning.workflows.lint import Lint
from skillkit_runtime.learning.workflows.synthesis import Progress, consolidate, synthesise
from skillkit_runtime.models.base import Model
from skillkit_runtime.traces.trace import Trace

__all__ = ["Learned", "learn", "source_entries"]


class Learned(BaseModel):
    category: str
    apps: list[str]
    entries: list[Entry]
    """Those that are new or changed."""
    commit: str | None
    branch: str | None


def _by_app(traces: Sequence[Trace], known: Categories, name: str) -> dict[str, list[Trace]]:
    """Each trace goes to the app that it used most."""
    by_app = defaultdict[str, list[Trace]](list)
    barred = barred_apps()
    for trace in traces:
        seen = {screen.package for episode in trace.episodes for screen in episode.screens}
        if hidden := sorted(seen.intersection(barred)):
            raise UsageError(f"{trace.id} shows {hidden[0]}, which is barred. Leave that trace out.")
        if app := next(iter(apps_in([trace])), None):
            by_app[app].append(trace)
    if not by_app:
        raise UsageError("These traces hold no action in any app.")
    for app in by_app:
        if (other := category_of(known, app)) not in (None, name):
            raise UsageError(
                f"{app} is in the category {other}. Leave its traces out, or move it with "
                f"`skillkit workflow assign {app} --category {name}`."
            )
    return by_app


def learn(
    library: Library,
    model: Model,
    traces: Sequence[Trace],
    category: str,
    progress: Progress = lambda line: None,
) -> Learned:
    """One commit, which also puts the traces' apps in the category."""
    name, known = category_name(category), categories(library)
    by_app, labels = _by_app(traces, known, name), apps_in(traces)
    lint = Lint(traces, known[name].apps.values() if name in known else ())
    before = after = source_entries(library, name)
    fruitful = []
    for app, own in by_app.items():
        if learned := synthesise(model, own, lint=lint, progress=progress):
            after = consolidate(model, after, learned, lint)
            fruitful.append(app)
    if not fruitful:
        raise SkillkitError(f"{model.name} wrote no entry that passed, so nothing was changed.")
    gone, new = [e for e in before if e not in after], [e for e in after if e not in before]

    def edit(present: Categories) -> Categories:
        """Only the difference is applied, since the file may have changed while the model wrote."""
        for app in fruitful:
            named = name in present and present[name].apps.get(app)
            present = with_app(present, name, app, named or labels[app])
        kept = [entry for entry in present[name].entries if entry not in gone]
        kept += [entry for entry in new if entry.content not in (other.content for other in kept)]
        return present | {name: present[name].model_copy(update={"entries": kept})}

    recorded = record_categories(library, edit, f"Learn workflows for {name}")
    return Learned(category=name, apps=fruitful, entries=new, commit=recorded.commit, branch=recorded.branch)
