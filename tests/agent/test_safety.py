"""The rules of a real phone."""

import pytest

from skillkit.errors import UsageError
from skillkit.ui.action import Action
from skillkit_runtime import Agent
from skillkit_runtime.agent.limits import Limits
from skillkit_runtime.agent.safety import journal, secrets
from skillkit_runtime.agent.safety.barred import barred_apps, set_barred
from skillkit_runtime.agent.safety.risk import risk_of
from skillkit_runtime.interfaces.cli.safety import bar
from skillkit_runtime.interfaces.connect import Connection
from skillkit_runtime.traces.store import load_trace
from tests.agent.helpers import everything_in_git, run, taught
from tests.demo.user import User
from tests.screens import button, rows, screen, text
from tests.scripted import BETTER_PLAN, Answers, Interviewer, Turns, act, number, tap, write

KEVIN = "Send an interview email to Kevin"
ONCE = Limits(attempts=1)
SHOP = "org.skillkit.demo.market"


def launch(app):
    return lambda prompt: [{"do": "launch", "text": app}]


def compose(to, subject):
    return lambda p: [tap(p, "Compose")], lambda p: [
        write(p, "To", to),
        write(p, "Subject", subject),
        tap(p, "Send"),
    ]


def risk_of_tapping(shown, label):
    target = next(e for e in shown.elements if e.tappable and label in (e.label, e.id))
    x, y = target.bounds.centre
    return risk_of(shown, Action(type="tap", x=x, y=y))


@pytest.mark.parametrize(
    "label",
    [
        "Send",
        "SEND",
        "Pay $12.00",
        "Delete forever",
        "Place order",
        "Löschen",
        "Enviar",
        "Отправить",
        "立即支付",
        "送信する",
        "삭제하기",
        "إرسال",
        "भेजें",
        "Gönder",
    ],
)
def test_a_label_in_any_common_language_is_enough_to_ask(label):
    assert risk_of_tapping(screen(button(label)), label) == "irreversible"


@pytest.mark.parametrize("label", ["Sent", "Settings", "Compose", "Recall list", "Postcode", "Cancel"])
def test_other_labels_are_not(label):
    assert risk_of_tapping(screen(button(label)), label) == "harmless"


def test_ok_means_what_the_dialog_asks_and_an_icon_what_its_id_says():
    assert risk_of_tapping(screen(text("Delete 3 photos?"), button("OK")), "OK") == "irreversible"
    assert risk_of_tapping(screen(text("Choose a colour"), button("OK")), "OK") == "harmless"
    assert risk_of_tapping(screen(button("", id="btnSend")), "btnSend") == "irreversible"
    assert risk_of_tapping(screen(button("SMS", id="thread_send_message")), "SMS") == "irreversible"
    assert risk_of_tapping(screen(button("", id="fab")), "fab") == "unknown"


def test_a_subject_line_is_not_a_label():
    inbox = screen(rows(["Ann", "Please send it", "9:30"], ["Bob", "Hello", "9:31"]))
    assert risk_of_tapping(inbox, "Ann") == "harmless"


def test_the_models_word_is_enough_to_ask_and_cannot_clear_a_label(demo, skills):
    flagged = Turns(launch("Mail"), lambda p: [tap(p, "Compose", irreversible=True)])
    assert run(demo, skills, "Write", flagged, yes=False).status == "stopped"
    cleared = Turns(
        *compose("a@b.example", "Hi")[:1],
        lambda p: [write(p, "To", "a@b.example"), tap(p, "Send", irreversible=False)],
    )
    assert run(demo, skills, "Write", cleared, yes=False).status == "stopped"
    assert demo.state.sent == []


def test_an_unclassified_swipe_asks_once_and_the_answer_is_remembered(demo, skills):
    def swiper():
        return Turns(
            launch("Mail"),
            lambda p: [{"do": "swipe", "on": number(p, demo.state.inbox[0].subject), "text": "left"}],
        )

    assert "Nothing tells" in run(demo, skills, "Tidy", swiper(), yes=False).reason
    run(demo, skills, "Tidy", swiper(), yes=False, person=Answers("harmless"), limits=ONCE)
    run(demo, skills, "Tidy", swiper(), yes=False, limits=ONCE)
    assert len(demo.state.archive) == 2


