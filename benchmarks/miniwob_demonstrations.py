"""Scripted demonstrations of MiniWoB++ tasks. They see only the Screen and the task's values.

Run this file to check them: python -m benchmarks.miniwob_demonstrations [SEEDS] [TASK...]
"""

import sys
import time

from skillkit.ui.action import Action
from skillkit_runtime.devices.browser.miniwob import MiniWoB
from skillkit_runtime.traces.trace import Episode, Step, Trace

QUIET = 0.12


def matching(text=None, **facts):
    return lambda e: (
        (text is None or text in e.own_texts) and all(getattr(e, k) == v for k, v in facts.items())
    )


def control(text=None, **facts):
    """The tappable element that reads `text`."""
    return lambda e: e.tappable and (text is None or text in e.texts) and matching(**facts)(e)


def within(test, holder):
    return lambda e: test(e) and any(map(holder, e.ancestors()))


def row(name, text):
    return lambda e: e.id == name and any(map(matching(text), e.walk()))


class Hand:
    """Does what a person does, and keeps the steps."""

    def __init__(self, device):
        self.device, self.steps = device, []
        self.screen = self.settled(device.observe(), QUIET)

    def settled(self, screen, quiet):
        since = time.monotonic()
        while time.monotonic() - since < quiet:
            time.sleep(0.02)
            screen, before = self.device.observe(), screen
            if screen.state != before.state:
                since = time.monotonic()
        return screen

    def do(self, final=False, quiet=QUIET, **fields):
        action, before = Action(**fields), self.screen
        self.screen = self.settled(self.device.act(action), quiet)
        self.steps.append(
            Step(screen=before, action=action, after=self.screen, by="script", irreversible=final)
        )

    def all(self, test):
        return [e for e in self.screen.elements if test(e) and self.screen.reach(e)]

    def scroll(self, direction):
        """Whether anything moved."""
        areas = [e for e in self.screen.elements if e.scrollable and e.role != "field"]
        if areas:
            x, y = areas[-1].bounds.centre
            self.do(type="scroll", x=x, y=y, direction=direction)
        return bool(areas) and not self.steps[-1].changed_nothing

    def find(self, test):
        for direction in ("down", "up"):
            while not self.all(test) and self.scroll(direction):
                pass
        if not self.all(test):
            raise LookupError(f"The demonstration found no target on this screen:\n{self.screen.describe()}")
        return self.all(test)[0]

    def on(self, target, **fields):
        element = self.find(target) if callable(target) else target
        x, y = self.screen.reach(element)
        self.do(x=x, y=y, **fields)

    def tap(self, target, final=False):
        self.on(target, type="tap", final=final)

    def type(self, target, text, quiet=QUIET):
        self.on(target, type="type", text=text, quiet=quiet)

    def fill(self, **texts):
        for name, text in texts.items():
            self.type(matching(id=name.replace("_", "-")), text)
        return self

    def submit(self, text="Submit"):
        self.tap(control(text), final=True)


def login_user_popup(hand, v):
    for name in ("username", "password"):
        hand.tap(matching(id=name))
        if hand.all(control("Cancel")):
            hand.tap(control("Cancel"))
        hand.fill(**{name: v[name]})
    hand.submit("OK")


def tick(hand, v):
    for text in (value for name, value in v.items() if name.startswith("target")):
        hand.tap(control(text))
    hand.submit()


def choose_list(hand, v):
    hand.type(matching(role="select"), v["target"])
    hand.submit()


def click_scroll_list(hand, v):
    # A country's name may hold the comma that also separates two names.
    wanted = f", {v['target']}, "
    while wanted != ", ":
        option = hand.find(lambda e, rest=wanted: e.checkable and rest.startswith(f", {e.text}, "))
        wanted = wanted.removeprefix(f", {option.text}")
        hand.tap(option)
    hand.submit()


def email(hand, v):
    thread = row("email-thread", v["by"])
    if v["task"] in ("delete", "star"):
        return hand.tap(within(control(v["task"]), thread), final=True)
    hand.tap(thread)
    hand.tap(control(v["task"].title()))
    if v["task"] == "reply":
        hand.fill(reply_text=v["message"])
    else:
        hand.fill(forward_sender=v["to"])
    return hand.tap(control("send"), final=True)


def social_media(hand, v):
    post = row("media", v["user"])
    if v["button"] in ("Reply", "Retweet", "Like"):
        return hand.tap(within(control(v["button"].lower()), post), final=True)
    hand.tap(within(control("more"), post))
    return hand.tap(lambda e: e.tappable and e.label.startswith(v["button"]), final=True)


def movie_search(hand, v):
    def words(field):
        holder = next(above for above in field.ancestors() if any(part.text for part in above.walk()))
        return " ".join(part.text for part in holder.walk() if part.role != "field").lower()

    for name, labels in (("genre", ["genre"]), ("director", ["director"]), ("year", ["year", "date"])):
        field = hand.find(lambda e, labels=labels: e.role == "field" and any(x in words(e) for x in labels))
        hand.type(field, v[name])
    hand.tap(lambda e: e.tappable and e.role != "field", final=True)


def link_behind(title):
    def script(hand, v):
        link = control(v["target"])
        for number in (1, 2, 3):
            section = control(f"{title} #{number}")
            if not hand.all(link) and not hand.find(section).selected:
                hand.tap(section)
        hand.tap(link, final=True)

    return script


def click_collapsible(hand, v):
    hand.tap(lambda e: e.tappable and e.label.startswith("Section"))
    hand.submit()


