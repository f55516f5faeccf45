"""What one task's trace may, and may not, tell another."""

import json
import os

import pytest

from skillkit.storage import home
from skillkit.ui.action import Action
from skillkit_runtime.agent.safety.barred import set_barred
from skillkit_runtime.interfaces.cli.suites import held_out_names
from skillkit_runtime.learning.briefing import ExperienceNotes
from skillkit_runtime.learning.experience.items import extract
from skillkit_runtime.learning.experience.records import read_pool
from skillkit_runtime.learning.experience.weights import export
from skillkit_runtime.learning.recipe import Recipe
from skillkit_runtime.traces.store import TraceWriter, trace_folders
from skillkit_runtime.traces.trace import Episode, Step, Trace
from tests import screens as s
from tests.learning.pools import saved
from tests.worlds import notes

DONE = s.screen(s.text("Done"))


def page(*parts, others=("Back", "Help", "Search", "More")):
    """With enough besides to be a relaxed match of any other such page."""
    return s.screen(*parts, *(s.button(label, id=label) for label in others))


def tap(shown, label, after=DONE, **more):
    x, y = s.named(shown, label).bounds.centre
    return Step(screen=shown, action=Action(type="tap", x=x, y=y), after=after, **{"by": "model"} | more)


def ran(instruction, *steps, succeeded=True, **more):
    episode = Episode(steps=list(steps), end=steps[-1].after, succeeded=succeeded)
    trace = Trace(instruction=instruction, episodes=[episode], **{"status": "succeeded"} | more)
    TraceWriter(trace).save()
    return trace


def told(instruction, shown, *steps):
    return ExperienceNotes("hosted_vllm/any").text(instruction, shown, steps)


@pytest.mark.parametrize(
    ("make", "first", "second"),
    [
        (lambda name: s.button(name, id="chip"), "Anna Müller", "Jörg Weiß"),
        (lambda name: s.button(name, id="chip"), "张伟", "李娜"),
        (lambda name: s.button(f"Call {name}", id="call"), "Ximena", "Ravi"),
        (lambda name: s.text(name, id="title", clickable=True), "Divorce support group", "Book club"),
        (lambda name: s.rows([name], ["Water the plants"]), "See the lawyer", "Buy milk"),
        (lambda name: s.node("View", resource_id=name, clickable=True), "order-48213", "order-77102"),
    ],
)
def test_what_may_be_personal_is_named_only_where_the_model_sees_it_anyway(make, first, second):
    abroad = {} if first.isascii() else {"others": ("Zurück", "Hilfe", "Suchen", "Mehr")}
    before, now = page(make(first), **abroad), page(make(second), **abroad)
    target = next(text for text in (f"Call {first}", first) if text in before.texts or text == first)
    ran("Open the first one", tap(before, target))
    assert told("Open the first one", before) and first not in told("Open the first one", now)


def test_a_chats_title_is_no_condition_for_another_chat():
    def chat(title, typed=""):
        return page(s.text(title, id="title"), s.field("Message", id="text", text=typed), s.button("Attach"))

    ran("Attach it", tap(chat("Divorce support group", "Hi"), "Attach"))
    ran("Attach it", tap(empty := chat("Book club"), "Attach", empty), succeeded=False, status="failed")
    said = told("Attach it", chat("Family", "Hello"))
    assert '"Message" is filled in' in said and "Divorce" not in said


@pytest.mark.parametrize("link", ["tel:5550142", "mailto:ann@example.com", "geo:48.1,11.5"])
def test_a_link_is_not_quoted(link):
    ran("Open it", Step(screen=page(), action=Action(type="launch", app=link), after=DONE, by="model"))
    assert "First: launch the site." in told("Open it", page())


def test_a_choice_that_the_task_made_is_not_advised_for_another():
    themes = page(s.button("Light"), s.button("Dark"))
    ran("Change the theme to light", tap(themes, "Light"))
    assert 'First: tap "Light"' in told("Please change the app's theme to light", themes)
    assert "First" not in told("Change the theme to dark", themes)


def test_an_irreversible_step_is_advised_only_for_the_same_task_and_only_once():
    mail = page(s.button("Delete"), s.button("Archive"))
    step = tap(mail, "Delete", irreversible=True)
    ran("Bin the email from Bob", step, args={"sender": "Bob"})
    assert 'First: tap "Delete"' in told("Bin the email from Ann", mail)
    for other in ("Archive the email from Bob", "Restore the email from the bin", "Don't bin the email"):
        assert "First" not in told(other, mail)
    assert "First" not in told("Bin the email from Ann", mail, step)


def test_a_shutter_that_leaves_the_tree_as_it_was_is_no_mistake():
    camera = page(s.button("Shutter"))
    ran("Take a photo", tap(camera, "Shutter", camera))
    said = told("Take a photo", camera)
    assert 'First: tap "Shutter"' in said and "First: done" not in said and "Here, not" not in said


@pytest.mark.parametrize(
    ("by", "succeeded", "status"),
    [("flow", None, None), ("host", None, None), ("model", None, "stopped"), ("model", True, "stopped")],
)
def test_a_killed_or_stopped_run_is_no_way_to_do_it(by, succeeded, status):
    ran("Look for it", tap(page(), "Search", by=by), succeeded=succeeded, status=status)
    assert {item.component for item in extract(read_pool())} == {"locators"}


def test_replays_of_a_skill_and_a_trace_named_twice_count_once():
    for skill in "aaab":
        ran("Look for it", tap(page(), "Search", by="flow"), skill=skill)
    assert sorted(record.template for record in read_pool()) == ["a", "b"]
    folder = home("traces") / ran("Look for it", tap(page(), "Search")).id
    assert len(read_pool([folder, folder])) == 1


def test_the_cache_follows_its_trace_and_leaves_the_order_of_runs():
    first = ran("Look for it", tap(page(), "Search"))
    killed = ran("Look again", tap(page(), "Help"), status=None)
    for time, trace in enumerate((first, killed)):
        os.utime(home("traces") / trace.id, (time, time))
    assert read_pool()[0].succeeded and trace_folders()[-1].name == killed.id
    first.episodes[0].succeeded = False
    TraceWriter(first).save()
    assert read_pool()[-1].succeeded is False


def test_a_run_that_knows_no_tasks_name_is_held_out_by_its_words():
    for task in ("delete-email", "call-contact"):
        trace = saved(task, 1)
        trace.task = None
        TraceWriter(trace).save()
    [record] = read_pool(held_out=held_out_names("demo", ["delete-email"]))
    assert record.template == "call"


def test_an_export_holds_no_password_and_no_barred_app(tmp_path):
    form = page(s.field("Password", id="secret", password=True))
    x, y = s.named(form, "secret").bounds.centre
    typing = Step(screen=form, action=Action(type="type", x=x, y=y, text="hunter-42x"), after=page())
    shown = Trace(instruction="Log in with hunter-42x", episodes=[Episode(steps=[typing], end=page())])
    folder = notes.record(shown, tmp_path / "recording")
    assert export(extract(read_pool([folder])), tmp_path / "new/out.jsonl", None, Recipe())
    rows = (tmp_path / "new/out.jsonl").read_text()
    assert "hunter" not in rows
    assert all('"type"' not in json.loads(row)["completion"][0]["content"] for row in rows.splitlines())
    set_barred(s.APP, barred=True)
    assert read_pool([folder]) == []