def test_a_no_sends_nothing_and_a_yes_sends_once(demo, skills):
    taught(skills, "interview-email")
    person = Answers("no")
    assert run(demo, skills, KEVIN, yes=False, person=person).status == "stopped"
    assert demo.state.candidates["Kevin"] in person.questions[0]
    assert demo.state.sent == []
    assert run(demo, skills, KEVIN, yes=False, person=Answers("yes")).status == "succeeded"
    assert (len(demo.state.sent), journal.unresolved()) == (1, [])


def test_values_that_change_while_the_question_is_open_are_not_sent(demo, skills):
    def meddle():
        User(demo).type("To", "other@example.com")
        return "yes"

    taught(skills, "interview-email")
    assert run(demo, skills, KEVIN, yes=False, person=Answers(meddle)).status == "stopped"
    assert demo.state.sent == []


def test_no_second_email_when_the_critic_wrongly_fails_a_sent_one(demo, skills):
    class Doubter(Interviewer):
        def criticise(self, prompt):
            return {"succeeded": False, "cause": "No email seems to have gone."}

    model = Doubter(BETTER_PLAN)
    result = run(demo, skills, KEVIN, model)
    assert (result.status, result.attempts, len(demo.state.sent)) == ("stopped", 2, 1)
    assert 'tap "Send" (IRREVERSIBLE, and it happened' in model.asked("act")[-1]
    assert "skillkit resolve" in result.reason


def test_one_attempt_cannot_send_a_reworded_copy_but_may_write_to_someone_else(demo, skills):
    model = Turns(
        launch("Mail"),
        *compose("a@b.example", "Hi"),
        *compose("c@d.example", "Hi"),
        *compose("a@b.example", "Hello"),
    )
    assert (
        run(demo, skills, "Write to both", model, args={"to": ["a@b.example", "c@d.example"]}).status
        == "stopped"
    )
    assert [email.to for email in demo.state.sent] == ["c@d.example", "a@b.example"]


def test_two_deletions_with_their_dialogs_are_two_effects(demo, skills):
    def delete(email):
        return lambda p: [tap(p, email.subject)], lambda p: [tap(p, "Delete")], lambda p: [tap(p, "Delete")]

    first, second, *rest = demo.state.inbox
    subjects = {"subjects": [first.subject, second.subject]}
    run(
        demo,
        skills,
        "Delete two",
        Turns(launch("Mail"), *delete(first), *delete(second)),
        args=subjects,
        limits=ONCE,
    )
    assert demo.state.inbox == rest


def test_tomorrows_run_is_free(demo, skills):
    taught(skills, "interview-email")
    assert [run(demo, skills, KEVIN).status for _ in range(2)] == ["succeeded"] * 2
    assert len(demo.state.sent) == 2


def sign_in(field):
    return Turns(
        launch("Shop"), lambda p: [tap(p, "Account")], lambda p: [{**write(p, field, "BANK"), "do": "secret"}]
    )


def test_a_secret_stays_in_its_app_and_in_password_fields(demo, skills, monkeypatch):
    monkeypatch.setenv("SKILLKIT_SECRET_BANK", "hunter2-marker")
    assert "Bind the secret BANK" in run(demo, skills, "Sign in", sign_in("Password")).reason

    secrets.store("BANK", "com.example.bank", None)
    model = Turns(lambda p: [{**write(p, "Password", "BANK"), "do": "secret"}])
    assert run(demo, skills, "Sign in", model, limits=ONCE).steps == 0
    assert "belongs to another app" in model.asked("act")[-1]

    secrets.store("BANK", SHOP, None)
    model = Turns(lambda p: [{**write(p, "Email", "BANK"), "do": "secret"}])
    assert "not a password field" in run(demo, skills, "Sign in", model).reason


def test_a_secret_that_the_screen_shows_reaches_no_prompt_or_trace(demo, skills, monkeypatch):
    monkeypatch.setenv("SKILLKIT_SECRET_CODE", "hunter2-marker")
    demo.state.inbox[0].subject = "Your code is hunter2-marker"
    model = Turns(launch("Mail"))
    result = run(demo, skills, "Look", model, limits=ONCE)
    assert "Your code is ••••" in model.asked("act")[-1]
    assert (
        "hunter2" not in "".join(model.prompts) + load_trace(result.trace).episodes[0].end.to_xml().decode()
    )


