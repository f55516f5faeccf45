"""The rules of a real phone, with a host at the controls."""

from contextlib import contextmanager
from operator import methodcaller

import pytest

from skillkit import Library
from skillkit.library.library import Change
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import Skill
from skillkit_runtime.agent.person import Nobody
from skillkit_runtime.agent.safety import journal, secrets
from skillkit_runtime.agent.safety.barred import set_barred
from skillkit_runtime.devices.base import DeviceLost
from skillkit_runtime.interfaces.connect import Connection
from skillkit_runtime.interfaces.host import desk
from skillkit_runtime.traces.store import load_trace, trace_folders
from skillkit_runtime.worlds.demo.phone import DemoPhone
from tests.hosting.host import EMAIL, OTHER_EMAIL, SEND, WRITE_EMAIL, move
from tests.scripted import Answers


@pytest.fixture
def phone(monkeypatch):
    """A phone that keeps its state between sessions, as a real one does."""
    phone = DemoPhone()

    @contextmanager
    def lend(name, **options):
        phone.held = True
        yield Connection(phone)
        phone.held = False

    monkeypatch.setattr("skillkit_runtime.interfaces.api.open_device", lend)
    return phone


class Host:
    listens = True

    def __init__(self, user=None, **options):
        self.desk = desk.Desk(desk.Options(starters=False, **options), desk.Relay(self._ask))
        self._user = user or Nobody()

    def _ask(self, question, options):
        return options[self._user.choose(question, options)] if options else self._user.ask(question)

    def call(self, command, **arguments):
        replies = []
        self.desk.answer(
            methodcaller(command, **arguments), lambda reply: replies.append(reply) or self.listens
        )
        [reply] = replies
        if "screen" in reply.data:
            self.view = reply.data
        return reply

    def start(self, instruction, steps=(), **args):
        assert self.call("start", instruction=instruction, args=args).exit_code == 0
        for step in steps:
            assert (reply := self.act(*step)).exit_code == 0, reply.text
        return self

    def act(self, *step, view=None, **more):
        return self.call("act", note="", **move(view or self.view, *step, **more))

    def finish(self, *evidence, answer="", failure=""):
        return self.call("finish", evidence=list(evidence), answer=answer, failure=failure)

    def run(self, instruction, **args):
        return self.call("run", instruction=instruction, args=args, progress=print)


def library_text():
    library = Library.locate()
    return "".join(text for name in library.folders() for text in library.files(name).values())


def test_a_hosts_word_clears_no_label_and_classifies_no_swipe_or_enter(phone):
    host = Host().start(EMAIL, WRITE_EMAIL[:1])
    assert host.act("swipe", "Elena Rossi", "left", irreversible=False).exit_code == 3
    for step in WRITE_EMAIL[1:]:
        host.act(*step)
    assert host.act("key", None, "enter", irreversible=False).exit_code == 3
    assert host.act(*SEND, irreversible=False).exit_code == 3
    assert phone.changes() == []


def test_a_host_can_raise_the_flag(phone):
    assert Host().start(EMAIL, WRITE_EMAIL[:1]).act("tap", "Compose", irreversible=True).exit_code == 3


def test_a_number_means_the_element_of_the_screen_that_it_was_chosen_on(phone):
    host = Host(yes=True).start(EMAIL, WRITE_EMAIL[:1])
    inbox = host.view
    host.act("tap", "Compose")
    form = host.view

    stale = host.act("tap", "More options", view=inbox)
    assert stale.exit_code == 1 and "had changed" in stale.text and stale.data["text"] == form["text"]
    assert [host.act(*step, view=form).exit_code for step in WRITE_EMAIL[2:]] == [0, 0, 0]
    assert host.act(*SEND, screen=None).exit_code == 2
    assert phone.changes() == []


@pytest.mark.parametrize("evidence", [[], ["Message sent"], ["Lunch", "Message sent"], ["Settings"]])
def test_a_claim_that_the_screens_do_not_bear_out_verifies_nothing(phone, evidence):
    host = Host(yes=True).start(EMAIL, WRITE_EMAIL)
    assert host.finish(*evidence, answer="Done").exit_code == 1
    assert Library.locate().folders() == {}

    host.act(*SEND)
    assert host.finish("Message sent").data["status"] == "succeeded"
    assert not phone.held and not journal.unresolved()
    assert not any(private in library_text() for private in ("ann@", "Lunch", "Noon", "Elena"))


@pytest.mark.parametrize(("answer", "replays"), [("no", False), ("yes", True)])
def test_composed_text_is_replayed_only_if_the_user_approves_it(phone, answer, replays):
    user = Answers(answer)
    host = Host(user, yes=True).start('Email ann@example.com about "Lunch"', [*WRITE_EMAIL, SEND])
    taught = host.finish("Message sent").data

    assert "Noon at the usual place?" in user.questions[0]
    assert ("Noon" in library_text(), "needs a model" not in taught["reason"]) == (replays, replays)
    assert host.run('Email bo@example.org about "Keys"').exit_code == (0 if replays else 3)
    assert len(phone.state.sent) == len(DemoPhone().state.sent) + 1 + replays


def test_a_question_is_taught_with_its_answer(phone):
    first, second = phone.state.contacts[:2]
    host = Host().start(f"What is the phone number of {first.name}?", [("launch", None, "Contacts")])
    host.act("tap", first.name)
    assert host.finish(first.phone, answer=first.phone).data["answer"] == first.phone
    assert host.run(f"What is the phone number of {second.name}?").data["answer"] == second.phone


