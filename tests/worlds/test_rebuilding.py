import pytest

from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit_runtime.models.base import ModelError, Usage
from skillkit_runtime.traces.trace import Trace
from skillkit_runtime.worlds.rebuilt.build import build, select
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.kernel import Kernel
from skillkit_runtime.worlds.rebuilt.layout import UNKNOWN
from skillkit_runtime.worlds.rebuilt.proposals import MOST_CALLS, proposing
from skillkit_runtime.worlds.rebuilt.verify import verify
from tests.worlds import notes as n
from tests.worlds.faults import FAULTS, planted

SAVED, REFUSED = n.screen(n.text("done", "Saved")), n.screen(n.text("error", "Wrong"), n.button("Retry"))


def do(world, *steps):
    for step in steps:
        world.act(n.on(world.observe(), *([step] if isinstance(step, str) else step)))
    return world.observe().texts


@pytest.fixture
def world():
    return Kernel(build([n.adding(), n.deleting()]))


def test_a_typed_value_that_no_trace_held_reaches_the_list(world):
    assert do(world, "New", ("Name", "{Bern}"), "Save") == ["Notes", "New", "{Bern}", *n.NAMES]
    assert [str(deed) for deed in world.ledger().deeds] == ['tap "Save" with name "{Bern}"']


def test_another_entity_rebinds_and_what_no_trace_showed_of_it_is_unknown(world):
    assert do(world, "Lima") == ["Lima", UNKNOWN, "Delete"]
    assert do(world, "Delete")[0] == "Delete Lima?"
    assert do(world, "Yes") == ["Notes", "New", "Zurich", "Oslo"]


def test_effects_add_up_and_a_start_undoes_them(world):
    do(world, "New", ("Name", "Bern"), "Save", "New", ("Name", "Rome"), "Save", "Bern", "Delete")
    assert do(world, "Yes") == ["Notes", "New", "Rome", *n.NAMES]
    world.start(world.model.launches[0])
    assert (world.observe().texts, world.ledger().deeds) == (["Notes", "New", *n.NAMES], ())


def test_an_unsupported_action_changes_nothing_and_says_so(world):
    do(world, "Oslo", "Delete")
    before = world.observe().state, world.ledger()
    with pytest.raises(Unsupported, match='tap "No"'):
        do(world, "No")
    assert (world.observe().state, world.ledger()) == before


def test_typing_needs_no_trace_unless_it_may_wake_a_button():
    asleep = n.screen(
        n.field("name"), n.part("Button", "send", "Send", clickable=True, enabled=False), n.button("Go")
    )
    assert "Bern" in do(Kernel(build([n.trace(n.editor(), "Save", SAVED)])), ("Name", "Bern"))
    with pytest.raises(Unsupported):
        do(Kernel(build([n.trace(asleep, "Go", SAVED)])), ("Name", "Bern"))


def test_back_leaves_a_page_but_no_draft(world):
    do(world, "Oslo")
    assert world.act(Action(type="key", key="back")).texts[0] == "Notes"
    do(world, "New", ("Name", "Bern"))
    with pytest.raises(Unsupported):
        world.act(Action(type="key", key="back"))


@pytest.mark.parametrize(
    "other", [REFUSED, n.screen(n.text("done", "Failed")), n.screen(n.text("done", "失败"))]
)
def test_no_majority_and_no_clock_settles_a_conflict(other):
    starts = [n.screen(n.text("clock", f"9:0{minute}"), n.button("Go")) for minute in range(4)]
    traces = [
        n.trace(start, "Go", end) for start, end in zip(starts, [SAVED, SAVED, SAVED, other], strict=True)
    ]
    model = build(traces)
    assert [transition.resolved for transition in model.transitions] == [False]
    assert len(model.dropped) == 4
    with pytest.raises(Unsupported, match="disagree"):
        do(Kernel(model), "Go")


@pytest.mark.parametrize(("results", "resolved"), [(("3", "4"), False), (("9:41", "9:58"), True)])
def test_from_one_state_only_the_time_may_come_out_otherwise(results, resolved):
    start, *ends = (n.screen(n.text("result", result), n.button("Go")) for result in ("0", *results))
    assert build([n.trace(start, "Go", end) for end in ends]).transitions[0].resolved == resolved


