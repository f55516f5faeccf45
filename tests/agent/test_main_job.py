"""The installed command, litellm and uiautomator2, with a scripted model and the demo phone on loopback."""

import json
import os
import signal
import subprocess
from pathlib import Path

import pytest

from skillkit_runtime.worlds.demo.state import Email
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.agent.helpers import everything_in_git, git, is_send, taught
from tests.command import SKILLKIT, skillkit, skillkit_json
from tests.model_server import ModelServer, prompt_text
from tests.scripted import BETTER_PLAN, Interviewer, Turns, job_of, tap, write

KEVIN = "Send an interview email to Kevin"


@pytest.fixture
def served(demo):
    with VirtualPhone(demo) as phone:
        yield phone


def command(served, skills, instruction, server=None, *, code=0, env=None):
    model = ("--model", "openai/scripted", "--api-base", server.url) if server else ()
    options = ("--library", skills.root, "--no-starters", "--yes", *model)
    return skillkit_json("run", instruction, *options, env=served.environment | (env or {}), code=code)


def serve(script):
    return ModelServer(lambda body: script.reply(prompt_text(body)))


def test_the_interview_email_fails_is_revised_succeeds_and_is_reused(demo, served, skills):
    with serve(Interviewer()) as server:
        first = command(served, skills, KEVIN, server)
        assert (first["status"], first["attempts"], first["skill"]) == ("succeeded", 2, "interview-email")
        assert [email.to for email in demo.state.sent] == [demo.state.candidates["Kevin"]]
        assert first["model_calls"] == len(server.requests)

        log = git(skills, "log", "-p", "--reverse")
        assert git(skills, "log", "--reverse", "--format=%s").split("\n")[-4:-1] == [
            "Draft interview-email",
            "Revise interview-email",
            "Learn interview-email",
        ]
        assert "+2. Open the CV and read the address." in log
        assert "Cause: The agent stopped at the file name and never read the CV." in log
        assert f"Run: {Path(first['trace']).name}" in log

        critics = [json.dumps(body) for body in server.requests if job_of(prompt_text(body)) == "criticise"]
        assert len(critics) == 2
        for private in ("PRIVATE-REASONING", "plan.md", "Find the CV", "Open the CV", "never read the CV"):
            assert not any(private in request for request in critics)

        second = command(served, skills, "Invite Maria to an interview", server)
    assert (second["status"], second["skill"], second["attempts"]) == ("succeeded", "interview-email", 1)
    assert [email.to for email in demo.state.sent[:-1]] == [demo.state.candidates["Maria"]]
    assert "Invite {candidate} to an interview" in skills.get("interview-email").metadata.phrasings


@pytest.mark.parametrize("fault", ["cut", "500", "unplug"])
def test_no_second_email_after_a_fault_just_after_send(demo, served, skills, fault):
    taught(skills, "interview-email")
    served.after(is_send, fault)
    first = command(served, skills, KEVIN, code=3)
    assert "not known whether" in first["reason"]
    served.state = "device"

    again = command(served, skills, KEVIN, code=3)
    assert (again["steps"], len(demo.state.sent)) == (0, 1)
    command(served, skills, "Send an interview email to Maria")

    [entry] = skillkit_json("resolve")["unresolved"]
    assert skillkit_json("resolve", entry["id"])["unresolved"] == []
    command(served, skills, KEVIN)
    assert len(demo.state.sent) == 3


def test_no_second_email_after_a_kill_just_after_send(demo, served, skills):
    with serve(Interviewer(BETTER_PLAN)) as server:
        options = [
            "--library",
            skills.root,
            "--no-starters",
            "--yes",
            "--model",
            "openai/x",
            "--api-base",
            server.url,
        ]
        process = subprocess.Popen(
            [SKILLKIT, "run", KEVIN, *options], env=os.environ | served.environment, stdin=subprocess.DEVNULL
        )
        served.after(is_send, lambda: (process.send_signal(signal.SIGKILL), process.wait()))
        assert process.wait(120) == -signal.SIGKILL
        again = command(served, skills, KEVIN, server, code=3)
    assert "skillkit resolve" in again["reason"]
    assert len(demo.state.sent) == 1


