"""The faults. Each strikes at a moment drawn from those that the same task has when nothing goes wrong."""

import json
import os
import resource
import signal
import sys
import time
from collections import Counter
from dataclasses import replace

from skillkit.ui.screen import Screen
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.model_server import Raw, completion, prompt_text

SILENCE = 1.0
"""Seconds after which a run gives up on a stalled phone or model."""

PHONE_FAULTS = (
    "cut connection",
    "stalled connection",
    "error after the effect",
    "lost tap",
    "half-drawn trees",
)
PROCESS_FAULTS = ("full disk", "kill")
MODEL_FAULTS = ("model 429", "model 500", "model reply truncated")

_WRITES = ("os.rename", "os.remove", "subprocess.Popen")


class Trouble:
    """One episode's fault. `usual` counts the calls, actions, requests and writes of a run with none."""

    def __init__(self, kind, rng, usual):
        self.kind, self._rng, self._usual = kind, rng, usual
        self.seen, self.struck, self.over = Counter(), False, False
        self.victim = None
        """The id of the run's process."""
        self._at_effect = rng.random() < 0.4
        self._moments = {name: rng.randrange(count) for name, count in sorted(usual.items()) if count}
        self._lasts = rng.choice((1, 1, 2, 3, 1000))
        self._limit = rng.choice((0, 0, 200, 1000))
        self._until = self._edge = 0

    def arm(self, phone):
        demo, choose = phone.device, self._rng.choice
        at_effect = self._at_effect and self._usual["effects"]

        def on_call(_):
            return self._due("calls")

        def on_action(_):
            return self._strike() if at_effect and demo.effects else self._due("actions", not at_effect)

        def on_tap(method):
            return method == "click" and self._due("taps")

        def drop():
            demo.drops_next = True

        if self.kind == "cut connection":
            phone.before(on_call, choose(("cut", "truncate", "unplug")))
        elif self.kind == "stalled connection":
            phone.after(on_action, "stall") if at_effect else phone.before(on_call, "stall")
        elif self.kind == "error after the effect":
            phone.after(on_action, choose(("cut", "truncate", "500", "unplug")))
        elif self.kind == "lost tap":
            phone.before(on_tap, drop)
            phone.redraw = self._half_drawn if self._rng.random() < 0.5 else phone.redraw
        elif self.kind == "half-drawn trees":
            phone.redraw = self._half_drawn
        elif self.kind == "kill" and at_effect:
            phone.after(on_action, lambda: os.kill(self.victim, signal.SIGKILL))
        elif self.kind is None:
            phone.before(lambda method: on_call(method) or on_tap(method), "cut")
            phone.after(on_action, "cut")

    def in_process(self, tell):
        """Call it in the run's process. Between any two writes it may die, or its disk fill up."""
        counts = self.kind is None or self.kind == "full disk"
        counts |= self.kind == "kill" and not (self._at_effect and self._usual["effects"])

        def audit(event, _):
            if event in _WRITES and self._due("writes"):
                tell("struck")
                if self.kind == "kill":
                    os.kill(os.getpid(), signal.SIGKILL)
                # From now on the kernel refuses to let a file grow, for git too.
                signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGXFSZ])
                resource.setrlimit(resource.RLIMIT_FSIZE, (self._limit, self._limit))

        if counts and not self.over:
            sys.addaudithook(audit)

    def reply(self, script, body):
        """What the model's server answers."""
        prompt = prompt_text(body).partition("\nThat reply cannot be used")[0]
        if self.kind in (None, *MODEL_FAULTS):
            self._due("requests")
        if self.kind not in MODEL_FAULTS or self.over or not (self.struck and self._lasts):
            return script.reply(prompt)
        self._lasts -= 1
        if self.kind == "model reply truncated":
            text = json.dumps(script.reply(prompt))
            return completion(text[: self._rng.randrange(len(text))], self._rng.choice(("length", "stop")))
        status = 429 if self.kind == "model 429" else 500
        return Raw(status, {"error": {"message": "Try later."}}, (("Retry-After", "0"),))

    def _due(self, name, wanted=True):
        self.seen[name] += 1
        return wanted and self.seen[name] - 1 == self._moments.get(name) and self._strike()

    def _strike(self):
        self.struck |= not self.over
        return not self.over

    def _half_drawn(self, screen):
        """One dump in four lacks the lower part of the app, sometimes several dumps running."""
        if time.monotonic() > self._until:
            if self.over or self._rng.random() > 0.25:
                return screen
            self._edge = self._rng.randrange(screen.height)
            self._until = time.monotonic() + self._rng.choice((0, 0, 0.05))
        self.struck |= self.kind == "half-drawn trees"

        def drawn(element):
            kept = (child for child in element.children if child.bounds.top < self._edge)
            return replace(element, children=[drawn(child) for child in kept])

        return Screen([drawn(window) for window in screen.windows], screen.rotation)


class Phone(VirtualPhone):
    def redraw(self, screen):
        return screen

    def look(self):
        return self.redraw(super().look())
