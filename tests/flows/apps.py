"""A tiny app for one test: pages made by hand, and what each tap does."""

from skillkit.ui.action import Action
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.traces.trace import Episode, Step, Trace
from tests.screens import APP, field, named, screen


class App:
    """A subclass has `view()`, which gives the page's nodes, and `tap(label)`. Keywords replace its attributes."""

    name, platform, patience = "fake", "android", 0

    def __init__(self, **attributes):
        self.page, self.entries, self.taps, self.effects = "home", {}, [], []
        vars(self).update(attributes)

    def field(self, hint):
        return field(hint, id=hint.lower(), text=self.entries.get(hint, ""))

    def observe(self):
        return screen(*self.view())

    def act(self, action):
        target = self.observe().at(action.x, action.y)
        if action.type == "type":
            self.entries[target.hint] = action.text
        elif action.type == "tap":
            self.taps.append(target.label)
            self.tap(target.label)
        elif action.type == "scroll":
            self.scroll(action.direction)
        return self.observe()

    def scroll(self, direction):
        """Most pages are short."""

    def apps(self):
        return {"App": APP}

    def shown(self, instruction, *moves):
        """A move is a label to tap, or a field and its text."""
        steps = []
        for move in moves:
            label, *typed = move if isinstance(move, tuple) else (move,)
            before = self.observe()
            x, y = before.reach(named(before, label))
            action = Action(type="type", x=x, y=y, text=typed[0]) if typed else Action(type="tap", x=x, y=y)
            steps.append(Step(screen=before, action=action, after=self.act(action)))
        return Trace(instruction=instruction, episodes=[Episode(steps=steps, end=self.observe())])


def learn(library, *traces, person=None):
    return teach(library, traces, person or Nobody()).skill