def test_trust_covers_a_skills_runs_and_not_a_host_that_uses_its_words(phone):
    skill = Host(yes=True).start(EMAIL, [*WRITE_EMAIL, SEND]).finish("Message sent").data["skill"]
    assert Host().run(OTHER_EMAIL).exit_code == 3
    phone.reset("send-email", 0)
    Library.locate().trust(Library.locate().get(skill))

    assert Host().run(OTHER_EMAIL).exit_code == 0
    assert Host().start(EMAIL, WRITE_EMAIL).act(*SEND).exit_code == 3


def test_a_change_to_what_a_verified_skill_sends_waits_for_review(phone):
    skill = Host(yes=True).start(EMAIL, [*WRITE_EMAIL, SEND]).finish("Message sent").data["skill"]
    before = Library.locate().get(skill)
    phone.reset("send-email", 0)
    swapped = [*WRITE_EMAIL[:3], ("type", "Subject", WRITE_EMAIL[4][2]), ("type", "Body", "Lunch"), SEND]

    again = Host(yes=True).start(EMAIL, swapped).finish("Message sent").data

    assert again["skill"] == skill and again["branch"]
    assert Library.locate().get(skill) == before


def test_a_step_that_a_host_adds_to_a_verified_skill_waits_for_review(phone):
    library, task = Library.locate(), f"Open the contact {phone.state.contacts[0].name}"
    steps = [("launch", None, "Contacts"), ("tap", phone.state.contacts[0].name)]
    number = phone.state.contacts[0].phone
    skill = Host().start(task, steps).finish(number).data["skill"]
    before = library.get(skill)
    Host().start("Leave it", [("key", None, "back")] * 2).finish(failure="Only tidying.")

    again = Host().start(task, [("launch", None, "Clock"), *steps]).finish(number).data

    assert again["branch"] and library.get(skill) == before


@pytest.mark.parametrize("trusted", [False, True])
def test_a_hosts_first_flow_for_a_trusted_skill_waits_for_review(phone, trusted):
    library, contact = Library.locate(), phone.state.contacts[0]
    metadata = Metadata(format=1, id="look", intent="Look", status="verified", phrasings=["Open my contacts"])
    skill = Skill.new(metadata, "1. Open them.\n")
    library.record(Change(None, skill, "Add look", "By hand.", "none", proven=True))
    if trusted:
        library.trust(skill)

    result = Host().start("Open my contacts", [("launch", None, "Contacts")]).finish(contact.name).data

    assert result["commits"] and bool(result["branch"]) == trusted


def test_an_abandoned_send_blocks_its_repetition(phone):
    Host(yes=True).start(EMAIL, [*WRITE_EMAIL, SEND]).desk.close("idle.")
    assert not phone.held and load_trace(trace_folders()[-1]).status == "stopped"

    again = Host(yes=True).start(EMAIL, WRITE_EMAIL).act(*SEND)
    assert again.exit_code == 3 and f"skillkit resolve {journal.unresolved()[0].id}" in again.text
    assert len(phone.changes()) == 1


def test_a_lost_phone_ends_the_session_with_the_send_in_the_journal(phone, monkeypatch):
    host = Host(yes=True).start(EMAIL, WRITE_EMAIL)

    def unplugged(action):
        raise DeviceLost("The cable came out.")

    monkeypatch.setattr(phone, "act", unplugged)
    assert "skillkit resolve" in host.act(*SEND).text
    assert not phone.held and len(journal.unresolved()) == 1
    assert "The cable came out" in host.finish("Message sent").text


def test_barred_apps_and_secrets_stay_out_of_reach(phone, monkeypatch):
    monkeypatch.setenv("SKILLKIT_SECRET_SHOP", "open-sesame")
    secrets.store("SHOP", "org.skillkit.demo.market", None)
    set_barred("org.skillkit.demo.files", barred=True)
    host = Host(yes=True).start(EMAIL)

    assert "Files" not in host.view["apps"] and "barred" in host.act("launch", None, "Files").text
    host.act(*WRITE_EMAIL[0])
    host.act(*WRITE_EMAIL[1])
    assert "belongs to another app" in host.act("secret", "Body", "SHOP").text
    assert "open-sesame" not in str(phone.drafts())


@pytest.mark.parametrize(("answer", "copies"), [("no", 0), ("yes", 1)])
def test_a_file_that_the_host_names_is_copied_only_if_the_user_agrees(phone, tmp_path, answer, copies):
    file = tmp_path / "diary.txt"
    file.write_text("Dear diary")
    user = Answers(answer)
    Host(user).start("Copy it", file=str(file)).act("push", None, "/sdcard/Download/a.txt", file=str(file))
    assert str(file) in user.questions[0] and len(phone.changes()) == copies


def test_one_task_at_a_time(phone):
    host = Host()
    assert host.call("start", instruction=" ", args={}).exit_code == 2 and not phone.held
    host.start(EMAIL)
    assert host.run(EMAIL).exit_code == 2 and phone.held
    assert host.finish(failure="No way on.").data["status"] == "failed"
    assert host.call("screen", picture=False).exit_code == 2 and not phone.held


def test_a_success_that_reached_no_host_stays_blocked(phone):
    host = Host(yes=True).start(EMAIL, [*WRITE_EMAIL, SEND])
    host.listens = False
    assert host.finish("Message sent").data["status"] == "succeeded"
    assert "skillkit resolve" in Host(yes=True).run(EMAIL).text
    assert len(phone.state.sent) == 1
