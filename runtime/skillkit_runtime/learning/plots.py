"""The three pictures: the routing plane, a comparison of arms, and a learning curve."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import fmean

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skillkit.errors import UsageError
from skillkit_runtime.learning.adaptation.state import Round
from skillkit_runtime.learning.comparison import Score
from skillkit_runtime.learning.experience.routing import Experience

_WINDOW = 4


@contextmanager
def _drawing(path: Path, across: str, up: str) -> Iterator[Axes]:
    figure = Figure(figsize=(6.4, 4.2), layout="constrained")
    axes = figure.subplots()
    axes.set(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    yield axes
    try:
        figure.savefig(path, dpi=150)
    except (OSError, ValueError) as error:
        raise UsageError(f"The plot cannot be saved as {path}: {error}") from error


def plot_routes(experience: Experience, path: Path) -> None:
    rule = experience.rule
    with _drawing(path, "Recurrence", "State-conditionality") as axes:
        for number, (component, whole) in enumerate(experience.components.items()):
            valued = [
                (one.recurrence, one.conditionality)
                for item, one in experience.properties.items()
                if item.component == component
                and one.recurrence is not None
                and one.conditionality is not None
            ]
            axes.scatter([x for x, _ in valued], [y for _, y in valued], s=12, alpha=0.3, color=f"C{number}")
            across, up = (
                [] if whole.score is None else [value or 0]
                for value in (whole.recurrence, whole.conditionality)
            )
            said = "too little data" if whole.score is None else whole.route
            axes.scatter(
                across, up, s=140, color=f"C{number}", edgecolor="black", label=f"{component}: {said}"
            )
        low = min(-0.05, axes.get_ylim()[0])
        grid = [[rule.score(x, y) for x in (-0.05, 1.05)] for y in (low, 1.05)]
        axes.contourf([-0.05, 1.05], [low, 1.05], grid, levels=[0, 1e9], colors="grey", alpha=0.15, zorder=0)
        axes.set(xlim=(-0.05, 1.05), ylim=(low, 1.05), title="Shaded: better off in the weights")
        axes.legend()


def plot_arms(scores: Mapping[str, Score], path: Path) -> None:
    rates = [score.success for score in scores.values()]
    errors = [[rate.mean - rate.low for rate in rates], [rate.high - rate.mean for rate in rates]]
    with _drawing(path, "Succeeded, % (95% interval)", "") as axes:
        axes.barh(
            [name.replace("$", r"\$") for name in scores],
            [rate.mean for rate in rates],
            xerr=errors,
            capsize=3,
        )
        axes.set_xlim(0, 100)
        axes.invert_yaxis()


def plot_curve(rounds: Sequence[Round], path: Path) -> None:
    spent, rewards = [one.rollouts for one in rounds], [100 * fmean(one.rewards) for one in rounds]
    smooth = [fmean(rewards[max(0, end - _WINDOW) : end]) for end in range(1, len(rewards) + 1)]
    with _drawing(path, "Rollouts", "Succeeded in practice, %") as axes:
        axes.plot(spent, rewards, "o", alpha=0.4, color="C0", label="a round")
        axes.plot(spent, smooth, color="C0", label=f"the last {_WINDOW} rounds")
        axes.set_ylim(-3, 103)
        axes.legend()
