import json
import os
import shutil
import stat
from base64 import b64decode
from io import BytesIO
from pathlib import Path

import pytest
from lxml import html
from PIL import Image

from benchmarks.starter_skills import taught
from skillkit.storage import home
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.safety import journal
from skillkit_runtime.interfaces.report.page import write_page
from skillkit_runtime.traces.store import TraceWriter, load_trace
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.demo.solutions import demonstrate
from tests.command import skillkit, skillkit_json
from tests.scripted import Repairer

MARKUP = '<script>a()</script><img src="x.png">\x1b[2J\u202e{{ 7*7 }}'


def page_of(run):
    return html.fromstring(write_page(str(run), None).read_bytes())


def pictures(page):
    urls = {f"#{image.get('id')}": image.get("href") for image in page.iter("image")}
    data = (b64decode(urls[use.get("href")].partition(",")[2]) for use in page.iter("use"))
    return [Image.open(BytesIO(picture)) for picture in data]


@pytest.fixture
def trace():
    phone = DemoPhone()
    trace = demonstrate(phone, "send-email", phone.reset("send-email", 0))
    trace.device = "demo"
    return trace


def saved(trace):
    writer = TraceWriter(trace)
    writer.save()
    return writer.folder


def test_a_repair_shows_who_chose_each_step_its_target_and_the_diff(tmp_path):
    library, phone = taught(tmp_path / "library", ["send-email"]), DemoPhone(Drift(1, renamed=True))
    setup = Setup(phone, library, Repairer(), yes=True, throwaway=True, starters=False)
    result = run_task(setup, phone.reset("send-email", 5).instruction)
    steps = load_trace(result.trace).steps

    path = Path(skillkit_json("report")["report"])

    page = html.fromstring(path.read_bytes())
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    cards = page.find_class("step")
    assert [card.find_class("tag")[0].text for card in cards] == [step.by for step in steps]
    assert {step.by for step in steps} == {"flow", "model"}
    mark = cards[-1].find_class("mark")[0]
    target = steps[-1].target.bounds
    assert [int(mark.get(side)) for side in ("x", "y", "width")] == [target.left, target.top, target.width]
    assert len(pictures(page)) == len(steps) + 1
    renamed = next(step.target.label for step in steps if step.by == "model")
    assert any(renamed in line.text for line in page.find_class("added"))
    assert "does not fit" in page.find_class("edit")[0].text_content()
    facts = {term.text: term.getnext().text for term in page.iter("dt")}
    assert (facts["Tokens"], facts["Cost"]) == (f"{result.tokens:,}", "$0.0000") and result.tokens

    shutil.rmtree(library.root)
    assert "is no longer in" in page_of(result.trace).text_content()


def test_text_stays_text_in_the_page_and_the_terminal(trace):
    [episode] = trace.episodes
    trace.instruction = trace.reason = episode.diagnosis = episode.answer = f"two\nlines {MARKUP}"
    trace.args, trace.status = {MARKUP: [MARKUP]}, "failed"
    for step in episode.steps:
        step.screen, step.note = step.screen.rewritten(lambda text: text and MARKUP), MARKUP
        step.screen.windows[0].package = MARKUP.replace("\x1b", "")

    page, listing = page_of(saved(trace)), skillkit("runs").stdout

    assert not page.xpath("//script | //img | //link | //a | //*[@src]")
    assert all(link.startswith(("#", "data:image/jpeg")) for link in page.xpath("//@href"))
    assert all("<script>a()</script>" in card.text_content() for card in page.find_class("step"))
    for text in (page.text_content(), listing):
        assert "{{ 7*7 }}" in text and "\x1b" not in text and "\u202e" not in text
    assert len(listing.splitlines()) == 2


def test_a_killed_run_shows_what_is_unknown(trace):
    [episode] = trace.episodes
    episode.steps[-1].after = episode.end = None
    entry = journal.Entry(run=trace.id, device="d", app="mail", instruction="", values=[], action="tap Send")
    journal.add(entry)

    text = page_of(saved(trace)).text_content()

    assert all(words in text for words in ("unfinished", "outcome unknown", f"skillkit resolve {entry.id}"))


def test_each_attempt_has_its_diagnosis(trace):
    failed = trace.episodes[0].model_copy(update={"succeeded": False, "diagnosis": "The address was wrong."})
    trace.episodes.insert(0, failed)
    first, second = page_of(saved(trace)).iter("section")
    assert "The address was wrong." in first.text_content() and "Diagnosis" not in second.text_content()


def test_a_plain_recording_shows_its_own_screenshots_and_no_password(tmp_path):
    folder = tmp_path / "login"
    folder.mkdir()
    field = '<node class="android.widget.EditText" password="true" clickable="true" bounds="[0,0][200,100]"/>'
    (folder / "s.xml").write_text(
        f'<hierarchy><node package="a.b" bounds="[0,0][200,400]">{field}</node></hierarchy>'
    )
    for file in (folder / "red.png", tmp_path / "outside.png"):
        Image.new("RGB", (200, 400), "red").save(file)
    typing = {"type": "type", "x": 9, "y": 9, "text": "hunter2"}
    names = ("red.png", "../outside.png", "gone.png", "s.xml")
    steps = [
        *({"screen": "s.xml", "screenshot": name, "action": typing} for name in names),
        {"screen": "s.xml"},
    ]
    (folder / "recording.json").write_text(json.dumps({"steps": steps}))

    page = page_of(folder)

    shown = pictures(page)
    assert [picture.getpixel((100, 300))[1] < 20 for picture in shown] == [True, False, False, False, False]
    assert max(shown[0].getpixel((100, 50))) < 20
    assert "recording" in page.text_content() and "hunter2" not in html.tostring(page, encoding="unicode")


def test_runs_lists_the_newest_first_without_their_screens(trace):
    assert skillkit_json("runs") == []
    assert "no runs" in skillkit_json("report", code=2)["error"]
    for age, name in enumerate(["new", "broken", "old"]):
        folder = saved(trace.model_copy(update={"id": name, "status": "succeeded"}))
        for screen in folder.glob("*.xml"):
            screen.unlink()
        os.utime(folder, (1000 - age, 1000 - age))
    (home("traces") / "broken" / "trace.json").write_text("{")

    listed = [(run["id"], run["status"], run["steps"]) for run in skillkit_json("runs", "-n", 2)]

    assert listed == [("new", "succeeded", len(trace.steps)), ("broken", "unreadable", 0)]


def test_a_wrong_destination_is_refused_and_nothing_is_overwritten(trace):
    folder = saved(trace)
    for out in (folder / "trace.json", "nowhere/run.html"):
        assert str(out) in skillkit_json("report", "--out", out, code=2)["error"]
    assert load_trace(folder).id == trace.id
