"""Select, reconcile, verify, repair: from traces to a validated app model."""

from collections.abc import Callable, Collection, Mapping, Sequence

from skillkit.errors import UsageError
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.naming import app_label, unused_name
from skillkit_runtime.traces.store import find_traces, load_trace
from skillkit_runtime.traces.trace import Episode, Step, Trace
from skillkit_runtime.worlds.rebuilt.evidence import launch_of, pages_of, sightings
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.layout import Layout
from skillkit_runtime.worlds.rebuilt.model import AppModel, Move, Workflow
from skillkit_runtime.worlds.rebuilt.reconcile import reconcile
from skillkit_runtime.worlds.rebuilt.verify import Mismatch, episodes_of, first_miss, steps_of

REPAIR_ROUNDS = 3


def load_traces(names: Sequence[str]) -> list[Trace]:
    return [load_trace(folder) for folder in find_traces(names)]


def select(episodes: Mapping[str, Episode]) -> set[str]:
    """The episodes that between them hold every distinct step, so that no conflict is selected away."""
    chosen, covered = set[str](), set[object]()
    for name, episode in sorted(episodes.items(), key=lambda item: -len(item[1].steps)):
        steps = {(step.screen.state, step.action, after.state) for step, after in steps_of(episode)}
        if not steps <= covered:
            chosen.add(name)
            covered |= steps
    return chosen


def _apps(steps: Sequence[tuple[Step, Screen]], packages: Sequence[str]) -> dict[str, str]:
    """Each app under the label by which it was launched, else under the end of its package's name."""
    launched = ((step.action.app, after.package) for step, after in steps if step.action.type == "launch")
    apps = {label: package for label, package in launched if "." not in label and package in packages}
    for package in packages:
        label = app_label(package)
        if package not in apps.values():
            apps[package if label in apps else label] = package
    return apps


def _reconciled(
    episodes: Mapping[str, Episode], chosen: Collection[str], strict: Collection[str], platform: str
) -> AppModel:
    steps = [step for episode in episodes.values() for step in steps_of(episode)]
    screens = {screen.state: screen for step, after in steps for screen in (step.screen, after)}
    pages, layouts = pages_of(steps), {view: Layout(screen) for view, screen in screens.items()}
    used = {name: episode for name, episode in episodes.items() if name in chosen}
    seen = [
        sighting for name, episode in used.items() for sighting in sightings(name, episode, pages, layouts)
    ]
    launches = {repr(launch): launch for launch in map(launch_of, used.values())}
    return AppModel(
        format=1,
        platform=platform,
        apps=_apps(steps, [app for launch in launches.values() for app in launch.apps]),
        pages=pages,
        transitions=reconcile(seen, strict),
        launches=list(launches.values()),
        views={view: screen.to_xml().decode() for view, screen in screens.items()},
    )


def _failures(model: AppModel, episodes: Mapping[str, Episode]) -> dict[str, Mismatch]:
    kernel = Kernel(model)
    return {name: found for name, e in episodes.items() if (found := first_miss(kernel, name, e))}


def _workflow(name: str, trace: Trace, episode: Episode) -> Workflow:
    return Workflow(
        id=name,
        instruction=trace.instruction,
        skill=trace.skill,
        args=trace.args,
        answer=episode.answer,
        launch=launch_of(episode),
        moves=[Move(view=step.screen.state, action=step.action) for step, _ in steps_of(episode)],
    )


def build(traces: Sequence[Trace], refine: Callable[[AppModel], AppModel] = lambda model: model) -> AppModel:
    """`refine` may add to the model that the rules made, before that is verified for the last time."""
    episodes: dict[str, Episode] = {}
    successes: dict[str, Trace] = {}
    for trace in traces:
        for wanted, episode in episodes_of(trace):
            episodes[name := unused_name(wanted, set(episodes) if wanted in episodes else set(), "-")] = (
                episode
            )
            if wanted == trace.id and episode.succeeded is not False and trace.status in (None, "succeeded"):
                successes[name] = trace
    if not episodes:
        raise UsageError("These traces have no steps to build a world from.")
    if len({trace.platform for trace in traces}) > 1:
        raise UsageError("These traces are from both Android and the web. Build a world for each.")
    chosen, strict = select(episodes), set[str]()
    model = _reconciled(episodes, chosen, strict, traces[0].platform)
    failures = _failures(model, episodes)
    for _ in range(REPAIR_ROUNDS):
        # A repair admits evidence that was left out, or asks for a guard. It never adds behaviour.
        left_out = failures.keys() - chosen
        wrong = {f"{n}:{f.step}" for n, f in failures.items() if n in chosen and f.kind != "unsupported"}
        if not left_out and wrong <= strict:
            break
        chosen, strict = chosen | left_out, strict | wrong
        model = _reconciled(episodes, chosen, strict, model.platform)
        failures = _failures(model, episodes)
    if (refined := refine(model)) is not model:
        model, failures = refined, _failures(refined, episodes)
    return model.model_copy(
        update={
            "workflows": [
                _workflow(n, trace, episodes[n]) for n, trace in successes.items() if n not in failures
            ],
            "dropped": {name: str(failure) for name, failure in failures.items()},
        }
    )