def test_markers_reach_no_git_object_and_the_secret_no_file_or_request(demo, served, skills):
    demo.state.inbox.insert(
        0, Email("zq@inboxmarker.example", "me", "Xylomarker plans", "the zorblat is at 4471", "Quillon Vex")
    )
    demo.state.password = secret = "s3cret-MARKER-77"
    leak = "Saw Xylomarker plans from Quillon Vex (zq@inboxmarker.example), zorblat 4471; typed argmarker@example.org."

    class Leaky(Turns):
        def draft(self, prompt):
            arguments = [{"name": "email", "value": "argmarker@example.org"}]
            return {
                "id": "sign-in-argmarker",
                "intent": "Sign in as argmarker@example.org",
                "keywords": ["argmarker", "shop"],
                "arguments": arguments,
                "plan": "1. Type argmarker@example.org.",
            }

        def criticise(self, prompt):
            return (
                {"succeeded": True, "evidence": ["Signed in"]}
                if "Signed in" in prompt
                else {"succeeded": False, "cause": leak, "suggestions": [leak]}
            )

        def revise(self, prompt):
            return {"plan": f"1. {leak}", "backup": leak.lower()}

    script = Leaky(
        lambda p: [
            {"do": "launch", "text": "Mail"},
            {"do": "append", "file": "recover.md", "text": leak},
            {"do": "done"},
        ],
        lambda p: [{"do": "launch", "text": "Shop"}],
        lambda p: [tap(p, "Account")],
        lambda p: [
            write(p, "Email", "argmarker@example.org"),
            {**write(p, "Password", "SHOP"), "do": "secret"},
            tap(p, "Sign in"),
        ],
        lambda p: [{"do": "done"}],
    )
    assert (
        skillkit("secret", "set", "SHOP", "--app", "org.skillkit.demo.market", "--from-env").returncode == 0
    )
    with serve(script) as server:
        result = command(
            served,
            skills,
            "Sign in to Shop as argmarker@example.org",
            server,
            env={"SKILLKIT_SECRET_SHOP": secret},
        )
    assert demo.state.accounts == ["argmarker@example.org"]
    assert len(result["commits"]) == 4
    assert "secret: SHOP" in skills.get(result["skill"]).files["flow.yaml"]
    stored = everything_in_git(skills).lower()
    assert "{email}" in stored
    for marker in ("argmarker", "xylomarker", "quillon", "inboxmarker", "zorblat", "4471", secret.lower()):
        assert marker not in stored
    files = [
        path
        for folder in (Path(os.environ["SKILLKIT_HOME"]), skills.root)
        for path in folder.rglob("*")
        if path.is_file()
    ]
    assert any(path.name == "trace.json" for path in files)
    assert not any(secret.encode() in path.read_bytes() for path in files)
    assert secret not in json.dumps([server.requests, result])


def test_the_demo_needs_no_phone_and_no_model():
    result = skillkit("run", "send interview email", "--arg", "candidate=Kevin", "--device", "demo", "--yes")
    assert result.returncode == 0, result.stderr
    assert "0 model calls" in result.stdout
    assert "Dear Kevin" in result.stdout


def test_unattended_it_stops_before_sending_and_shows_the_values():
    result = skillkit_json("run", "Send an interview email to Maria", "--device", "demo", code=3)
    assert (result["status"], result["changes"]) == ("stopped", [])
    assert 'field Subject = "Interview invitation"' in result["reason"]


def test_a_dry_run_shows_the_steps_and_touches_nothing(served, skills):
    plan = skillkit_json("run", KEVIN, "--dry-run", "--library", skills.root, env=served.environment)
    assert (plan["skill"], plan["args"]) == ("send-interview-email", {"candidate": "Kevin"})
    assert any("(irreversible)" in step for step in plan["steps"])
    assert served.actions == []


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "empty"),
        ([], "Missing argument"),
        ([KEVIN, "--arg", "candidate"], "NAME=VALUE"),
        ([KEVIN, "--arg", "candidate=Maria"], "--arg says Maria"),
        ([KEVIN, "--arg", "colour=red"], "no argument colour"),
    ],
)
def test_wrong_usage_names_its_cause(arguments, message):
    assert message in skillkit_json("run", *arguments, "--device", "demo", "--yes", code=2)["error"]


def test_eval_counts_the_outcomes():
    result = skillkit_json("eval", "demo", "--tasks", "set-alarm,cart-total", "--seeds", "2")
    assert [result[key] for key in ("episodes", "successes", "wrong", "model_calls")] == [4, 2, 0, 0]
