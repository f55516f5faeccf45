from pathlib import Path

import pytest

from skillkit.storage import home
from skillkit_runtime.agent.safety.barred import set_barred
from skillkit_runtime.interfaces.api import Agent
from skillkit_runtime.learning.briefing import ExperienceNotes
from skillkit_runtime.learning.experience.items import Item, Place, Source, extract
from skillkit_runtime.learning.experience.measures import Properties, measure
from skillkit_runtime.learning.experience.notes import Notes
from skillkit_runtime.learning.experience.records import Deed, Record, read_pool
from skillkit_runtime.learning.experience.routing import Experience
from skillkit_runtime.learning.experience.rule import Rule
from skillkit_runtime.learning.experience.wording import signature
from skillkit_runtime.models.adapters import Card
from tests import screens as s
from tests.command import skillkit, skillkit_json
from tests.learning.pools import Follower, saved
from tests.model_server import ModelServer, prompt_text


def notes_of(component, items):
    return {item.note(source) for item in items if item.component == component for source in item.sources}


def record(template, state=(), words="tap", app="app"):
    deed = Deed(app=app, page="page", state=frozenset(state), trail=0, words=words, facts=frozenset())
    about = frozenset([template])
    fields = {"trace": Path(), "episode": 0, "instance": None, "model": None, "succeeded": True}
    return Record(template=template, about=about, deeds=[deed], **fields)


def item_of(*occurrences, component="procedures", key=("", "", "go")):
    return Item(component, "app", key, [Source(Place(one, 0), payload) for one, payload in occurrences])


def test_the_four_components_come_from_a_success_and_a_failure():
    saved("add-contact", 1), saved("add-contact", 2, without=3)
    items = extract(read_pool())
    assert {item.key[1] for item in items if item.component == "locators"} == {
        '"Create contact"', '"Name"', '"Phone"', '"Save"',
    }  # fmt: skip
    assert 'After type into "Phone", next: tap "Save".' in notes_of("procedures", items)
    assert 'After type into "Name", next: tap "Save".' not in notes_of("procedures", items)
    assert notes_of("facts", items) == {'Before tap "Save": "Phone" is filled in.'}
    assert notes_of("lessons", items) == {'Here, not tap "Save", but type into "Phone".'}


@pytest.mark.parametrize("told_the_values", [True, False])
def test_no_note_holds_a_value_of_any_task(demo, told_the_values):
    private = set()
    for task in demo.tasks():
        trace = saved(task, 4)
        private |= {step.action.text for step in trace.steps if len(step.action.text) > 4}
        private |= {
            v for name, v in trace.args.items() if isinstance(v, str) and name not in ("setting", "state")
        }
        private |= {text for step in trace.steps if step.target for text in step.target.texts if "@" in text}
    if not told_the_values:
        for file in home("traces").glob("*/trace.json"):
            before, _, rest = file.read_text().partition('"args": {')
            file.write_text(before + '"args": {}' + rest.partition("}")[2])
    items = extract(read_pool())
    notes = "\n".join(item.note(source) for item in items for source in item.sources)
    assert "tap the item that the task names" in notes and len(private) > 25
    assert [value for value in private if len(value) > 3 and value in notes] == []


def test_recurrence_as_worked_out_on_paper():
    """Of tasks a, a, b, b, c the key is in one a and in c: 1 of a's 3 others, and 1 of c's 4."""
    pool = [record(template) for template in "aabbc"] + [record("d", app="another")]
    item = item_of((pool[0], ""), (pool[0], ""), (pool[4], ""))
    assert measure([item], pool)[item].recurrence == pytest.approx((1 / 3 + 1 / 4) / 2)
    assert measure([item := item_of((pool[0], ""))], pool[:2])[item] == Properties(None, None)


def test_conditionality_as_worked_out_on_paper():
    """`near` shares 6 of 10 nodes with `here`, and `far` too few. 3 of 6 exact pairs agree, and 1 of 4 relaxed."""
    here, near, far = (record("a", nodes) for nodes in (range(8), range(2, 10), range(7, 15)))
    item = item_of((here, "x"), (here, "x"), (here, "x"), (here, "y"), (near, "y"), (far, "y"))
    assert measure([item], [here])[item].conditionality == pytest.approx(1 - (1 / 4) / (3 / 6))
    places = [(here, (0.1, 0.1)), (here, (0.1, 0.104)), (near, (0.1, 0.108))]
    item = item_of(*places, component="locators")
    assert measure([item], [here])[item].conditionality == pytest.approx(1 - (1 / 2) / 1)


