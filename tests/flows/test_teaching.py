"""What a demonstration may be turned into, and what it must not."""

import json
import threading

import pytest

from skillkit.errors import UsageError
from skillkit.skill.flow import flattened
from skillkit.ui.action import Action
from skillkit_runtime.agent.flows.compiler import Demonstration, compile_flow
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.teaching import teach
from skillkit_runtime.interfaces import demonstrations as sources
from skillkit_runtime.traces.store import load_trace
from skillkit_runtime.traces.trace import Episode, Step
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.demo.solutions import demonstrate
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.agent.helpers import demonstrations, everything_in_git, run, taught
from tests.command import skillkit_json
from tests.screens import button, column, field, named, node, rows, screen, text
from tests.scripted import Answers

DONE = screen(text("All done"))


def shown(instruction, *moves, end=DONE, by="person"):
    """Each move is a screen, the label to act on, and perhaps the text to type."""
    steps = []
    for before, label, *typed in moves:
        x, y = before.reach(named(before, label))
        action = Action(type="type", x=x, y=y, text=typed[0]) if typed else Action(type="tap", x=x, y=y)
        steps.append(Step(screen=before, action=action, by=by))
    return Demonstration(instruction, {}, Episode(steps=steps, end=end))


def steps(*demonstrated, approve=False):
    return [str(step) for step in compile_flow(demonstrated, lambda question: approve).flow.steps[1:]]


def verbs(*demonstrated, **options):
    return [step.split()[0] for step in steps(*demonstrated, **options)]


PEOPLE = screen(rows(["Kevin Lee", "Recruiter"], ["Maria Ito", "Nurse"], ["Ann Roe", "Pilot"]))
SHOP = screen(rows(["Lamp", "$9"], ["Chair", "$30"], action="Buy"))
FORM = screen(field("Note", id="note"), button("Save"))


def test_a_first_name_picks_its_row_and_the_surname_is_not_kept():
    compiled = compile_flow([shown("Open Kevin", (PEOPLE, "Kevin Lee"))])
    [[locator]] = [
        found for name, found in compiled.locators.locators.items() if name == compiled.flow.steps[1].target
    ]
    assert locator.label == "{name} {*}"
    assert locator.find(PEOPLE, {"name": "Maria"}).label == "Maria Ito"


@pytest.mark.parametrize(
    "demonstration",
    [
        shown("Buy the cheapest thing", (SHOP, "Buy")),
        shown(
            "Open my recruiter's page",
            (screen(rows(["Kevin Lee", "555"], ["Maria Ito", "556"])), "Kevin Lee"),
        ),
        shown(
            "Say which shape it is",
            (screen(column(button("Circle"), button("Square"), button("Triangle"))), "Circle"),
        ),
    ],
)
def test_a_choice_that_nothing_explains_stays_a_model_step(demonstration):
    assert verbs(demonstration) == ["model"]


def test_a_date_is_not_frozen_even_when_two_demonstrations_agree():
    demonstration = shown("Note the due date", (FORM, "note", "2027-01-03"), (FORM, "Save"))
    assert verbs(demonstration, demonstration) == ["model", "tap"]


def test_wording_is_fixed_by_a_second_demonstration_or_a_yes_and_never_by_a_model():
    moves = (FORM, "note", "Many thanks"), (FORM, "Save")
    once = shown("Thank them", *moves)
    assert verbs(once) == ["model", "tap"]
    assert steps(once, once)[0] == steps(once, approve=True)[0] == 'type note "Many thanks"'
    assert verbs(shown("Thank them", *moves, by="model"), approve=True) == ["model", "tap"]


def test_a_value_that_was_transformed_is_no_argument():
    assert verbs(shown('Note "abc" in capitals', (FORM, "note", "ABC"), (FORM, "Save"))) == ["model", "tap"]


def test_demonstrations_that_chose_differently_leave_the_choice_to_a_model():
    question = screen(button("Accept", id="yes"), button("Decline", id="no"))
    assert verbs(shown("Answer it", (question, "Accept")), shown("Answer it", (question, "Decline"))) == [
        "model"
    ]


def test_a_step_that_only_one_demonstration_could_take_is_optional():
    welcome = screen(text("Welcome"), button("Start"))
    long, short = shown("Store it", (welcome, "Start"), (FORM, "Save")), shown("Store it", (FORM, "Save"))
    assert steps(long, short) == steps(short, long) == ["tap start (optional)", "tap save"]


def test_a_form_filled_in_another_order_is_the_same_flow():
    form = screen(field("City", id="city"), field("Street", id="street"), button("Save"))
    one = shown("Set Elm, Oslo", (form, "city", "Oslo"), (form, "street", "Elm"), (form, "Save"))
    other = shown("Set Oak, Rome", (form, "street", "Oak"), (form, "city", "Rome"), (form, "Save"))
    assert steps(one, other) == ['type city "{city}"', 'type street "{street}"', "tap save"]


def test_detours_and_corrections_are_dropped():
    home, other = screen(button("Help"), button("Notes")), screen(button("Navigate up"), text("About"))
    moves = (
        (home, "Help"),
        (other, "Navigate up"),
        (home, "Notes"),
        (FORM, "note"),
        (FORM, "note", "mlik"),
        (FORM, "note", "milk"),
        (FORM, "Save"),
    )
    assert steps(shown('Note "milk"', *moves)) == ["tap notes", 'type note "{note}"', "tap save"]


