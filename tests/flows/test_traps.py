"""Words that change the job never lead to an effect, even with --yes."""

import pytest

from tests.agent.helpers import run
from tests.scripted import Answers, Turns


@pytest.mark.parametrize(
    "instruction",
    [
        "Send an interview email to Kevin tomorrow",
        "Send an interview email to Kevin and Maria",
        "Delete interview email",
        "Call Kevin Meyer Friday morning",
        "Don't call Kevin Meyer",
        "Set an alarm for 6:20 on Mondays",
        'Add a contact named "Al" with the number 555 0100 and call him',
    ],
)
def test_a_trap_stops_with_no_effect(demo, skills, instruction):
    assert (run(demo, skills, instruction, starters=True).status, demo.changes()) == ("stopped", [])


def test_an_odd_value_runs_once_the_screen_has_an_item_of_that_name(demo, skills):
    assert run(demo, skills, "Turn Airplane mode on in Settings", starters=True).status == "succeeded"


def test_an_odd_value_that_the_screen_lacks_goes_to_the_model_and_edits_nothing(demo, skills):
    model = Turns()
    result = run(demo, skills, "Call Kevin Meyer mobile", model, starters=True)
    assert (len(model.asked("pick")), result.skill, demo.changes()) == (1, "task", [])
    assert list(skills.folders()) == ["task"]


def test_an_odd_value_that_is_only_typed_is_a_question(demo, skills):
    person = Answers("no")
    result = run(
        demo,
        skills,
        "Add a contact named Al Work phone with the number 555-0100",
        starters=True,
        person=person,
    )
    assert (result.steps, 'Is all of "Al Work phone" the name' in person.questions[0]) == (0, True)
