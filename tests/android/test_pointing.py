"""Taps by coordinates on the virtual phone. The scripted model finds its target in the picture that it is sent."""

import io
import json

import pytest
from PIL import Image

from skillkit.ui.element import Bounds, Element
from skillkit.ui.screen import Screen
from skillkit_runtime.agent.dialects.choosing import dialect_for
from skillkit_runtime.agent.guidance import Briefing
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.models.base import Usage
from skillkit_runtime.models.replies import Completion, ask_with_repair
from tests.agent.helpers import run
from tests.gui_models import SPEAKERS, Speaker
from tests.scripted import Answers

APP = "com.example.game"
PHONE = (1080, 2400)


class Game:
    """One small red button. `tree` says how much of that the dump tells, and `scale` resizes the screenshot."""

    name, platform, patience = "game", "android", 0

    def __init__(self, size=PHONE, rotation=0, tree="full", scale=1):
        self.size, self.rotation, self.tree, self.scale = size, rotation, tree, scale
        self.hits, self.clock, self.typed = 0, 0, ""

    @property
    def button(self):
        x, y = self.size[0] * 4 // 5, self.size[1] * 4 // 5
        return Bounds(x - 16, y - 16, x + 16, y + 16)

    def observe(self):
        width, height = self.size
        whole = Bounds(0, 0, width, height)
        controls = [
            Element("android.widget.Button", self.button, APP, text="Play", clickable=True),
            Element("android.widget.TextView", Bounds(300, 300, 400, 350), APP, text=f"0:{self.clock}"),
        ]
        bounds, children = {
            "full": (whole, controls),
            "no bar": (Bounds(0, 0, width, height - 130), controls),
            "dialog": (Bounds(width // 10, height // 10, width * 9 // 10, height * 9 // 10), controls),
            "web view": (whole, [Element("android.webkit.WebView", whole, APP, scrollable=True)]),
            "surface": (whole, [Element("android.view.SurfaceView", whole, APP, description="Game view")]),
            "empty": (None, []),
        }[self.tree]
        window = Element("android.widget.FrameLayout", bounds, APP, children=children)
        return Screen([window] if bounds else [], self.rotation)

    def act(self, action):
        self.hits += action.type == "tap" and self.button.holds(action.x, action.y)
        self.typed = action.text or self.typed
        return self.observe()

    def screenshot(self):
        image = Image.new("RGB", self.size, "white")
        image.paste("red", self.button)
        image.paste("blue", (0, 0, 40 * self.hits, 40))
        image.resize([round(side * self.scale) for side in self.size]).save(data := io.BytesIO(), "JPEG")
        return data.getvalue()

    def apps(self):
        return {"Game": APP}


class Json(Speaker):
    def say(self, do, **more):
        return json.dumps({"actions": [{"do": do, **more}]})

    def tap(self, point):
        return self.say("tap", xy=point)

    def swipe_up(self, start, end):
        return self.say("scroll", text="down")

    def type(self, text):
        return self.say("type", text=text)

    def done(self):
        return self.say("done")


JSON = Json("any", 1000)


class Player:
    """A Model whose turns are `tap`, `swipe`, or a text to type. Its critic always says yes."""

    def __init__(self, speaker, *turns, vision=True, meanwhile=lambda: None):
        self.speaker, self.turns, self.meanwhile = speaker, list(turns), meanwhile
        self.name, self.vision, self.said = speaker.name, vision, []

    def ask(self, messages, reply, choices=None):
        self.said.append(messages[-1])
        agreeable = json.dumps({"id": "play", "intent": "Play", "succeeded": True, "evidence": ["You won"]})
        text = self.turn(messages[-1].images) if messages[0].text.startswith("You operate") else agreeable
        return ask_with_repair(lambda _: Completion(text, Usage(calls=1), False), messages, reply)

    def turn(self, images):
        speaker, turn = self.speaker, self.turns.pop(0) if self.turns else None
        if turn not in ("tap", "swipe"):
            return speaker.type(turn) if turn else speaker.done()
        if not images:
            return speaker.tap([800, 800])
        image = Image.open(io.BytesIO(images[0]))
        red, green, _ = image.split()
        reddish = Image.composite(red, Image.new("L", image.size), green.point(lambda v: 255 * (v < 100)))
        left, top, right, bottom = reddish.point(lambda v: v > 180).getbbox()
        point = speaker.at(((left + right) / 2 / image.width, (top + bottom) / 2 / image.height), image.size)
        self.meanwhile()
        return speaker.tap(point) if turn == "tap" else speaker.swipe_up(point, [point[0], point[1] // 3])


@pytest.fixture
def play(serve, connect, skills, monkeypatch):
    monkeypatch.setattr(AndroidDevice, "patience", 0)

    def playing(game, model, **setup):
        game.phone = serve(game)
        briefing = Briefing(dialect=dialect_for(model.name, None))
        return run(connect(game.phone), skills, "Play", model, briefing=briefing, limits=Limits(1), **setup)

    return playing


@pytest.mark.parametrize("speaker", [JSON, SPEAKERS["ui-tars-1.5"]], ids=["shares", "pixels"])
@pytest.mark.parametrize(
    "form",
    [
        {"size": (2400, 1080), "rotation": 1},
        {"size": (2560, 1600)},
        {"size": (1536, 2048), "rotation": 3, "tree": "no bar"},
        {"scale": 0.5},
        {"size": (720, 1600), "scale": 1.5},
        {"tree": "dialog"},
        {"tree": "web view"},
        {"size": (2400, 1080), "rotation": 1, "tree": "empty"},
    ],
    ids=str,
)
def test_a_tap_lands_on_what_the_picture_shows(speaker, form, play):
    play(game := Game(**form), Player(speaker, "tap"))
    assert (game.hits, len(game.phone.actions)) == (1, 1)


@pytest.mark.parametrize("tree", ["full", "empty"])
def test_a_tap_chosen_before_the_phone_turned_is_not_sent(tree, play):
    game = Game(tree=tree)
    play(game, Player(JSON, "tap", "tap", meanwhile=lambda: vars(game).update(size=PHONE[::-1], rotation=1)))
    assert (game.hits, len(game.phone.actions)) == (1, 1)


def test_a_ticking_clock_does_not_stop_a_tap(play):
    game = Game()
    play(game, Player(JSON, "tap", meanwhile=lambda: vars(game).update(clock=1)))
    assert game.hits == 1


@pytest.mark.parametrize("tree", ["empty", "surface", "web view"])
def test_without_a_tree_a_person_classifies_the_tap_and_judges_the_result(tree, play):
    game, person = Game(tree=tree), Answers("harmless", "yes")
    model = Player(SPEAKERS["qwen3-vl"], *["tap"] * 5)
    result = play(game, model, person=person, yes=False)
    assert (result.status, game.hits, len(person.questions)) == ("succeeded", 5, 2), result.reason
    assert not any("nothing changed" in said.text or "try another way" in said.text for said in model.said)
    assert Image.open(io.BytesIO(model.said[-1].images[-1])).getpixel((95, 5))[0] < 100  # The fifth hit.


@pytest.mark.parametrize("tree", ["empty", "web view"])
def test_without_a_tree_nothing_proves_success_unattended(tree, play):
    assert play(Game(tree=tree), Player(JSON, "tap")).status == "stopped"


@pytest.mark.parametrize("speaker", [JSON, SPEAKERS["autoglm"]], ids=["json", "autoglm"])
@pytest.mark.parametrize("tree", ["empty", "web view"])
def test_without_a_tree_it_still_types_and_scrolls(speaker, tree, play):
    play(game := Game(tree=tree), Player(speaker, "tap", "hello there", "swipe"))
    last = game.phone.actions[-1]
    assert game.typed == "hello there"
    assert (last.type, last.direction) == ("scroll", "down") or (last.type == "swipe" and last.y2 < last.y)


def test_a_model_without_eyes_may_not_tap_blindly(play):
    game, model = Game(tree="web view"), Player(JSON, "tap", vision=False)
    assert play(game, model).status != "succeeded" and not game.phone.actions
    assert "Only a screenshot shows" in model.said[2].text