def book_flight(hand, v):
    for end in ("from", "to"):
        hand.type(control(f"{end.title()}:"), v[end], quiet=0.6)
        hand.tap(lambda e, end=end: e.tappable and e.role != "field" and v[end] in e.label)
    month, day, _ = map(int, v["date"].split("/"))
    hand.tap(matching(id="datepicker"))
    while (shown := time.strptime(hand.find(matching(id="ui-datepicker-month")).text, "%B").tm_mon) != month:
        hand.tap(control("Prev" if shown > month else "Next"))
    hand.tap(control(str(day)))
    hand.tap(control("Search"))
    costs, wanted = {}, "flight-price" if v["criterion"] == "cheapest" else "time-duration"
    while True:
        for flight in (e for e in hand.screen.elements if e.id == "flight"):
            parts = {part.id: part.text for part in flight.walk()}
            if "flight-price" in parts and wanted in parts:
                digits = "".join(c if c.isdigit() else " " for c in parts[wanted])
                costs[parts["flight-price"]] = [int(number) for number in digits.split()]
        if not hand.scroll("down"):
            break
    hand.tap(control(min(costs, key=costs.get)), final=True)


def read_table(hand, v):
    hand.fill(tt=hand.find(matching(v["target"])).parent.children[1].text).submit()


def search_engine(hand, v):
    hand.fill(search_text=v["query"]).tap(control("Search"))
    page, place = divmod(int(v["rank"]) - 1, 3)
    if page:
        hand.tap(control(str(page + 1)))
    hand.tap(hand.all(control(id="search-title"))[place], final=True)


def use_autocomplete(hand, v):
    hand.type(matching(role="field"), v["start"], quiet=0.6)
    hand.tap(lambda e: e.tappable and e.label.startswith(v["start"]) and e.label.endswith(v.get("end", "")))
    hand.submit()


def navigate_tree(hand, v):
    while not hand.all(control(v["target"])):
        hand.tap(lambda e: e.tappable and "expandable-hitarea" in e.id)
    hand.tap(control(v["target"]), final=True)


def phone_book(hand, v):
    while not hand.all(matching(v["name"])):
        hand.tap(control(">"))
    hand.tap(control(id=v["target"].split()[0]), final=True)


def find_greatest(hand, v):
    numbers, card = [], control(id="card")
    for place in range(len(hand.all(card))):
        hand.tap(hand.all(card)[place])
        numbers.append(int(hand.all(card)[place].label))
    if max(numbers) != numbers[-1]:
        hand.tap(hand.all(card)[numbers.index(max(numbers))])
    hand.submit()


def simple_arithmetic(hand, v):
    left, sign, right, _ = hand.find(matching(id="math-problem")).text.split()
    left, right = int(left), int(right)
    hand.fill(math_answer=str({"+": left + right, "-": left - right, "x": left * right}[sign])).submit()


def enter_target(hand, v):
    hand.fill(tt=v["target"]).submit()


def click_target(hand, v):
    hand.submit("Close" if v.get("target", "x") == "x" else v["target"])


MAIN = {
    "login-user": lambda hand, v: hand.fill(**v).submit("Login"),
    "login-user-popup": login_user_popup,
    "enter-password": lambda hand, v: hand.fill(password=v["target"], verify=v["target"]).submit(),
    "enter-text-dynamic": enter_target,
    "enter-date": enter_target,
    "choose-list": choose_list,
    "click-option": tick,
    "click-checkboxes": tick,
    "click-scroll-list": click_scroll_list,
    "email-inbox-forward": email,
    "email-inbox-reply": email,
    "email-inbox-delete": email,
    "social-media": social_media,
    "multi-orderings": movie_search,
    "click-collapsible-2": link_behind("Section"),
    "book-flight": book_flight,
}
HELD_OUT = {
    "click-button": click_target,
    "click-link": click_target,
    "click-dialog": click_target,
    "click-dialog-2": click_target,
    "click-tab": lambda hand, v: hand.submit(f"Tab #{v['target']}"),
    "click-tab-2": link_behind("Tab"),
    "click-collapsible": click_collapsible,
    "click-checkboxes-large": tick,
    "click-checkboxes-transfer": tick,
    "enter-text": enter_target,
    "enter-text-2": lambda hand, v: hand.fill(tt=getattr(v["text"], v["case"])()).submit(),
    "enter-time": lambda hand, v: hand.fill(tt=f"{v['target'][:-2]} {v['target'][-2:]}").submit(),
    "copy-paste": lambda hand, v: hand.fill(answer_input=hand.find(matching(id="to-copy")).text).submit(),
    "read-table": read_table,
    "multi-layouts": movie_search,
    "search-engine": search_engine,
    "use-autocomplete": use_autocomplete,
    "navigate-tree": navigate_tree,
    "email-inbox-important": email,
    "phone-book": phone_book,
    "find-greatest": find_greatest,
    "simple-arithmetic": simple_arithmetic,
}
SCRIPTS = MAIN | HELD_OUT | {"email-inbox-noscroll": email}


def demonstrate(env, task_name, seed):
    task = env.reset(task_name, seed)
    hand = Hand(env)
    SCRIPTS[task_name](hand, task.values)
    episode = Episode(steps=hand.steps, end=hand.screen, succeeded=env.judge(None).succeeded)
    return Trace(instruction=task.instruction, device=env.name, platform="web", episodes=[episode])


def main(seeds=3, *tasks):
    env = MiniWoB()
    print("| Task | Scripted demonstrations that succeed |\n|---|---|")
    for task in tasks or SCRIPTS:
        wins = sum(demonstrate(env, task, seed).episodes[0].succeeded for seed in range(int(seeds)))
        print(f"| {task} | {wins}/{seeds} |", flush=True)
    env.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
