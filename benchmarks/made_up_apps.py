"""A second source adapter: the first, trained on in made-up list apps with scripted solutions.

Reinforcement needs a policy that sometimes succeeds, and the first has hardly met a button in a named row or a form
behind one. None of the words here is a label of the email client on which adaptation is judged.

Usage: python -m benchmarks.made_up_apps FOLDER
"""

import os
import sys
from pathlib import Path
from random import Random

from benchmarks.source_adapter import WORDS, keep, source_adapter
from skillkit.ui.action import Action
from skillkit_runtime.learning.experience.items import Place
from skillkit_runtime.learning.experience.records import read_pool
from skillkit_runtime.learning.experience.samples import Sampler
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.models.adapters import CARD
from skillkit_runtime.traces.trace import Episode, Step, Trace
from tests import screens as s

RECIPE = Recipe(epochs=1, rate=8e-4, batch=4)
EPISODES = 170
THINGS = ["song", "photo", "order", "recipe", "ticket", "review", "invoice", "video", "post", "booking"]
BUTTONS = [
    "pin",
    "like",
    "hide",
    "flag",
    "play",
    "print",
    "copy",
    "lock",
    "mute",
    "save",
    "remove",
    "download",
    "edit",
]
WITH_TEXT = ["answer", "comment", "annotate", "caption", "quote", "report"]
WITH_NAME = ["share", "assign", "transfer", "give", "lend", "move"]
ENDINGS = ["ok", "done", "submit", "confirm", "apply", "go"]


def name(rng):
    return "".join(
        rng.choice("bcdfghjklmnprstvz") + rng.choice("aeiou") for _ in range(rng.randint(2, 3))
    ).title()


def phrase(rng):
    return " ".join(rng.sample(WORDS, rng.randint(1, 3))).capitalize() + "."


def step(screen, target, text="", *, last=False):
    x, y = screen.reach(target)
    action = Action(type="type", x=x, y=y, text=text) if text else Action(type="tap", x=x, y=y)
    return Step(screen=screen, action=action, by="script", irreversible=last)


def episode(rng):
    thing, owners, buttons = (
        rng.choice(THINGS),
        [name(rng) for _ in range(rng.randint(2, 4))],
        rng.sample(BUTTONS, rng.randint(2, 3)),
    )
    owner = rng.choice(owners)
    rows = [
        s.column(s.text(one), s.text(phrase(rng)), *map(s.button, buttons), id="row", clickable=True)
        for one in owners
    ]
    top = [
        s.text(f"{thing.title()}s"),
        *map(s.button, rng.sample(["menu", "filter", "new"], rng.randint(0, 2))),
    ]
    listing = s.screen(*top, s.node("RecyclerView", *rows))
    which = rng.choice([f"the {thing} by {owner}", f"the {thing} from {owner}", f"{owner}'s {thing}"])
    lead = rng.choice(
        [f"Look for {which} and", f"Locate {which}, then", f"For {which},", f"Go to {which} and"]
    )
    if rng.random() < 0.6:
        button = rng.choice(buttons)
        wish = rng.choice(
            [
                f"{button} it",
                f"press its {button} button",
                f"use the {rng.choice(WORDS)} symbol to {button} it",
            ]
        )
        return f"{lead} {wish}.", [step(listing, s.named(listing, button, owners.index(owner)), last=True)]
    verbs = rng.sample([rng.choice(WITH_TEXT), rng.choice(WITH_NAME)], 2)
    verb, ending = rng.choice(verbs), rng.choice(ENDINGS)
    value = phrase(rng) if verb in WITH_TEXT else name(rng)
    wish = f'{verb} it with "{value}"' if verb in WITH_TEXT else f"{verb} this {thing} to {value}"
    back, content = s.button(rng.choice(["back", "up", "close"])), phrase(rng)
    page = s.screen(
        back, *map(s.button, buttons), s.text(owner), s.text(content), *(s.button(v.title()) for v in verbs)
    )
    wanted, place = (
        f"{verb}-{rng.choice(['input', 'box', 'words' if verb in WITH_TEXT else 'person'])}",
        rng.randrange(2),
    )
    others = [s.field(id=f"{verb}-note", text=content)] * rng.randrange(2)

    def form(text):
        fields = [s.text(f"{thing}:"), s.field(id=wanted, text=text), *others]
        return s.screen(back, *([s.button(ending), *fields] if place else [*fields, s.button(ending)]))

    empty, filled = form(""), form(value)
    return f"{lead} {wish}.", [
        step(listing, s.named(listing, owner)),
        step(page, s.named(page, verb.title())),
        step(empty, s.named(empty, wanted), value),
        step(filled, s.named(filled, ending), last=True),
    ]


def wider_source_adapter(folder):
    pool, adapter, rng = folder / "made-up-pool", folder / "wider-source", Random(0)
    if not pool.exists():
        (partial := folder / f"made-up-pool-{os.getpid()}").mkdir(parents=True)
        for _ in range(EPISODES):
            instruction, steps = episode(rng)
            for one, following in zip(steps, [*steps[1:], steps[-1]], strict=True):
                one.after = following.screen
            done = Episode(steps=steps, end=steps[-1].screen, succeeded=True)
            keep(Trace(instruction=instruction, episodes=[done]), partial, "made-up", [s.APP])
        partial.rename(pool)
    if not (adapter / CARD).exists():
        from skillkit_runtime.learning.training import train

        sampler = Sampler()
        samples = [
            sampler.step("procedures", Place(record, position))
            for record in read_pool([pool])
            for position, deed in enumerate(record.deeds)
            if deed.words != "done" or rng.random() < 0.3
        ]
        train(source_adapter(folder), samples, adapter, RECIPE, lambda line: print(line, flush=True))
    return f"local:{adapter}"


if __name__ == "__main__":
    os.environ["SKILLKIT_HOME"] = str(Path(sys.argv[1]).resolve() / "home")
    print(wider_source_adapter(Path(sys.argv[1]).resolve()))
