import subprocess

import pytest

from skillkit import Library, Screen
from skillkit.errors import SkillkitError, UsageError
from skillkit.library import checking
from skillkit.library.review import reviews
from skillkit.library.workflows import BRANCH, categories, record_categories, with_app
from skillkit_runtime.agent.guidance import Briefing
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.agent.safety.barred import set_barred
from skillkit_runtime.learning.workflows.entries import Provenance, in_words
from skillkit_runtime.learning.workflows.guidance import WorkflowGuidance
from skillkit_runtime.learning.workflows.lint import Lint
from skillkit_runtime.learning.workflows.sources import learn, source_entries
from skillkit_runtime.learning.workflows.synthesis import consolidate, synthesise
from skillkit_runtime.traces.store import TraceWriter
from tests.command import skillkit, skillkit_json
from tests.model_server import ModelServer
from tests.scripted import Turns
from tests.workflows.helpers import ALARM, SEND, SENDING, TIMING, Replies, shown

MAIL, CLOCK = "org.skillkit.demo.mail", "org.skillkit.demo.clock"


def git(library, *arguments):
    command = ["git", "-C", library.root, "-c", "user.name=A", "-c", "user.email=a@example.com", *arguments]
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def assign(library, app, name):
    return record_categories(library, lambda known: with_app(known, name, app), "Assign")


def of(app, entry):
    return entry.model_copy(update={"provenance": Provenance(apps=(app,))})


@pytest.fixture
def email(skills):
    learn(skills, Replies(SENDING), [shown()], "Email")
    return skills


def test_each_kind_of_task_gets_one_bounded_prompt_with_its_failures():
    traces = [*(shown(seed=seed % 3) for seed in range(30)), shown(cut=1), shown("archive-email")]
    model, told = Replies(SENDING, {}), []
    (entry,) = synthesise(model, traces, progress=told.append)
    assert entry.content == SEND.content and "saw no workflow" in told[1]
    assert (model.prompts[0].count("Succeeded. Task"), model.prompts[0].count("Failed. Task")) == (3, 1)
    assert "Message sent" in model.prompts[0] and len(model.prompts[0]) < 8000


def test_one_apps_entries_are_copied_with_no_call():
    own = [of(MAIL, SEND), of(MAIL, ALARM)]
    assert consolidate(Replies(), own[:1], own, Lint([])) == own


def test_learning_an_app_again_replaces_its_older_wording(email):
    learn(email, Replies(SENDING | {"condition": "Someone is to be written to"}), [shown()], "email")
    assert [entry.condition for entry in source_entries(email, "email")] == ["Someone is to be written to"]


def test_two_apps_entries_are_merged_without_their_names_and_nothing_is_lost():
    old = of("com.old.post", SEND)
    new = of(MAIL, SEND.model_copy(update={"failures": ["Forgetting the subject"]}))
    model = Replies({"number": 1, "steps": ["Write the message", "Send it"]})
    (merged,) = consolidate(model, [old], [new], Lint([shown()]))
    assert merged.steps == ["Write the message", "Send it"] and merged.failures == old.failures + new.failures
    assert merged.provenance.apps == ("com.old.post", MAIL) and "demo" not in model.prompts[0]
    for replies in ([{"number": 0}], [{"number": 1, "steps": ["Tap Send"]}] * 4, [{"number": 7}] * 4):
        assert consolidate(Replies(*replies), [old], [new], Lint([shown()])) == [old, new]


def test_learning_commits_one_file_that_is_no_skill(email):
    assert [entry.content for entry in source_entries(email, "email")] == [SEND.content]
    assert source_entries(email, "maps") == [] == source_entries(Library(email.root / "none"), "maps")
    assert categories(email)["email"].apps == {MAIL: "Mail"}
    assert git(email, "ls-files") == "workflows/email.yaml\n" and not git(email, "status", "--short")
    assert email.folders() == {} and checking.check(email, checking.folders_to_check(email)) == []
    assert email.folder("workflows") == email.root / "skills/workflows"
    assert learn(email, Replies(SENDING), [shown()], "email").commit is None


def test_nothing_personal_reaches_git(skills):
    leaks = [SENDING | {"steps": [step]} for step in ("Write to Moreno", "Skip Petrov", "Say printer repair")]
    with pytest.raises(SkillkitError, match="no entry that passed"):
        learn(skills, Replies(*leaks, leaks[0], leaks[0]), [shown()], "email")
    assert not skills.root.exists()
    with pytest.raises(UsageError, match="e-mail address"):
        record_categories(skills, lambda known: with_app(known, "email", MAIL, "ann@corp.com"), "Assign")


