"""A team's day, through the installed command: two clones, a bare remote and the demo phone."""

import subprocess

from skillkit_runtime.worlds.demo.phone import DemoPhone, Drift
from skillkit_runtime.worlds.virtual.phone import VirtualPhone
from tests.command import skillkit_json
from tests.library.helpers import git
from tests.model_server import ModelServer, prompt_text
from tests.scripted import Repairer, Turns, tap

SKILL = "call-contact"


class Caller(Turns):
    def __init__(self, name):
        super().__init__(
            lambda p: [{"do": "launch", "text": "Contacts"}],
            lambda p: [tap(p, name)],
            lambda p: [tap(p, "Call", irreversible=True)],
            lambda p: [{"do": "done"}],
        )
        self.arguments = [{"name": "name", "value": name}]

    def draft(self, prompt):
        return {
            "id": SKILL,
            "intent": "Call a contact",
            "arguments": self.arguments,
            "plan": "1. Open {name}.\n2. Call.",
        }

    def pick(self, prompt):
        return {"skill": SKILL, "arguments": self.arguments}

    def criticise(self, prompt):
        return {"succeeded": True, "evidence": ["Calling"]}


class Member:
    def __init__(self, folder, remote):
        git(remote.parent, "clone", remote, folder)
        git(folder, "config", "user.name", "Member")
        git(folder, "config", "user.email", "member@example.com")
        self.folder, self.env = folder, {"SKILLKIT_HOME": f"{folder}-home"}

    def __call__(self, *arguments, code=0, env=None):
        return skillkit_json(*arguments, "--library", self.folder, env=self.env | (env or {}), code=code)

    def run(self, instruction, script=None, drift=None, code=0):
        demo = DemoPhone(drift or Drift())
        with VirtualPhone(demo) as phone, ModelServer(lambda body: script.reply(prompt_text(body))) as server:
            model = ("--model", "openai/scripted", "--api-base", server.url) if script else ()
            result = self(
                "run", instruction, "--no-starters", "--yes", *model, env=phone.environment, code=code
            )
        return result | {"called": [contact.name for contact in demo.state.calls]}


def test_learn_propose_add_repair_update_and_roll_back(tmp_path, demo):
    first, second = (contact.name for contact in demo.state.contacts[:2])
    remote = tmp_path / "remote.git"
    subprocess.run(["git", "init", "--quiet", "--bare", "-b", "main", remote], check=True)
    a = Member(tmp_path / "a", remote)
    git(a.folder, "commit", "--allow-empty", "-m", "Start")
    git(a.folder, "push", "-u", "origin", "HEAD:main")
    b = Member(tmp_path / "b", remote)

    assert a.run(f"Call {first}", Caller(first))["branch"] == f"skillkit/{SKILL}"
    a("propose")

    b("add", f"{remote.as_uri()}@skillkit/{SKILL}#{SKILL}")
    assert "has not run here" in b.run(f"Call {second}", code=3)["reason"]
    b("trust", SKILL)
    replayed = b.run(f"Call {second}")
    assert (replayed["called"], replayed["model_calls"]) == ([second], 0)

    updated_app = Drift(2, renamed=True)
    assert b.run(f"Call {second}", drift=updated_app, code=3)["called"] == []
    assert b.run(f"Call {second}", Repairer(), updated_app)["called"] == [second]
    assert b.run(f"Call {first}", drift=updated_app)["called"] == [first]
    b("review", "accept", SKILL)

    assert a.run(f"Give {first} a ring", Caller(first))["called"] == [first]
    a("propose")
    b("update")
    assert b.run(f"Give {second} a ring", drift=updated_app)["called"] == [second]

    b("rollback", SKILL)
    assert b.run(f"Give {second} a ring", code=3)["called"] == []
    assert b.run(f"Call {second}", drift=updated_app)["called"] == [second]
    git(b.folder, "fsck", "--strict")