def test_routes_by_component_by_item_and_reversed():
    pool = Experience([], Rule())
    kinds = ["locators"] * 5 + ["procedures"] * 5 + ["lessons"]
    pool.items = [item_of(component=kind, key=(str(n),)) for n, kind in enumerate(kinds)]
    values = [(0.5, 0.1)] * 4 + [(0.05, 0.1)] + [(0.05, 0.66)] * 5 + [(0.9, None)]
    pool.properties = {item: Properties(*value) for item, value in zip(pool.items, values, strict=True)}
    assert pool.components["locators"].score == pytest.approx(11.29 * 0.41 - 5.73 * 0.1 - 1.28)
    assert (pool.components["lessons"].score, pool.components["lessons"].route) == (None, "context")
    assert pool.for_weights("routed") == pool.items[:5] and pool.for_weights("by-item") == pool.items[:4]
    assert pool.for_weights("reversed") == pool.items[5:] and pool.for_weights("weights") == pool.items


def test_notes_are_ranked_by_state_and_two_a_component():
    def page(*labels):
        return s.screen(*(s.button(label, id=label) for label in labels))

    now, words = page(*"abcdefghij"), ["unlike", "relaxed", "closer", "exact"]
    sources = [page(*"abcdeKLMNO"), page(*"abcdefgKLM"), page(*"abcdefghKL"), now]

    def served(count, instruction="Archive it"):
        records = [record("archiv", signature(source), app=s.APP) for source in sources[:count]]
        items = [item_of((one, ""), key=("", "", word)) for one, word in zip(records, words, strict=False)]
        for item in items:
            item.app = s.APP
        return Notes(items).text(instruction, now, []).splitlines()[1:]

    assert served(1) == [] and served(2) == ["- First: relaxed."]
    assert served(4) == ["- First: exact.", "- First: closer."]
    assert served(4, "Delete it") == []


def test_an_ordinary_run_gets_notes_with_no_set_up(skills):
    first, model = saved("call-contact", 1), Follower()
    with (
        ModelServer(lambda body: model.reply(prompt_text(body))) as server,
        Agent(
            "demo", library=skills.root, model="hosted_vllm/any", api_base=server.url, starters=False
        ) as agent,
    ):
        name = agent.connection.demo.state.contacts[0].name
        result = agent.run(f"Call {name}", yes=True)
    assert any(name in change for change in result.changes)
    assert name != first.args["name"] and all(
        first.args["name"] not in p.split("Screen:")[0] for p in model.prompts
    )


def test_no_note_on_what_the_adapter_holds_or_on_a_barred_app():
    trace = saved("call-contact", 1)
    now = trace.instruction, trace.steps[2].screen, trace.steps[:2]
    assert '"Call" is at' in ExperienceNotes("hosted_vllm/mine").text(*now)
    adapter = home("adapters", "mine")
    (adapter / "adapter_config.json").write_text("{}")
    learned = [item.id for item in extract(read_pool()) if item.component == "locators"]
    Card(base="base", learned=learned).save(adapter)
    notes = ExperienceNotes("hosted_vllm/mine").text(*now)
    assert '"Call" is at' not in notes and 'next: tap "Call"' in notes
    set_barred(now[1].package, barred=True)
    assert ExperienceNotes("hosted_vllm/mine").text(*now) == ""


def test_a_damaged_trace_or_cache_costs_only_itself():
    good, bad = saved("call-contact", 1), saved("call-contact", 2)
    (home("traces") / bad.id / "trace.json").write_text("{")
    (home("traces") / good.id / "experience.json").write_text('{"format": 9}')
    assert [one.instance for one in read_pool()] == ["call-contact@1"]
    assert read_pool(held_out=["call-contact@1"]) == read_pool(held_out=["call-contact"]) == []


def test_the_command_says_too_little_data_and_draws_the_plot(tmp_path):
    saved("call-contact", 1)
    assert "too little data" in skillkit("experience", "--plot", tmp_path / "plot.svg").stdout
    assert "<svg" in (tmp_path / "plot.svg").read_text()
    assert skillkit_json("experience")["components"]["procedures"]["items"] == 4
