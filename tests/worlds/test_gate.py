import pytest

from benchmarks.starter_skills import taught
from benchmarks.world_gate import changed, edited, harmless
from skillkit import Locator
from skillkit.storage import home
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.traces.store import prune
from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.rebuilt.gate import Gate
from tests.scripted import Repairer


@pytest.fixture
def library(tmp_path):
    return taught(tmp_path / "library", ["add-contact"])


def files():
    return {path: path.stat().st_mtime_ns for path in home().rglob("*") if path.is_file()}


def test_effects_decide_and_nothing_is_written(library):
    skill, said = library.get("add-contact"), []
    gate, before = Gate(library, said.append), files()
    launch, create, name, phone, save = skill.flow.steps
    frozen = DemoPhone().reset("add-contact", 0).values["phone"]
    swapped = [name.model_copy(update={"value": phone.value}), phone.model_copy(update={"value": name.value})]
    for harmful in (
        edited(skill, [launch, create, name, phone]),
        edited(skill, [launch, create, *swapped, save]),
        changed(skill, 3, value=frozen),
    ):
        reason = gate(skill, harmful)
        assert reason.startswith("It breaks the earlier case")
        assert frozen not in reason
    assert "with new values" in reason
    assert [gate(skill, after) for _, after in harmless(skill)] == [""] * 5
    assert said[-1].startswith("Gate: passed")
    assert files() == before


def test_an_edit_that_leaves_the_world_waits_as_cannot_tell(tmp_path):
    library = taught(tmp_path / "library", ["set-brightness"])
    skill = library.get("set-brightness")
    elsewhere = changed(skill, 1, {"other": [Locator(label="About phone")]}, target="other")
    assert Gate(library)(skill, elsewhere).endswith("the world cannot tell.")


def test_cases_outlive_pruning_and_without_any_the_gate_says_so(library, monkeypatch, tmp_path):
    skill, said = library.get("add-contact"), []
    home("traces", "later").joinpath("trace.json").write_text("{}")
    prune(keep=1)
    assert Gate(library)(skill, edited(skill, skill.flow.steps[:-1]))
    monkeypatch.setenv("SKILLKIT_HOME", str(tmp_path / "empty"))
    assert Gate(library, said.append)(skill, edited(skill, skill.flow.steps[:-1])) == ""
    assert said[0].startswith("Gate: cannot tell")


def test_a_repair_after_an_app_update_gets_through(library):
    phone, said = DemoPhone(Drift(1, moved=True, renamed=True)), []
    setup = Setup(phone, library, Repairer(), yes=True, starters=False, gate=Gate(library, said.append))
    result = run_task(setup, phone.reset("add-contact", 100).instruction)
    assert (result.status, result.branch, len(result.commits)) == ("succeeded", None, 1)
    assert said[0].startswith("Gate: passed")
