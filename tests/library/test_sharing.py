import json
import os
import shutil

import pytest
import skills_ref

from skillkit import Library
from skillkit.library.sources import Source
from tests.library.helpers import command, commit_all, edited, git, record, skill, with_label, write


@pytest.fixture
def source(tmp_path):
    for name in ("mail", "chat"):
        write(tmp_path / "source/skills", skill(name))
    commit_all(tmp_path / "source")
    return tmp_path / "source"


def publish(source, version):
    write(source / "skills", version)
    commit_all(source)


def script(path, text):
    path.parent.mkdir(exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


def test_two_libraries_and_a_remote(library, remote, tmp_path, monkeypatch):
    script(tmp_path / "bin/gh", f"cat > {tmp_path}/body; echo https://example.com/pull/1")
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    script(library.root / ".git/hooks/commit-msg", 'echo "Hooked: yes" >> "$1"')
    (library.root / "private").write_text("not pushed")
    git(library.root, "add", "private")
    git(library.root, "commit", "-m", "Mine")
    chat = skill("chat")
    record(library, None, chat, cause="@team fixes #1")
    assert command(library, "propose")[0]["url"] == "https://example.com/pull/1"
    assert "      Cause: @team fixes #1" in (tmp_path / "body").read_text()
    assert "Hooked: yes" in git(remote, "log", "-1", "skillkit/chat")
    assert "private" not in git(remote, "ls-tree", "skillkit/chat")

    other = Library(tmp_path / "other")
    command(other, "add", f"file://{remote}@skillkit/chat#chat")
    record(other, chat, with_label(chat, "Post"))
    upstream = with_label(chat, "Go").with_metadata(keywords=["talk"])
    record(library, chat, upstream)
    command(library, "propose", "chat")
    assert [row["status"] for row in command(other, "outdated")] == ["outdated"]
    command(other, "update")
    assert [way.label for way in other.get("chat").locators.locators["send"]] == ["Send", "Post", "Go"]
    assert other.get("chat").metadata.keywords == ["talk"]
    assert command(other, "outdated") == []
    command(other, "rollback", "chat")
    assert other.get("chat") == with_label(chat, "Post")
    assert len(command(other, "outdated")) == 1


def test_a_refusing_hook_stops_a_proposal(library, remote):
    record(library, skill(), with_label(skill(), "Post"))
    script(library.root / ".git/hooks/pre-commit", "echo not today >&2; exit 1")
    assert "not today" in command(library, "propose", code=1)
    assert git(remote, "branch") == "* main"
    assert len(git(library.root, "worktree", "list").splitlines()) == 1


def test_a_proposal_to_an_empty_remote_prints_its_body(empty, tmp_path):
    git(tmp_path, "init", "--bare", "remote.git")
    git(tmp_path, "clone", "remote.git", empty.root)
    record(empty, None, skill())
    assert "The button moved." in command(empty, "propose", as_json=False)
    assert "mail/plan.md" in git(tmp_path / "remote.git", "ls-tree", "-r", "skillkit/mail")


@pytest.mark.parametrize(
    ("suffix", "ids"),
    [
        ("", ["chat", "mail"]),
        ("/skills", ["chat", "mail"]),
        ("/skills/mail", ["mail"]),
        ("@main#chat", ["chat"]),
    ],
)
def test_add_makes_one_commit(empty, source, suffix, ids):
    command(empty, "add", f"{source}{suffix}")
    assert {row["status"] for row in command(empty, "add", f"{source}{suffix}")} == {"unchanged"}
    assert [row["id"] for row in command(empty, "list")] == list(empty.pins()) == ids
    assert git(empty.root, "rev-list", "--count", "HEAD") == "1"


def test_add_never_replaces_another_skill(library, source):
    publish(source, with_label(skill(), "Post"))
    assert "another skill named mail" in command(library, "add", source, code=2)
    assert list(library.folders()) == ["mail"]


@pytest.mark.parametrize("ref", ["", "@main"])
@pytest.mark.parametrize("fault", ["link", "folder link", "size", "id"])
def test_a_bad_source_is_refused_by_name(empty, source, tmp_path, fault, ref):
    name = {
        "link": "mail/backup.md",
        "folder link": "evil",
        "size": "mail/backup.md",
        "id": "mail/metadata.json",
    }[fault]
    path = source / "skills" / name
    if "link" in fault:
        path.symlink_to(write(tmp_path, skill("evil")) / ("plan.md" if fault == "link" else ""))
    else:
        path.write_text("x" * 300_000 if fault == "size" else '{"format": 1, "id": "../x", "intent": "x"}')
    commit_all(source)
    assert name in command(empty, "add", f"{source}{ref}", code=2)
    assert not empty.root.exists()


def test_source_syntax_and_credentials(empty):
    source, name = Source.parse("https://ann:s3cret@example.com/a/b.git?token=1@release/2#mail")
    assert (source.public, source.ref, name) == ("https://example.com/a/b.git", "release/2", "mail")
    assert Source.parse("git@example.com:a/b@v1") == (Source("git@example.com:a/b", "v1"), None)
    assert "neither a folder nor a git URL" in command(empty, "add", "ext::true", code=2)


def test_a_conflict_is_shown_and_loses_nothing(empty, source):
    command(empty, "add", source)
    mine = edited(with_label(skill(), "Post"), "Step 2", "Mine")
    record(empty, skill(), mine)
    publish(source, theirs := edited(skill(), "Step 2", "Theirs"))
    shown = command(empty, "update", code=1, as_json=False)
    assert "2. Mine" in shown and "2. Theirs" in shown
    assert empty.get("mail") == mine
    command(empty, "update", "--prefer", "theirs")
    assert empty.get("mail") == with_label(theirs, "Post")
    publish(source, later := edited(theirs, "Theirs", "Later"))
    command(empty, "update")
    assert empty.get("mail") == with_label(later, "Post")


def test_an_update_keeps_a_repair_that_waits(empty, source):
    command(empty, "add", source)
    (empty.root / "skillkit.toml").write_text("review = true\n")
    assert record(empty, skill(), with_label(skill(), "Post")).branch
    publish(source, theirs := edited(skill(), "Step 2", "Theirs"))
    command(empty, "update")
    assert (empty.files("mail"), empty.get("mail")) == (theirs.files, with_label(theirs, "Post"))


def test_sync_installs_the_pinned_commit(empty, source, tmp_path):
    command(empty, "add", source)
    publish(source, with_label(skill(), "Post"))
    other = Library(tmp_path / "other")
    other.root.mkdir()
    shutil.copy(empty.root / "skillkit.lock", other.root)
    command(other, "sync")
    assert (other.get("mail"), other.standing(skill())) == (skill(), "unreviewed")
    shutil.rmtree(other.root / "mail")
    command(other, "sync")
    assert other.get("mail") == skill()
    assert git(other.root, "rev-list", "--count", "HEAD") == "1"


def test_sync_refuses_other_content(empty, source):
    command(empty, "add", source / "skills")
    publish(source, with_label(skill(), "Post"))
    shutil.rmtree(empty.root / "mail")
    commit_all(empty.root)
    assert "not what the lock names" in command(empty, "sync", code=2)


def test_standing(empty, source):
    def standing():
        return empty.standing(empty.get("mail"))

    command(empty, "add", source)
    assert standing() == "unreviewed"
    empty.approve(skill())
    assert standing() == "installed"
    command(empty, "trust", "mail")
    publish(
        source, skill().with_metadata(phrasings=["Mail {name}"]).with_files({"failure_examples/a.md": "x"})
    )
    command(empty, "update")
    record(empty, empty.get("mail"), with_label(empty.get("mail"), "Post"))
    assert standing() == "trusted"
    command(empty, "trust", "mail", "--revoke")
    assert standing() == "installed"
    command(empty, "trust", "mail")
    publish(source, edited(skill(), "  irreversible: true\n", "", "flow.yaml").with_metadata(trusted=True))
    command(empty, "update")
    (empty.root / "skillkit.lock").unlink()
    assert standing() == "unreviewed"


def test_trust_lapses_with_an_unproven_edit(library):
    library.trust(skill())
    record(library, skill(), with_label(skill(), "Post"), proven=False)
    assert library.standing(library.get("mail")) == "own"


def test_export_is_valid_and_imports_whole(library, tmp_path):
    odd = skill("Odd_Name").with_metadata(intent='Say: "hi" --- ' * 200)
    record(library, None, odd)
    exported = command(library, "export", "--out", tmp_path / "out")
    assert [skills_ref.validate(tmp_path / "out" / name) for name in ("odd-name", "mail")] == [[], []]
    other = Library(tmp_path / "other")
    command(other, "import", tmp_path / "out")
    assert (len(exported), other.get("Odd_Name"), other.standing(odd)) == (2, odd, "unreviewed")
    assert "is taken" in command(library, "export", "--out", tmp_path / "out", code=2)


def test_import(empty, tmp_path):
    package = {
        "skill_id": "skill_call_contact_20260101_120000",
        "task_intent": "Call <person>",
        "domain_app": ["Phone"],
        "arguments": ["<person>"],
    }
    files = {
        "a/meta_info.json": json.dumps(package),
        "a/docs/plan.md": "1. Tap <person>\r\n",
        "a/failure_examples/failure_001.md": "# Iteration 1 failure\n",
        "a/a11y_utils/a11y_utils.py": "print()",
        "b/SKILL.md": "\ufeff---\r\nname: wake-up\r\ndescription: >\r\n  Wake up\r\n---\r\nOpen Clock.\r\n",
    }
    for name, text in files.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_bytes(text.encode())
    assert command(empty, "import", tmp_path / "in")[0]["summary"] == ["Left out a11y_utils/a11y_utils.py"]
    call, wake = empty.get("call-contact"), empty.get("wake-up")
    assert (call.files["plan.md"], call.failures) == (
        "1. Tap {person}\n",
        ["failure_examples/failure_001.md"],
    )
    assert (wake.metadata.intent, wake.files["plan.md"]) == ("Wake up", "Open Clock.\n")
    assert command(empty, "check")["problems"] == []


def test_a_skill_learned_under_a_removed_ones_name_is_own(empty, source):
    command(empty, "add", source)
    command(empty, "remove", "mail")
    record(empty, None, skill())
    assert empty.standing(skill()) == "own"


def test_a_proposal_is_signed_as_the_user_signs(library, remote, tmp_path):
    signature = "-----BEGIN PGP SIGNATURE-----\nsigned\n-----END PGP SIGNATURE-----"
    script(tmp_path / "gpg", f"cat >/dev/null; printf '\\n[GNUPG:] SIG_CREATED \\n' >&2; echo '{signature}'")
    git(library.root, "config", "gpg.program", tmp_path / "gpg")
    git(library.root, "config", "commit.gpgsign", "true")
    record(library, skill(), with_label(skill(), "Post"))
    command(library, "propose", "mail")
    assert "gpgsig" in git(remote, "cat-file", "commit", "skillkit/mail")
    assert "gpgsig" not in git(library.root, "cat-file", "commit", "skillkit/mail")


def test_an_edit_that_the_team_squashed_waits_no_more(library, remote):
    first = with_label(skill(), "Post")
    record(library, skill(), first)
    git(remote, "branch", "--force", "--no-track", "merged", command(library, "propose")[0]["commit"])
    git(library.root, "pull", "--ff-only", "origin", "merged")
    git(library.root, "push")
    assert (command(library, "review"), library.files("mail")) == ([], first.files)
    record(library, first, with_label(first, "Go"), run="run-2")
    assert [edit["run"] for edit in command(library, "review")[0]["commits"]] == ["run-2"]
    command(library, "propose")
    assert git(remote, "rev-list", "--count", "main..skillkit/mail") == "1"
