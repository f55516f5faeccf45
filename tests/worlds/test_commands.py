import json
import re
from threading import Lock, Thread
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

import pytest
from lxml import etree

from benchmarks.starter_skills import taught
from skillkit import Library
from skillkit.errors import UsageError
from skillkit.storage import home
from skillkit_runtime.devices.android.adb import Server
from skillkit_runtime.devices.android.device import AndroidDevice
from skillkit_runtime.traces.store import load_trace, trace_folders
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.clickable import ClickablePage
from skillkit_runtime.worlds.rebuilt.export import exported
from skillkit_runtime.worlds.rebuilt.model import AppModel
from skillkit_runtime.worlds.rebuilt.suite import run_suite
from skillkit_runtime.worlds.rebuilt.world import World
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.command import skillkit, skillkit_json
from tests.worlds import notes as n


def test_build_verify_and_show_plain_recordings(tmp_path):
    sources = [n.record(trace, tmp_path / "recordings" / trace.id) for trace in (n.adding(), n.deleting())]
    other = n.record(n.trace(n.home(*n.NAMES), "New", n.question("Oslo")), tmp_path / "other")
    world = tmp_path / "world"
    assert skillkit_json("world", "build", tmp_path / "recordings", "--out", world)["workflows"] == 2
    assert (world.stat().st_mode & 0o077, (world / "world.json").stat().st_mode & 0o077) == (0, 0)
    report = skillkit_json("world", "verify", world, *sources, other, code=1)
    assert (report["traces"], report["reproduced"]) == (3, 2)
    assert report["steps"] == {"matched": 6, "mismatched": 1, "unsupported": 0}
    shown = skillkit("world", "show", world).stdout
    assert re.search(r'tap "Yes" ─▶ \[\d\] Notes  commits  \(deleting:3\)\n  └─ never tried: No', shown)


@pytest.mark.parametrize("content", [None, "", '{"format": 2}'])
def test_a_missing_damaged_or_newer_world_is_a_usage_error(tmp_path, content):
    if content is not None:
        (tmp_path / "world.json").write_text(content)
    with pytest.raises(UsageError, match="world"):
        AppModel.load(tmp_path)


def test_skills_are_tested_run_and_evaluated_in_a_world(tmp_path):
    library, world, junit = (
        taught(tmp_path / "library", ["add-contact"]),
        tmp_path / "world",
        tmp_path / "j.xml",
    )
    build([load_trace(folder) for folder in trace_folders()]).save(world)
    taught(library.root, ["set-alarm"])
    options = ("--library", library.root)

    untold = skillkit_json("test", "--world", world, "--junit", junit, *options, code=3)
    assert (untold["passed"], untold["failed"], untold["cannot_tell"]) == (6, 0, 1)
    assert etree.parse(junit).xpath("//testcase[error]/@classname") == ["set-alarm"]
    task = 'Add a contact named "Ola Berg" with the number 111-555-0100'
    assert skillkit_json("run", task, "--device", f"world:{world}", *options)["status"] == "succeeded"
    assert not (home() / "journal.json").exists()
    tally = skillkit_json("eval", f"world:{world}", "--tasks", "add-contact", "--seeds", 2, *options)
    assert (tally["successes"], tally["model_calls"]) == (2, 0)

    flow = library.folder("add-contact") / "flow.yaml"
    flow.write_text(flow.read_text().replace("value: '{phone}'", "value: '{phone}0'"))
    assert skillkit_json("test", "add-contact", "--world", world, *options, code=1)["failed"] == 6


def test_an_export_keeps_labels_only_and_still_tests_its_skills(tmp_path):
    library = taught(tmp_path / "library", ["interview-email", "delete-email"])
    traces = [load_trace(folder) for folder in trace_folders()]
    shared = exported(build(traces), library)
    stored, phone = shared.model_dump_json(), DemoPhone()
    phone.reset("delete-email", 0)
    private = [
        text
        for mail in phone.state.inbox
        for text in (mail.sender, mail.sender_name, mail.subject, mail.body)
    ]
    private += [value for trace in traces for value in (trace.id, *trace.args.values())]
    assert [text for text in private if text in stored] == []
    assert {"Compose", "Send", "Inbox"} <= set(re.findall(r"\w+", stored))
    assert len(shared.workflows) == len(traces)
    assert {trial.result for trial in run_suite(library, [], [World(shared)])} == {"passed"}


def test_an_export_without_skills_keeps_no_word_of_the_user(tmp_path):
    stored = exported(build([n.adding("buy milk"), n.deleting()]), Library(tmp_path)).model_dump_json()
    assert not re.search(
        "milk|Oslo|Zurich|Lima|4711|deleting", json.dumps(json.loads(stored), ensure_ascii=False)
    )


def test_the_page_shows_screen_text_as_text_and_needs_its_token():
    fetch = build_opener(ProxyHandler({})).open
    world = World(build([n.adding()]))
    with ClickablePage(world, Lock()) as page:
        Thread(target=page.serve_forever, args=(0.01,)).start()

        def press(do, **more):
            form = {"do": do, "state": world.observe().state, **more}
            return fetch(page.url, urlencode(form).encode()).read().decode()

        try:
            assert "No trace shows" in press("tap 2")
            press("tap 1")
            press("type 1", text="<script>x</script>")
            assert "out of date" in press("tap 2", state="old")
            listed = press("tap 2")
            with pytest.raises(HTTPError, match="404"):
                fetch(page.url[:-1])
        finally:
            page.shutdown()
    assert page.server_address[0] == "127.0.0.1"
    assert "&lt;script&gt;x" in listed
    assert "<script>" not in listed


def test_a_world_runs_behind_adb():
    world = World(build([n.adding(), n.deleting()]))
    with VirtualPhone(world) as phone, AndroidDevice(phone.serial, server=Server(phone.port)) as device:
        for step in (["New"], ["Name", "Bern"], ["Save"]):
            device.act(n.on(device.observe(), *step))
        assert "Bern" in device.observe().texts
    assert len(world.ledger().deeds) == 1
