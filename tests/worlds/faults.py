"""Faults to plant in an app model. Each takes an effect, and gives a wrong one or None."""

from skillkit_runtime.worlds.rebuilt.layout import OFF, ON, TICK
from skillkit_runtime.worlds.rebuilt.state import is_dialog


def effects(model):
    return [
        (o, effect) for transition in model.transitions for o in transition.outcomes for effect in o.effects
    ]


def skipped_dialog(model, effect, views):
    """The action does at once what the dialog's button would have done."""
    shown = model.layout(effect.view).screen
    onward = (
        e
        for _, e in effects(model)
        if e.source == effect.view and model.layout(e.view).screen.page != shown.page
    )
    if is_dialog(shown) and (later := next(onward, None)):
        return later.model_copy(
            update={"source": effect.source, "about": effect.about, "steps": effect.steps}
        )
    return None


def wrong_effect(model, effect, views):
    """A value that the action brought about is another, or a change to a list does not happen."""
    layout = model.layout(effect.view)
    if effect.rows in ("edited", "replaced"):
        return effect.model_copy(update={"rows": "kept"})
    place = next(iter([*effect.writes, *effect.copies]), None)
    if place is None:
        return None
    value = layout.cells[place]
    screen = layout.filled({place: (OFF if value == ON else ON) if place.endswith(TICK) else f"{value}1"})
    views[screen.state] = screen.to_xml().decode()
    copies = {other: template for other, template in effect.copies.items() if other != place}
    return effect.model_copy(update={"view": screen.state, "copies": copies})


def swapped_page(model, effect, views):
    """The action leads to the most similar other page."""
    shown = model.layout(effect.view).screen
    others = [view for view in model.views if model.layout(view).screen.page != shown.page]
    view = max(others, key=lambda view: len(model.layout(view).screen.frame & shown.frame), default=None)
    return view and effect.model_copy(update={"view": view, "copies": {}, "writes": []})


FAULTS = (skipped_dialog, wrong_effect, swapped_page)


def planted(model, fault):
    """A faulty copy of the model for each outcome that takes the fault, with the traces that pass through it."""
    for number, transition in enumerate(model.transitions):
        for outcome in transition.outcomes:
            views = dict(model.views)
            wrong = [fault(model, effect, views) for effect in outcome.effects]
            if all(wrong):
                outcomes = [
                    o.model_copy(update={"effects": wrong}) if o is outcome else o
                    for o in transition.outcomes
                ]
                transitions = list(model.transitions)
                transitions[number] = transition.model_copy(update={"outcomes": outcomes})
                evidence = {step.rpartition(":")[0] for effect in outcome.effects for step in effect.steps}
                yield model.model_copy(update={"transitions": transitions, "views": views}), evidence