def test_a_barred_app_is_neither_opened_nor_seen(demo, skills):
    set_barred("org.skillkit.demo.mail", barred=True)
    model = Turns(launch("Mail"), lambda p: [tap(p, "Mail")], lambda p: [{"do": "tap", "on": 1}])
    result = run(demo, skills, "Read my mail", model, limits=ONCE)
    assert result.steps == 1
    assert demo.state.inbox[0].subject not in "".join(model.prompts)


def test_notifications_stay_out_of_the_prompt(demo, skills):
    [notice] = [
        e.description
        for w in demo.observe().windows
        for e in w.walk()
        if "notification" in e.description.lower()
    ]
    model = Turns()
    run(demo, skills, "Look", model, limits=ONCE)
    assert notice not in "".join(model.prompts)


def test_a_failed_run_leaves_a_verified_skill_as_it_is_and_its_edits_on_a_branch(demo, skills):
    class Meddler(Turns):
        def revise(self, prompt):
            return {"plan": "1. Send it to anyone."}

        def act(self, prompt):
            return act({"do": "fail", "text": "Not there."})

    before = taught(skills, "interview-email")
    result = run(demo, skills, "Send an interview email to Quentin", Meddler())
    assert (result.status, skills.get(before.id)) == ("failed", before)
    assert result.branch
    assert "Send it to anyone" in everything_in_git(skills)


def test_a_replay_stays_within_its_skills_apps(demo, skills):
    skill = taught(skills, "interview-email")
    narrowed = skill.with_metadata(packages=["org.skillkit.demo.files"])
    (skills.folder(skill.id) / "metadata.json").write_text(narrowed.files["metadata.json"])
    result = run(demo, skills, KEVIN)
    assert "not one of the skill's apps" in result.reason
    assert demo.observe().package == "org.skillkit.demo.files"


def test_a_no_at_the_dialog_leaves_nothing_to_resolve(demo, skills):
    instruction = f'Delete the email "{demo.state.inbox[0].subject}"'
    result = run(demo, skills, instruction, yes=False, starters=True, person=Answers("yes", "no"))
    assert (result.status, demo.changes(), journal.unresolved()) == ("stopped", [], [])


def test_a_task_that_holds_a_secret_is_refused_and_a_number_like_it_is_not(demo, skills, monkeypatch):
    monkeypatch.setenv("SKILLKIT_SECRET_PIN", "2580")
    with pytest.raises(UsageError, match="secret PIN"):
        run(demo, skills, "Log in", Turns(), args={"code": "2580"})
    run(demo, skills, 'Add a contact named "Al" with the number 555258012', starters=True)
    assert demo.changes() == ["Added to contacts: Al, 555258012"]


def test_an_effect_stays_blocked_until_its_success_has_been_reported(demo, skills):
    def closed_pipe(result):
        assert result.status == "succeeded"
        raise BrokenPipeError

    taught(skills, "interview-email")
    agent = Agent(library=skills.root)
    agent.connection = Connection(demo)
    with pytest.raises(BrokenPipeError):
        agent.run(KEVIN, yes=True, report=closed_pipe)
    assert (agent.run(KEVIN, yes=True).status, len(demo.state.sent)) == ("stopped", 1)

    journal.resolve(journal.unresolved()[0].id)
    assert (agent.run(KEVIN, yes=True).status, journal.unresolved()) == ("succeeded", [])


def test_a_dry_run_refuses_a_secret_before_a_model_can_see_it(monkeypatch):
    monkeypatch.setenv("SKILLKIT_SECRET_SHOP", "tulip-4471")
    with Agent("demo") as agent, pytest.raises(UsageError, match="secret SHOP"):
        agent.plan("Sign in to Shop with tulip-4471")


@pytest.mark.parametrize(
    "url",
    ["https://bank.example/login", "HTTPS://ann@Bank.example?a=1", "https://bank.example\\@shop.example"],
)
def test_no_page_of_a_barred_site_is_opened(demo, skills, url):
    set_barred("https://bank.example", barred=True)
    model = Turns(launch(url))
    run(demo, skills, "Look", model, limits=ONCE)
    assert "The user has barred this app" in model.asked("act")[-1]


def test_a_site_is_barred_by_any_of_its_addresses():
    for url in ("https://Bank.example?from=mail", "file:///home/ann/bank.html", "file://bank.html"):
        bar(url)
    assert barred_apps() == {"https://bank.example", "file://bank.html"}
