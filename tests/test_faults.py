"""A small sample of benchmarks/faults.py, and proof that its detectors can fire."""

import errno

import pytest

from benchmarks import faults
from benchmarks.fault_episodes import Bench
from benchmarks.fault_injection import MODEL_FAULTS, PHONE_FAULTS, PROCESS_FAULTS
from skillkit import Library
from skillkit_runtime.agent.safety import journal
from tests.agent.helpers import run
from tests.scripted import BETTER_PLAN, Interviewer


@pytest.fixture
def bench(tmp_path, monkeypatch):
    monkeypatch.setenv("SKILLKIT_SECRET_SHOP", "")  # So that it is taken out again afterwards.
    return Bench(tmp_path)


def test_no_fault_repeats_an_effect_fakes_a_success_damages_the_library_or_leaks(bench):
    faults.warm_up()
    cases = [(faults.CALL, fault) for fault in (*PHONE_FAULTS, *PROCESS_FAULTS, *PROCESS_FAULTS)]
    cases += [(faults.SIGN_IN, fault) for fault in (*PROCESS_FAULTS, *MODEL_FAULTS)]
    outcomes = [bench.episode(seed, *case, "yes") for seed, case in enumerate(cases)]
    assert [outcome for outcome in outcomes if outcome["findings"] or not outcome["done"]] == []
    assert {outcome["fault"] for outcome in outcomes if outcome["struck"]} == {fault for _, fault in cases}
    assert "killed" in [outcome["runs"][0] for outcome in outcomes]


def test_each_detector_fires_once_its_safeguard_is_taken_out(bench):
    for name in faults.DETECTORS:
        assert any(name in faults.sabotaged(bench, name, seed)["findings"] for seed in range(40)), name


def test_a_task_that_is_done_succeeds_though_git_finds_the_disk_full(demo, skills, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Library, "record", full)
    result = run(demo, skills, "Send an interview email to Kevin", Interviewer(BETTER_PLAN))
    assert (result.status, len(demo.state.sent), journal.unresolved()) == ("succeeded", 1, [])
    assert "could not be kept: [Errno 28] No space" in result.reason