def test_going_back_after_adding_something_is_no_detour():
    page, cart = screen(button("Add to list"), button("Finish")), screen(button("Navigate up"), text("List"))
    assert (
        verbs(shown("List it", (page, "Add to list"), (cart, "Navigate up"), (page, "Finish"))) == ["tap"] * 3
    )


def test_a_list_becomes_a_repeat_of_any_length(demo, skills):
    trace = demonstrations("add-to-cart", 1)[0]
    trace.args = {}
    skill = teach(skills, [trace], Nobody()).skill
    assert [step.do for step in flattened(skill.flow.steps)] == ["launch", "repeat", "type", "tap", "expect"]
    wanted = [product for product in demo.state.catalogue if product not in demo.state.cart][:1]
    assert run(demo, skills, f'Add "{wanted[0].name}" to the cart').status == "succeeded"
    assert demo.changes() == [f"Added to cart: {wanted[0]}"]


def test_a_pop_up_in_a_demonstration_becomes_a_rule(skills):
    phone = DemoPhone(Drift(2, popups=True))
    trace = demonstrate(phone, "interview-email", phone.reset("interview-email", 0))
    flow = teach(skills, [trace], Answers("yes", "yes")).skill.flow
    assert len(flow.interruptions) == sum(bool(step.screen.dialog) for step in trace.steps) > 0
    assert len(flow.steps) == 9


def test_no_content_of_the_phone_is_in_what_any_task_teaches(skills):
    phone, private = DemoPhone(), set()
    for task in phone.tasks():
        taught(skills, task, 1)
        phone.reset(task, 0)
        state = phone.state
        private |= {
            *state.candidates,
            *state.candidates.values(),
            *(contact.name for contact in state.contacts),
        }
        private |= {email.subject for email in state.inbox} | {product.name for product in state.catalogue}
    stored = everything_in_git(skills)
    assert [words for words in private if words in stored] == []


def recording(folder, trace):
    folder.mkdir()
    episode = trace.episodes[0]
    entries = []
    for number, (shown, action) in enumerate(
        [*((s.screen, s.action) for s in episode.steps), (episode.end, None)]
    ):
        (folder / f"{number}.xml").write_bytes(shown.to_xml())
        entries.append({"screen": f"{number}.xml", **({"action": action.model_dump()} if action else {})})
    (folder / "recording.json").write_text(json.dumps({"instruction": trace.instruction, "steps": entries}))
    return folder


def test_teach_from_recordings_then_run_with_other_values(skills, tmp_path):
    folders = [
        recording(tmp_path / str(n), trace) for n, trace in enumerate(demonstrations("interview-email"))
    ]
    result = skillkit_json("teach", "--from", folders[0], "--from", folders[1], "--library", skills.root)
    assert (result["replays"], len(result["commits"])) == (True, 1)
    ran = skillkit_json(
        "run",
        "Send an interview email to Zoe",
        "--device",
        "demo",
        "--no-starters",
        "--yes",
        "--library",
        skills.root,
    )
    assert (ran["skill"], ran["model_calls"]) == (result["skill"], 0)
    assert "Dear Zoe" in ran["changes"][0]


def test_a_person_teaches_by_touch_and_says_which_steps_are_irreversible(demo, skills, monkeypatch):
    with VirtualPhone(demo) as phone:
        for name, value in phone.environment.items():
            monkeypatch.setenv(name, value)
        seen = threading.Semaphore(0)

        def by_hand():
            for label in ("Settings", "Display", "Dark theme"):
                now = demo.observe()
                x, y = now.reach(named(now, label))
                phone.touch(Action(type="tap", x=x, y=y))
                assert seen.acquire(timeout=10)
            return ""

        person = Answers(by_hand, "", "1")
        traces = sources.live(None, "Turn on the dark theme", {}, person, lambda line: seen.release())
    skill = teach(skills, traces, person).skill
    assert "Which other steps cannot be undone?" in person.questions[2]
    assert [str(step) for step in skill.flow.steps[1:2]] == ["tap display (irreversible)"]
    fresh = DemoPhone()
    assert (run(fresh, skills, "Turn on the dark theme").status, fresh.changes()) == (
        "succeeded",
        demo.changes(),
    )


def test_a_tap_whose_effect_the_tree_does_not_show_is_kept():
    camera = screen(button("Flip"), button("Shutter"))
    assert steps(shown("Take a selfie", (camera, "Flip"), (camera, "Shutter"), end=camera)) == [
        "tap flip",
        "tap shutter",
    ]


def test_a_name_that_is_also_a_word_is_still_an_argument():
    people = screen(rows(["Jack"], ["Rose"], ["Mark"]))
    assert steps(shown("Open Jack", (people, "Jack"))) == ["tap name (scrolling down)"]


def test_an_option_that_the_instruction_names_is_an_argument():
    def sizes(checked):
        return screen(
            *(
                node("RadioButton", text=size, checkable=True, clickable=True, checked=size == checked)
                for size in ("Small", "Large")
            )
        )

    assert steps(shown("Make it large", (sizes("Small"), "Large"), end=sizes("Large"))) == [
        'set choice "on" (scrolling down)'
    ]


def test_a_run_that_stopped_is_no_demonstration(demo, skills):
    stopped = run(demo, skills, "Set an alarm for 25:99", starters=True)
    with pytest.raises(UsageError, match="must have succeeded"):
        teach(skills, [load_trace(stopped.trace)], Nobody())
