"""A model's proposals: names for pages, and conditions where the rules found none. The evidence has the last word."""

from collections.abc import Callable

from pydantic import BaseModel

from skillkit.ui.ownership import WORD
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.models.base import Message, Model, ModelError
from skillkit_runtime.worlds.rebuilt.kernel import CONTAINS, fact
from skillkit_runtime.worlds.rebuilt.layout import IN_ROW, Cells
from skillkit_runtime.worlds.rebuilt.model import AppModel, Page, Transition
from skillkit_runtime.worlds.rebuilt.reconcile import guards

MOST_CALLS = 10
_PAGES, _TEXTS, _EXAMPLES, _CHARACTERS = 40, 12, 3, 80


class Names(BaseModel):
    names: list[str]


class Condition(BaseModel):
    place: str
    contains: str


def _named(app: AppModel, model: Model) -> dict[str, Page]:
    """A name stays if the page itself shows one of its words."""
    views = {outcome.page: outcome.effects[0].view for t in app.transitions for outcome in t.outcomes}
    shown = {page: app.layout(view).screen.texts[:_TEXTS] for page, view in list(views.items())[:_PAGES]}
    prompt = render("page_names", pages=[[text[:_CHARACTERS] for text in texts] for texts in shown.values()])
    reply, _ = model.ask([Message("user", prompt)], Names)
    return app.pages | {
        page: app.pages[page].model_copy(update={"name": name[:40]})
        for (page, texts), name in zip(shown.items(), reply.names, strict=False)
        if set(WORD.findall(name.lower())) & set(WORD.findall(" ".join(texts).lower()))
    }


def _guarded(app: AppModel, transition: Transition, model: Model) -> Transition:
    """A condition stays if it parts the outcomes in every step, and is about something that a person enters."""

    def inputs(view: str) -> Cells:
        layout = app.layout(view)
        return {place: layout.cells[place] for place in layout.inputs if IN_ROW not in place}

    groups = [[inputs(effect.source) for effect in outcome.effects] for outcome in transition.outcomes]
    places = sorted(groups[0][0])[:_TEXTS]
    if len(groups) != 2 or not places:
        return transition
    examples = [
        [{p: cells.get(p, "")[:_CHARACTERS] for p in places} for cells in group[:_EXAMPLES]]
        for group in groups
    ]
    prompt = render("condition", action=str(transition)[:_CHARACTERS], outcomes=examples)
    reply, _ = model.ask([Message("user", prompt)], Condition, {"place": places})
    name = f"{reply.place}{CONTAINS}{reply.contains}"
    answers = [[fact(name, {}, cells) for cells in group] for group in groups]
    found = (
        None
        if None in answers[0] + answers[1]
        else guards([[{name: str(a)} for a in group] for group in answers])
    )
    if found is None:
        return transition
    outcomes = [
        o.model_copy(update={"when": when}) for o, when in zip(transition.outcomes, found, strict=True)
    ]
    return transition.model_copy(update={"outcomes": outcomes, "resolved": True})


def proposing(
    model: Model, tell: Callable[[str], None] = lambda line: None
) -> Callable[[AppModel], AppModel]:
    """For `build`. A model that fails leaves the world as the rules made it."""

    def refine(app: AppModel) -> AppModel:
        pages, transitions = app.pages, list(app.transitions)
        unresolved = [number for number, transition in enumerate(transitions) if not transition.resolved]
        try:
            pages = _named(app, model)
            for number in unresolved[: MOST_CALLS - 1]:
                transitions[number] = _guarded(app, transitions[number], model)
        except ModelError as error:
            tell(f"The model made no further proposals: {error}")
        return app.model_copy(update={"pages": pages, "transitions": transitions})

    return refine
