"""The page graph, with the evidence for each transition and the gaps."""

from collections.abc import Iterator
from typing import Any

from skillkit_runtime.worlds.rebuilt.model import AppModel, Transition

Graph = dict[str, Any]
_LISTED = 4


def _edges(transition: Transition) -> Iterator[dict[str, Any]]:
    for outcome in transition.outcomes:
        yield {
            "action": str(transition),
            "to": outcome.page,
            "when": outcome.when if len(transition.outcomes) > 1 else {},
            "resolved": transition.resolved,
            "rebinds": transition.rebinds,
            "commits": transition.commits,
            "evidence": [step for effect in outcome.effects for step in effect.steps],
        }


def graph_of(model: AppModel) -> Graph:
    views = {o.page: o.effects[0].view for transition in model.transitions for o in transition.outcomes}
    views |= {transition.page: transition.outcomes[0].effects[0].source for transition in model.transitions}
    pages = {}
    for name, page in model.pages.items():
        own = [transition for transition in model.transitions if transition.page == name]
        known = {t.control for t in own} | {t.control.kind for t in own if t.rebinds}
        untried = []
        if name in views:
            layout = model.layout(views[name])
            controls = [
                e for e in layout.screen.elements if e.tappable and e.role != "field" and not e.toggle
            ]
            untried = [c.label or c.kind for c in map(layout.control, controls) if not {c, c.kind} & known]
        pages[name] = {
            "name": page.name,
            "app": page.app,
            "transitions": [edge for transition in own for edge in _edges(transition)],
            "untried": list(dict.fromkeys(untried)),
        }
    return {
        "pages": pages,
        "workflows": [workflow.id for workflow in model.workflows],
        "dropped": model.dropped,
    }


def _some(items: list[str]) -> str:
    return ", ".join(items[:_LISTED]) + (f" and {len(items) - _LISTED} more" if len(items) > _LISTED else "")


def drawn(graph: Graph) -> str:
    titles = {name: f"[{n}] {page['name']}" for n, (name, page) in enumerate(graph["pages"].items(), 1)}
    lines = []
    for name, page in graph["pages"].items():
        lines.append(f"{titles[name]}  ({page['app']})")
        for edge in page["transitions"]:
            guard = " and ".join(f"{fact} is {' or '.join(values)}" for fact, values in edge["when"].items())
            marks = [f"when {guard}" if guard else "", "" if edge["resolved"] else "UNRESOLVED"]
            marks += [mark for mark in ("rebinds", "commits") if edge[mark]]
            notes = "".join(f"  {mark}" for mark in marks if mark)
            lines.append(f"  ├─ {edge['action']} ─▶ {titles[edge['to']]}{notes}  ({_some(edge['evidence'])})")
        lines.append(f"  └─ never tried: {_some(page['untried']) or 'nothing'}")
    return "\n".join([*lines, *(f"Dropped {name}, {reason}" for name, reason in graph["dropped"].items())])