def test_wrong_traces_are_refused_before_any_call(email):
    with pytest.raises(UsageError, match="is in the category email"):
        learn(email, Replies(), [shown()], "chat")
    with pytest.raises(UsageError, match="cannot name a category"):
        learn(email, Replies(), [shown()], "../chat")
    set_barred(MAIL, barred=True)
    with pytest.raises(UsageError, match="barred"):
        learn(email, Replies(), [shown()], "email")


def test_the_users_unfinished_work_is_left_alone(email):
    (email.root / "notes.txt").write_text("mine")
    git(email, "add", "notes.txt")
    assert assign(email, MAIL, "chat").branch is None
    assert {name: one.apps for name, one in categories(email).items()} == {
        "chat": {MAIL: "Mail"},
        "email": {},
    }
    file = email.root / "workflows/chat.yaml"
    file.write_text(text := file.read_text() + "# mine\n")
    assert assign(email, CLOCK, "chat").branch == BRANCH and file.read_text() == text
    assert git(email, "status", "--short") == "A  notes.txt\n M workflows/chat.yaml\n"


def test_with_a_remote_changes_wait_unused_until_merged(email):
    git(email, "remote", "add", "origin", str(email.root.parent / "remote"))
    head = git(email, "rev-parse", "HEAD")
    assert learn(email, Replies(TIMING), [shown("set-alarm")], "time").branch == BRANCH
    assert assign(email, "com.other.clock", "time").branch == BRANCH
    assert git(email, "rev-parse", "HEAD") == head and source_entries(email, "time") == [] == reviews(email)
    git(email, "merge", BRANCH)
    assert list(categories(email)["time"].apps) == [CLOCK, "com.other.clock"]
    assert assign(email, CLOCK, "time").branch is None


def test_check_finds_faults_in_files_as_people_save_them(email):
    text = f"format: 1\napps:\n  {MAIL}: Mail\nentries:\n"
    text += "- condition: Any\n  steps:\n  - Tap at 10,200\n  - Ask ann@corp.com\n"
    (email.root / "workflows/post.yaml").write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    (email.root / "workflows/broken.yaml").write_text("format: 1\nentries:\n- condition: Any\n")
    found = [(problem.file.rpartition("/")[2], problem.line) for problem in checking.check(email, [])]
    assert sorted(found) == [("broken.yaml", 3), ("post.yaml", 3), ("post.yaml", 7), ("post.yaml", 8)]
    assert SEND.condition in WorkflowGuidance(email).text("Open Mail", Screen([]), [])


def test_guidance_is_for_the_app_in_use_or_named(email, tmp_path):
    guidance, mail, clock = (
        WorkflowGuidance(email),
        shown().steps[1].screen,
        shown("set-alarm").steps[1].screen,
    )
    assert (
        guidance.text("Answer Ann", mail, []) == guidance.text("Look in mail", clock, []) == in_words([SEND])
    )
    assert guidance.text('Set an alarm called "Mail"', clock, []) == ""
    assert WorkflowGuidance(Library(tmp_path / "none")).text("Look in Mail", mail, []) == ""


@pytest.mark.parametrize(("app", "guided"), [("Mail", [False, True]), ("Clock", [False])])
def test_entries_guide_the_draft_and_the_run(email, demo, app, guided):
    class Agent(Turns):
        def draft(self, prompt):
            return super().draft(prompt) | {"apps": [app]}

    model = Agent(lambda prompt: [{"do": "launch", "text": app}])
    briefing = Briefing([WorkflowGuidance(email)])
    run_task(Setup(demo, email, model, starters=False, briefing=briefing), "Write to Ann")
    assert [SEND.condition in prompt for prompt in model.asked("draft")] == guided
    assert [SEND.condition in prompt for prompt in model.asked("act")[:2]] == [False, app == "Mail"]


def test_the_commands(skills, tmp_path):
    TraceWriter(shown(), tmp_path / "traces/one").save()
    where = ("--library", skills.root)
    with ModelServer(lambda body: SENDING) as server:
        model = ("--model", "openai/scripted", "--api-base", server.url)
        learned = skillkit_json(
            "workflow", "learn", tmp_path / "traces", "--category", "email", *model, *where
        )
    assert learned["apps"] == [MAIL] and learned["commit"] == git(skills, "rev-parse", "HEAD").strip()
    site = "https://ann:pw@post.example.com/inbox?id=7"
    skillkit_json("workflow", "assign", site, "--category", "email", "--name", "Post", *where)
    apps = {MAIL: "Mail", "https://post.example.com": "Post"}
    assert skillkit_json("workflow", "list", *where) == [{"category": "email", "apps": apps, "entries": 1}]
    assert skillkit_json("workflow", "show", "email", *where)["entries"] == learned["entries"]
    wrong = skillkit("workflow", "assign", "Mail", "--category", "email", *where)
    assert wrong.returncode == 2 and "neither a package" in wrong.stderr