def test_state_that_explains_two_outcomes_becomes_a_guard():
    off, on = (n.screen(n.switch("Online", state), n.button("Go")) for state in (False, True))
    world = Kernel(build([n.trace(off, "Go", REFUSED), n.trace(on, "Go", SAVED)]))
    assert do(world, "Online", "Go") == ["Saved"]
    world.start(world.model.launches[1])
    assert do(world, "Online", "Go") == ["Wrong", "Retry"]


def test_repair_drops_what_only_the_order_of_steps_would_explain():
    start, one, two = (n.screen(n.text("count", str(count)), n.button("Roll")) for count in range(3))
    model = build([n.trace(start, "Roll", one, "Roll", start, "Roll", two, name="dice"), n.adding()])
    assert list(model.dropped) == ["dice"]
    assert [workflow.id for workflow in model.workflows] == ["adding"]


def test_selection_leaves_out_only_what_is_covered():
    part = n.trace(n.home(*n.NAMES), "New", n.editor())
    episodes = {"part": part.episodes[0], "whole": n.adding().episodes[0], "other": n.deleting().episodes[0]}
    assert select(episodes) == {"whole", "other"}


def test_traces_without_steps_are_refused():
    with pytest.raises(UsageError, match="no steps"):
        build([Trace()])


@pytest.mark.parametrize("fault", FAULTS)
def test_verify_catches_every_planted_fault(fault, world):
    traces = [n.adding(), n.deleting()]
    assert verify(world, traces).reproduced == 2
    reports = [verify(Kernel(faulty), traces) for faulty, _ in planted(world.model, fault)]
    assert reports
    assert all(report.reproduced < 2 for report in reports)


def test_verify_names_the_first_mismatch_and_counts_every_step(world):
    hasty = n.trace(n.home(*n.NAMES), "Oslo", n.note("Oslo", "PIN 4711"), "Delete", n.home("Zurich", "Lima"))
    report = verify(world, [hasty])
    assert report.steps.model_dump() == {"matched": 1, "mismatched": 1, "unsupported": 0}
    assert str(report.mismatches[0]).startswith('step 2: after tap "Delete", the world is on another page')


def test_a_text_left_unknown_matches_but_does_not_reproduce(world):
    report = verify(world, [n.trace(n.home(*n.NAMES), "Lima", n.note("Lima", "PIN 1234"))])
    assert (report.steps.matched, report.incomplete, report.reproduced) == (1, 1, 0)


class Proposer:
    """A scripted model."""

    def __init__(self, contains):
        self.contains, self.calls = contains, 0

    def ask(self, messages, reply, choices=None):
        self.calls += 1
        if self.contains is None:
            raise ModelError("down")
        if choices:
            return reply(place=choices["place"][0], contains=self.contains), Usage()
        return reply(names=["Saved page", "Saved page"]), Usage()


@pytest.mark.parametrize(("contains", "kept"), [("@", True), ("a", False), (None, False)])
def test_a_proposal_stays_only_if_the_evidence_bears_it_out(contains, kept):
    traces = [n.trace(n.editor(value), "Save", end) for value, end in (("a@b", SAVED), ("ab", REFUSED))]
    world = Kernel(build(traces, proposing(Proposer(contains))))
    assert len(world.model.workflows) == 2 * kept
    assert sum(page.name == "Saved page" for page in world.model.pages.values()) == (contains is not None)
    if kept:
        assert do(world, ("Name", "nobody"), "Save") == ["Wrong", "Retry"]


def test_proposals_are_bounded():
    starts = [n.screen(n.field("name", "x"), n.button(f"Go{number}")) for number in range(2 * MOST_CALLS)]
    traces = [n.trace(s, f"Go{number}", end) for number, s in enumerate(starts) for end in (SAVED, REFUSED)]
    build(traces, proposing(model := Proposer("x")))
    assert model.calls == MOST_CALLS
