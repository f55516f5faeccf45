"""How each family of GUI models writes its actions, for scripted stand-ins. They prove plumbing, never ability."""

import base64
import io
import json
import math
from dataclasses import dataclass

from PIL import Image


def picture_in(body):
    (block,) = (block for block in body["messages"][1]["content"] if block["type"] == "image_url")
    return Image.open(io.BytesIO(base64.b64decode(block["image_url"]["url"].partition(",")[2])))


def preprocessed(size):
    """The size at which Qwen2.5-VL sees a picture, on a server with a tight limit."""
    patches = [round(side / 28) for side in size]
    if math.prod(patches) > 1280:
        patches = [int(side / 28 / math.sqrt(math.prod(size) / 28**2 / 1280)) for side in size]
    return [count * 28 for count in patches]


@dataclass(frozen=True)
class Speaker:
    """Positions are given as shares of the picture."""

    name: str
    scale: int | None

    def at(self, shares, size):
        frame = (self.scale, self.scale) if self.scale else preprocessed(size)
        return [round(share * side) for share, side in zip(shares, frame, strict=True)]


class Qwen(Speaker):
    def say(self, action, **arguments):
        call = json.dumps({"name": "mobile_use", "arguments": {"action": action, **arguments}})
        return f"Thought: Next.\nAction: Go on.\n<tool_call>\n{call}\n</tool_call>"

    def launch(self, app):
        return self.say("open", text=app)

    def tap(self, point):
        return self.say("click", coordinate=point)

    def swipe_up(self, start, end):
        return self.say("swipe", coordinate=start, coordinate2=end)

    def type(self, text):
        return self.say("type", text=text)

    def done(self):
        return self.say("terminate", status="success")


class Mai(Qwen):
    def say(self, action, **arguments):
        return "<thinking>Next.</think>\n" + super().say(action, **arguments).partition("on.\n")[2]

    def tap(self, point):
        return self.say("click", coordinate=[point[0] - 5, point[1] - 5, point[0] + 5, point[1] + 5])

    def swipe_up(self, start, end):
        return self.say("swipe", direction="up", coordinate=start)


class Tars(Speaker):
    def say(self, call):
        return f"Thought: Next.\nAction: {call}"

    def launch(self, app):
        return self.say(f"open_app(app_name='{app}')")

    def tap(self, point):
        return self.say("click(start_box='<|box_start|>({},{})<|box_end|>')".format(*point))

    def swipe_up(self, start, end):
        return self.say("scroll(start_box='({},{})', end_box='({},{})')".format(*start, *end))

    def type(self, text):
        return self.say(f"type(content='{text}')")

    def done(self):
        return self.say("finished(content='All done')")


class Tars15(Tars):
    def tap(self, point):
        return self.say("click(point='<point>{} {}</point>')".format(*point))

    def swipe_up(self, start, end):
        return self.say("scroll(point='<point>{} {}</point>', direction='down')".format(*start))


class Glm(Speaker):
    def say(self, call):
        return f"<think>Next.</think><answer>{call}</answer>"

    def launch(self, app):
        return self.say(f'do(action="Launch", app="{app}")')

    def tap(self, point):
        return self.say(f'do(action="Tap", element={point})')

    def swipe_up(self, start, end):
        return self.say(f'do(action="Swipe", start={start}, end={end})')

    def type(self, text):
        return self.say(f'do(action="Type", text="{text}")')

    def done(self):
        return self.say('finish(message="All done")')


SPEAKERS = {
    "qwen3-vl": Qwen("Qwen/Qwen3-VL-8B-Instruct", 999),
    "qwen2.5-vl": Qwen("Qwen/Qwen2.5-VL-7B-Instruct", None),
    "gui-owl-1.5": Qwen("mPLUG/GUI-Owl-1.5-8B-Instruct", 1000),
    "gui-owl": Qwen("mPLUG/GUI-Owl-7B", None),
    "mai-ui": Mai("Tongyi-MAI/MAI-UI-8B", 999),
    "ui-tars": Tars("ByteDance-Seed/UI-TARS-7B-DPO", 1000),
    "ui-tars-1.5": Tars15("ByteDance-Seed/UI-TARS-1.5-7B", None),
    "autoglm": Glm("autoglm-phone-9b", 1000),
}
