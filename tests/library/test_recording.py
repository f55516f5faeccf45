import subprocess
import sys

import pytest

from skillkit import Library
from skillkit.storage import home
from tests.library.helpers import command, commit_all, edited, git, record, skill, with_label, write


def test_a_change_is_one_commit_that_names_its_cause_and_run(library):
    after = edited(skill(), "Step 2", "Scroll")
    recorded = record(library, skill(), after, cause="Hidden.\n\nRun: forged\0")
    assert (recorded.commit, recorded.branch) == (git(library.root, "rev-parse", "HEAD"), None)
    assert git(library.root, "show", "--format=%(trailers:key=Run)", "--name-only").split() == [
        "Run:",
        "run-1",
        "mail/plan.md",
    ]
    assert command(library, "log", "mail")[0]["cause"] == "Hidden. Run: forged"
    assert library.get("mail") == after
    assert git(library.root, "status", "--porcelain") == ""
    assert record(library, after, after).commit is None


def test_reading_does_not_import_git(library):
    code = "import sys, skillkit; l = skillkit.Library(sys.argv[1]); l.standing(l.get('mail'))"
    code += "; print('git' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, library.root], text=True) == "False\n"


def test_the_users_work_hooks_and_signing_are_left_alone(tmp_path):
    (tmp_path / "notes").write_text("one")
    commit_all(tmp_path)
    (tmp_path / "notes").write_text("two")
    git(tmp_path, "add", "notes")
    (tmp_path / "notes").write_text("three")
    git(tmp_path, "config", "commit.gpgsign", "true")
    for name in ("pre-commit", "reference-transaction"):
        (tmp_path / ".git/hooks" / name).write_text("#!/bin/sh\nexit 1\n")
        (tmp_path / ".git/hooks" / name).chmod(0o755)
    record(Library(tmp_path / "my skills"), None, skill())
    assert git(tmp_path, "status", "--porcelain") == "MM notes"
    assert [git(tmp_path, "show", f"{place}:notes") for place in ("HEAD", "")] == ["one", "two"]
    assert "my skills/mail/plan.md" in git(tmp_path, "ls-tree", "-r", "HEAD")


def test_a_repository_that_ignores_the_library_or_holds_the_home_gets_no_commit(tmp_path, monkeypatch):
    (tmp_path / ".gitignore").write_text("scratch/\n")
    commit_all(tmp_path)
    monkeypatch.setenv("SKILLKIT_HOME", str(tmp_path / "state"))
    for root in (tmp_path / "scratch/library", home() / "library"):
        record(Library(root), None, skill())
        assert (root / ".git").is_dir()
    assert git(tmp_path, "rev-list", "--count", "HEAD") == "1"


def test_locate(tmp_path, monkeypatch):
    assert Library.locate().root == home() / "library"
    (tmp_path / "skillkit.toml").write_bytes(b'\xef\xbb\xbflibrary = "ours"\r\n')
    (tmp_path / "deep").mkdir()
    monkeypatch.chdir(tmp_path / "deep")
    assert Library.locate().root == tmp_path / "ours"


@pytest.mark.parametrize("hand_written", [False, True])
def test_a_skill_that_git_lacks_is_committed_as_it_was_first(empty, hand_written):
    if hand_written:
        write(empty.root, skill())
    record(empty, skill(), edited(skill(), "Step 2", "Scroll"))
    assert git(empty.root, "log", "--format=%s").splitlines() == ["Edit mail", "Add mail as it was"]
    assert git(empty.root, "show", "--format=", "--numstat") == "1\t1\tmail/plan.md"


