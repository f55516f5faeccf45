from skillkit_runtime.worlds.demo.hands import Hands


class User:
    """Plays the scripted gestures on a phone one call at a time, as in `user.tap("Send")`."""

    def __init__(self, phone):
        self.phone = phone

    def __getattr__(self, gesture):
        def play(*args, **options):
            acting = getattr(Hands(self.phone.observe()), gesture)(*args, **options)
            try:
                action = next(acting)
                while True:
                    action = acting.send(self.phone.act(action))
            except StopIteration as finished:
                return finished.value

        return play

    def open(self, app, *labels):
        self.launch(app)
        for label in labels:
            self.tap(label)

    def sees(self, text):
        return text in self.phone.observe().texts
