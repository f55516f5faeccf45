"""Whatever a parser is given, it gives a usable value or an error meant for people."""

import json
import math
import tempfile
from contextlib import suppress
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from skillkit import Library, Locator, Screen, slots
from skillkit.errors import UsageError
from skillkit.library.lock import parse_lock, render_lock
from skillkit.library.settings import nearest_settings
from skillkit.skill.arguments import schema_fault
from skillkit.skill.changes import behaviour_hash, in_words
from skillkit.skill.checks import check_skill
from skillkit.skill.skill import FLOW, LOCATORS, METADATA, Skill
from skillkit.ui.action import Action
from skillkit_runtime.agent.choosing import Pick
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.agent.starters import starter_skills
from skillkit_runtime.models.replies import parse_reply
from skillkit_runtime.traces.recording import load_recording
from tests.properties.strategies import damaged, json_values, screens, seeded, texts
from tests.screens import button, field, rows, screen

SKILL = Skill.load(starter_skills() / "set-alarm")
DUMP = screen(field("To"), rows(["Ann", "Hi"], ["Bo", "Yo"]), button("Send")).to_xml().decode()
LOCK = '{"format": 1, "skills": {"a": {"source": "../b", "ref": "main", "hash": "sha256:0"}}}'
RECORDING = '{"steps": [{"screen": "0.xml", "action": {"type": "tap", "x": 5, "y": 5}}, {"screen": "0.xml"}]}'


def written(folder, files):
    for name, text in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    return Path(folder)


def use(shown):
    described = shown.describe()
    for number, element in enumerate(shown.numbered, 1):
        assert f"[{number}] " in described or f"({number}) " in described
        assert Locator.learn(shown, element).find(shown) in (element, None)
        if point := shown.reach(element):
            assert risk_of(shown, Action(type="tap", x=point[0], y=point[1]))


@seeded
@given(damaged(DUMP), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_a_damaged_dump(text, encoding):
    with suppress(UsageError):
        use(Screen.from_xml(text.encode(encoding)))


@seeded
@given(screens)
def test_any_screen_can_be_used_and_saved(shown):
    use(shown)
    saved = Screen.from_xml(shown.to_xml())
    assert [(e.bounds, e.tappable) for e in saved.elements] == [
        (e.bounds, e.tappable) for e in shown.elements
    ]
    assert Screen.from_xml(saved.to_xml()).state == saved.state


def examine(files):
    """What `check` passes can be loaded and shown, and a bad skill never breaks a search."""
    with tempfile.TemporaryDirectory() as root:
        folder = written(f"{root}/set-alarm", files)
        problems = check_skill(folder)
        assert all(problem.line >= 1 and problem.problem for problem in problems)
        found = Library(root).search("Set an alarm for 7:30")
        assert found.match is None or found.candidates[0].id == "set-alarm"
        try:
            skill = Library(root).get("set-alarm")
        except UsageError:
            assert problems
        else:
            assert behaviour_hash(skill) and in_words(skill)


@seeded
@given(st.data(), st.sampled_from([METADATA, FLOW, LOCATORS]))
def test_a_damaged_skill(data, name):
    examine({**SKILL.files, name: data.draw(damaged(SKILL.files[name]))})


@seeded
@given(
    st.sampled_from(
        ["type", "properties", "required", "$ref", "time", "examples", "enum", "default", "items", "pattern"]
    ),
    st.integers(0, 2),
    json_values,
)
def test_any_json_among_a_skills_arguments(key, depth, value):
    metadata = json.loads(SKILL.files[METADATA])
    arguments = metadata["arguments"]
    (arguments, arguments["properties"], arguments["properties"]["time"])[depth][key] = value
    examine(files := {**SKILL.files, METADATA: json.dumps(metadata)})
    with suppress(UsageError):
        if schema_fault(Skill(files).metadata) is None:
            Draft202012Validator.check_schema(arguments)


@seeded
@given(damaged(LOCK), damaged('format = 1\nlibrary = "skills"\nreview = true\n'), damaged(RECORDING))
def test_a_damaged_lock_settings_file_or_recording(lock, settings, recording):
    with suppress(UsageError):
        pins = parse_lock(lock)
        assert parse_lock(render_lock(pins)) == pins
    with tempfile.TemporaryDirectory() as root:
        folder = written(root, {"skillkit.toml": settings, "recording.json": recording, "0.xml": DUMP})
        with suppress(UsageError):
            assert nearest_settings(folder).library.is_absolute()
        with suppress(UsageError):
            assert load_recording(folder).episodes[0].end.texts


@seeded
@given(texts, st.sampled_from(["{}", "Here:\n```json\n{}\n```", "<think>a {{plan}}</think>{}"]), st.data())
def test_a_reply_is_read_whole_or_not_at_all(skill, wrapping, data):
    reply = json.dumps({"skill": skill, "arguments": [{"name": "a", "value": skill}]})
    assert parse_reply(wrapping.format(reply), Pick).arguments[0].value == skill
    with suppress(ValueError):
        parse_reply(reply[: data.draw(st.integers(0, len(reply) - 1))], Pick)
        raise AssertionError("A part of a reply passed for a whole one.")
    with suppress(ValueError):
        assert parse_reply(data.draw(damaged(reply)), Pick).model_dump_json()


@seeded
@given(damaged("Set an alarm for 7:30") | damaged('Email a@b.example with the subject "A" and the text "B"'))
def test_a_match_takes_its_values_from_the_instruction(instruction):
    with suppress(UsageError):
        found = Library(starter_skills()).search(instruction)
        assert all(math.isfinite(candidate.score) for candidate in found.candidates)
        values = found.match.args.values() if found.match else ()
        assert all(slots.tidy(value) in slots.tidy(instruction) for value in values)


@seeded
@given(texts, texts)
def test_a_template_gives_back_and_fits_its_text(text, value):
    template = slots.slotted(whole := f"{text} {value} {text}", {"v": value})
    assert slots.fill(template, {"v": value}) == whole
    assert slots.fits(template, whole, {"v": value})