@pytest.mark.parametrize("edit_came_first", [False, True])
def test_an_uncommitted_hand_edit_is_neither_overwritten_nor_committed(library, edit_came_first):
    mine = edited(skill(), "Step 9", "Mine")
    write(library.root, mine)
    before = mine if edit_came_first else skill()
    recorded = record(library, before, edited(before, "Step 2", "Scroll"))
    assert library.files("mail") == mine.files
    assert "Mine" not in git(library.root, "log", "-p", "--all")
    assert recorded.branch == "skillkit/mail"
    assert library.get("mail") == edited(mine, "Step 2", "Scroll")


def test_a_committed_hand_edit_is_merged_unless_it_collides(library):
    mine = edited(skill(), "Step 9", "Mine")
    write(library.root, mine)
    commit_all(library.root)
    assert record(library, skill(), edited(skill(), "Step 2", "Scroll")).branch is None
    assert record(library, skill(), edited(skill(), "Step 9", "Theirs")).branch
    assert library.get("mail") == edited(mine, "Step 2", "Scroll")


def test_an_edit_waits_during_a_merge(library):
    git(library.root, "switch", "-c", "side")
    git(library.root, "commit", "--allow-empty", "-m", "Side")
    git(library.root, "switch", "main")
    git(library.root, "merge", "--no-commit", "--no-ff", "side")
    head = git(library.root, "rev-parse", "HEAD")
    assert record(library, skill(), with_label(skill(), "Post")).branch
    assert git(library.root, "rev-parse", "HEAD") == head
    assert (library.root / ".git/MERGE_HEAD").exists()


@pytest.mark.parametrize("shared", [False, True])
def test_a_held_edit_is_never_used_even_beneath_a_later_one(library, request, shared):
    if shared:
        request.getfixturevalue("remote")
    held = edited(skill(), "irreversible: true", "irreversible: false", "flow.yaml")
    record(library, skill(), held, hold="it changes a flag", screens="- Send\n+ Post")
    record(library, held, with_label(held, "Post"))
    assert library.get("mail") == with_label(skill(), "Post")
    (review,) = command(library, "review")
    assert (review["commits"][0]["waits"], review["commits"][0]["screens"]) == (
        "it changes a flag",
        "- Send\n+ Post",
    )
    assert "Changed step 2: tap send (reversible); was: tap send (irreversible)" in review["summary"]
    command(library, "review", "accept", "mail")
    assert library.get("mail") == with_label(held, "Post")
    assert command(library, "review") == []


@pytest.mark.parametrize("ending", ["drop", "delete", "edit", "rollback"])
def test_the_agents_copy_lapses(library, remote, ending):
    record(library, skill(), with_label(skill(), "Post"))
    git(library.root, "pack-refs", "--all")
    assert library.get("mail") == with_label(skill(), "Post")
    expected = edited(skill(), "Step 1", "Mine") if ending == "edit" else skill()
    {
        "drop": lambda: command(library, "review", "drop", "mail"),
        "delete": lambda: git(library.root, "branch", "-D", "skillkit/mail"),
        "edit": lambda: write(library.root, expected),
        "rollback": lambda: command(library, "rollback", "mail"),
    }[ending]()
    assert library.get("mail") == expected


def test_a_new_skill_that_waits_is_found(library, remote):
    record(library, None, skill("chat"), proven=False)
    assert library.search("Use chat for Ann").match.id == "chat"
    assert [(row["id"], row["waiting"]) for row in command(library, "list")] == [
        ("chat", True),
        ("mail", False),
    ]
    command(library, "review", "accept", "chat")
    assert library.files("chat") == skill("chat").files


def test_diff_and_rollback_concern_one_skill(library):
    record(library, skill(), with_label(skill(), "Post"))
    record(library, None, skill("chat"))
    assert command(library, "diff", "mail")["summary"] == ["Added another way to find send"]
    command(library, "rollback", "mail")
    assert (library.get("mail"), library.has("chat")) == (skill(), True)
    assert len(command(library, "log", "mail")) == 3
    assert "no commit" in command(library, "rollback", "mail", "nowhere", code=2)
    assert "Did you mean mail?" in command(library, "log", "mial", code=2)
