import pytest

from skillkit.errors import UsageError
from skillkit_runtime.worlds.demo.phone import DemoPhone
from skillkit_runtime.worlds.demo.solutions import demonstrate
from skillkit_runtime.worlds.rebuilt.build import build
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.handoffs import handoff
from skillkit_runtime.worlds.rebuilt.world import World
from tests.worlds import notes as n


def demo_model(*tasks):
    phone = DemoPhone()
    return build([demonstrate(phone, task, phone.reset(task, 0)) for task in tasks])


def solved(world):
    assert not world.judge(None).succeeded
    for action in world.task.solution:
        world.act(action)
    return world.judge(world.task.goal.answer).succeeded


@pytest.fixture
def world():
    return World(build([n.adding(), n.deleting()]))


def test_a_seed_gives_new_values_and_the_same_ones_again(world):
    assert world.tasks() == ["add-the-note", "delete-the-note"]
    task = world.reset("delete-the-note", 1)
    assert task == world.reset("delete-the-note", 1) != world.reset("delete-the-note", 2)
    world.reset("delete-the-note", 1)
    assert task.instruction == f"Delete the note {task.values['item']}"
    assert world.observe().texts == ["Notes", "New", "Zurich", task.values["item"], "Lima"]
    assert solved(world)


def test_the_checker_calls_the_wrong_entity_wrong(world):
    world.reset("delete-the-note", 1)
    for label in ("Lima", "Delete", "Yes"):
        world.act(n.on(world.observe(), label))
    assert world.judge(None).wrong


def test_a_composition_needs_both_parts(world):
    task = world.reset("add-the-note+delete-the-note", 0)
    assert (
        task.instruction == f"Add the note {task.values['text']}. Then: Delete the note {task.values['item']}"
    )
    for action in world.task.solution[:3]:
        world.act(action)
    assert "did not" in world.judge(None).reason
    world.begin(world.task)
    assert solved(world)
    assert world.observe().texts[2:] == [task.values["text"], "Zurich", "Lima"]


def test_a_task_without_support_is_refused(world):
    with pytest.raises(UsageError, match="no task fly"):
        world.reset("fly", 0)
    with pytest.raises(Unsupported, match='does not show "Oslo"'):
        world.index.compose([(world.model.workflows[1], {})] * 2)
    alarms = World(demo_model("set-alarm"))
    with pytest.raises(Unsupported, match="time"):
        alarms.index.bind(alarms.model.workflows[0], {"time": "3:33"})


def test_a_handoff_carries_a_value_that_the_instruction_withholds():
    contacts = demo_model("contact-number", "add-contact")
    world, task = handoff(contacts, build([n.adding("4711")]), 0)
    number = contacts.workflows[0].answer
    assert number not in task.instruction
    assert "Add the note that answer" in task.instruction
    assert task.goal.ledger.deeds[0].values == (("name#0", number),)
    assert solved(world)
    assert world.observe().package.endswith("contacts")
    with pytest.raises(Unsupported):
        handoff(contacts, build([n.deleting()]), 0)
