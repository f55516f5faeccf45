import pytest
import yaml

from skillkit.library.checking import saves
from skillkit.skill.sensitive import find_sensitive
from tests.library.helpers import command, edited, git, skill, write


def test_init_new_remove_and_bring_back(empty):
    command(empty, "init", "--workflow", "--hook")
    workflow = (empty.root / ".github/workflows/skills.yml").read_text()
    assert yaml.safe_load(workflow)["jobs"]["check"]["steps"][-1]["run"].startswith("skillkit check --github")
    assert "pip install skillkit" not in workflow
    assert git(empty.root, "status", "--porcelain") == ""
    assert command(empty, "init", "--workflow", "--hook")["written"] == []
    command(empty, "new", "call", "--phrasing", "Call {name}")
    assert command(empty, "check") == {"ok": True, "skills": 1, "problems": []}
    draft = empty.get("call")
    assert command(empty, "show", "call")["arguments"]["required"] == ["name"]
    assert "exists already" in command(empty, "new", "call", code=2)
    assert "cannot name a skill" in command(empty, "new", "../call", code=2)
    command(empty, "remove", "call")
    assert not (empty.root / "skills/call").exists()
    command(empty, "rollback", "call")
    assert empty.get("call") == draft


@pytest.mark.parametrize(
    ("file", "old", "new", "line", "words"),
    [
        ("flow.yaml", "target: send", "target: snd", 7, "no locator is named snd"),
        ("flow.yaml", "irreversible", "irreversable", 8, "irreversable"),
        ("flow.yaml", "{name}", "{name} {other}", 5, "{other} is no argument"),
        ("metadata.json", '"string"', '"text"', 9, "arguments"),
        ("metadata.json", '"id": "mail"', '"id": "post"', 3, "folder's name"),
        ("metadata.json", "for {name}", "for {who}", 14, "{who} is no argument"),
        ("plan.md", "Step 4", "Mail ann@example.com or ann@corp.io", 4, "e-mail address"),
    ],
)
def test_check_names_file_and_line(empty, file, old, new, line, words):
    (write(empty.root, skill()) / file).write_text(edited(skill(), old, new, file).files[file])
    (problem,) = command(empty, "check", code=1)["problems"]
    assert (problem["file"], problem["line"]) == (str(empty.root / "mail" / file), line)
    assert words in problem["problem"]
    assert f"{file},line={line}::" in command(empty, "check", "--github", code=1, as_json=False)


def test_files_saved_on_windows_mean_the_same(empty):
    folder = write(empty.root, skill())
    for name, text in skill().files.items():
        (folder / name).write_text(text, "utf-8-sig", newline="\r\n")
    assert command(empty, "check")["ok"]
    assert empty.get("mail") == skill()


def test_a_skills_text_is_no_terminal_escape(empty):
    write(empty.root, skill().with_metadata(intent="Hi\x1b[2J"))
    assert "Hi\\x1b[2J" in command(empty, "list", as_json=False)
    assert "Hi\\x1b[2J" in command(empty, "show", "mail", as_json=False)


def test_watch_sees_an_atomic_save_and_ignores_reading(empty):
    mail, chat = write(empty.root, skill()), write(empty.root, skill("chat"))
    watcher = saves(empty)
    assert next(watcher) == [chat, mail]
    empty.get("chat")
    (mail / ".draft").write_text("1. New\n")
    (mail / ".draft").replace(mail / "plan.md")
    assert next(watcher) == [mail]
    watcher.close()


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("kevin.li+cv@corp.co.uk", "e-mail address"),
        ("+44 20 7946 0958", "phone number"),
        ("(415) 555-0132", "phone number"),
        ("020 7946 0958", "phone number"),
        ("13812345678", "phone number"),
        ("4111 1111 1111 1111", "card number"),
        ("GB82 WEST 1234 5698 7654 32", "bank account"),
        ("078-05-1120", "identity number"),
        ("ghp_" + "a1" * 18, "key or token"),
        ("sk-" + "a1" * 18, "key or token"),
    ],
)
def test_sensitive_text_is_found_whole(text, kind):
    assert list(find_sensitive(f"Use {text}, then go.")) == [(kind, 4, 4 + len(text))]


def test_a_named_password_is_found():
    assert list(find_sensitive("password: hunter2")) == [("password", 10, 17)]


def test_ordinary_text_is_not_sensitive():
    text = """xxxxx@xxxxxxx.xxx 000-000-0000 +0 (000) 000-0000 {name}@{host} com.google.android.gm:id/send
    run 20270102-171708-012345, on 2027-01-02 07:30 or 01.02.2027 10:00; [0,1080][1080,2400] $1,299.00
    password: {password}, secret: bank_pin, the password is required. icon@2x.png 0.123456789012"""
    assert [text[start:end] for _, start, end in find_sensitive(text)] == []
