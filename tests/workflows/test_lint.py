from functools import cache

import pytest

from skillkit_runtime.learning.workflows.entries import Entry
from skillkit_runtime.learning.workflows.lint import Lint
from tests.workflows.helpers import shown


@cache
def lint(*, with_arguments=True):
    traces = [shown(task) for task in ("send-email", "set-alarm", "switch-connection", "add-contact")]
    return Lint([trace if with_arguments else trace.model_copy(update={"args": {}}) for trace in traces])


def faults(line, **options):
    return lint(**options).faults(Entry(condition="Any task", steps=[line]))


@pytest.mark.parametrize(
    "line",
    [
        "Send the message",
        "Compose a new message, then send it",
        "Fill in the subject field and the body",
        "Tap to open the item, or tap on the row",
        "Tap the control that sends it",
        "Save, then reopen the item",
        "Turn the switch on or off as asked",
        "Read the mail before replying; don't trust the row's preview",
        "Look through the files and settings, e.g. by scrolling",
        "Tick each checkbox and choose from the dropdown",
        "Check whether the time is morning or evening",
        "Add alarm details before saving",
        "Enter the name and the phone number exactly as given",
    ],
)
def test_everyday_advice_passes(line):
    assert faults(line) == []


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Open Mail", "app's name"),
        ("Use the mail app", "app's name"),
        ("Clock lists the alarms", "app's name"),
        ("launch clock, then wait", "app's name"),
        ("Stay in org.skillkit.demo.mail", "an id"),
        ("Type into numberpicker_input", "an id"),
        ("Use #onoff", "an id"),
        ("Use the timePicker", "an id"),
        ("Attach report.pdf", "file name"),
        ("Tap Send", "label"),
        ("tap send and wait", "label"),
        ("Use the send button", "label"),
        ("Find the control labelled compose", "label"),
        ("SEND when ready", "label"),
        ("Add alarm", "label"),
        ("Wait for Message sent", "label"),
        ('Choose "send"', "quoted"),
        ("Choose ‘send’", "quoted"),
        ("Tap at 540, 1200", "position"),
        ("Tap [3]", "position"),
        ("Set it to 7:30", "a time"),
        ("Set the minutes to 55", "value"),
        ("Mention the printer repair", "value"),
        ("Write to moreno", "value"),
        ("Write to someone@corp.com", "private data"),
        ("Skip the message from Petrov", "content"),
        ("Skip the one about the insurance quote", "content"),
        ("Clear it \x1b[2J", "control character"),
    ],
)
@pytest.mark.parametrize("with_arguments", [True, False])
def test_what_belongs_to_one_app_or_task_is_rejected(line, kind, with_arguments):
    assert kind in faults(line, with_arguments=with_arguments)[0]


def test_every_part_of_an_entry_is_read_but_for_lines_that_passed_before():
    entry = Entry(condition="In Mail", steps=["Tap Send"], failures=["Tap [3]"], checks=["See Petrov"])
    assert len(lint().faults(entry)) == 4
    assert len(lint().faults(entry, known={"Tap Send"})) == 3


def test_an_instruction_in_general_words_passes():
    general = lint().general('Enter "Printer repair" in Mail and press Send.')
    assert general == "enter the given value in the given value and tap the right button."
    assert faults(general) == []
