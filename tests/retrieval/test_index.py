import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from skillkit.errors import UsageError
from skillkit.library.retrieval import catalog, usage
from skillkit.library.retrieval.index import Index
from skillkit.storage import home


def found(index, text):
    match = index.search(text).match
    return match and match.id


def test_follows_an_edit_that_keeps_the_size_and_time(add, index, root):
    file = add("torch", "torch on")
    assert found(index, "torch on") == "torch"
    before = file.stat()
    add("torch", "light on")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    for reader in (index, Index([root])):
        assert (found(reader, "torch on"), found(reader, "light on")) == (None, "torch")


def test_follows_git_checkout(add, index, root):
    def git(*arguments):
        subprocess.run(
            ["git", "-c", "user.name=t", "-c", "user.email=t@example.org", *arguments], cwd=root, check=True
        )

    add("torch", "torch on")
    git("init", "-b", "main")
    git("commit", "--allow-empty", "-m", "Start")
    git("checkout", "-b", "other")
    git("add", ".")
    git("commit", "-m", "Add")
    for branch, expected in (("main", []), ("other", ["torch"]), ("main", [])):
        git("checkout", branch)
        assert [one.id for one in index.search("torch").candidates] == expected


def test_a_large_library_never_matches_by_a_stale_skill(add, index, monkeypatch):
    monkeypatch.setattr(catalog, "LARGE", 0)
    monkeypatch.setattr(catalog, "SECONDS_BETWEEN_LARGE_SCANS", 1000)
    monkeypatch.setattr(catalog, "_CLOCK_TICK_NS", 0)
    add("torch", "torch on")
    assert found(index, "torch on") == "torch"
    add("torch", "switch the light on")
    assert found(index, "torch on") is None


def test_a_later_root_overrides_and_a_root_may_be_missing(add, root, tmp_path):
    add("torch", "torch on")
    newer = add("torch", "light on", under=tmp_path / "newer" / "skills").parent
    index = Index([root, tmp_path / "absent", tmp_path / "newer"])
    assert (index.folder("torch"), [one.phrasings for one in index.metadata()]) == (newer, [["light on"]])
    shutil.rmtree(newer)
    assert found(index, "torch on") == "torch"
    with pytest.raises(UsageError, match="lamp"):
        index.folder("lamp")


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (b"<<<<<<< HEAD", "not valid JSON"),
        (b"\x80\x81\x82\x83", "not Unicode"),
        (b"[]", "metadata.json"),
        (b'{"format": 2}', "newer skillkit"),
        (b'{"format": 1, "id": "torch", "intent": "x"}', "folder's name"),
        (b'{"format": 1, "id": "bad", "intent": "x", "arguments": {"properties": [1]}}', "schema"),
    ],
)
def test_a_broken_skill_is_named_and_hides_no_other(add, index, content, problem):
    add("torch", "torch on")
    add("bad").write_bytes(content)
    result = index.search("torch on")
    assert [result.match.id] == [one.id for one in result.candidates] == ["torch"]
    assert problem in result.broken["bad"]
    add("bad")
    assert index.search("torch on").broken == {}


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"english", b"englisx").replace(b"torch on", b"torch up"),
    ],
)
def test_a_damaged_cache_is_rebuilt(add, root, damage, monkeypatch):
    monkeypatch.setattr(catalog, "_CLOCK_TICK_NS", 0)
    add("torch", "torch on")
    expected = Index([root]).search("torch on").candidates
    files = list(home("index").iterdir())
    assert len(files) == 2
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert Index([root]).search("torch on").candidates == expected


def test_an_updated_index_ranks_as_a_new_one(add, index, root):
    for name in ("book-a-table", "read-a-book", "set-a-timer"):
        add(name)
    assert index.search("book").candidates
    add("lend-a-book")
    shutil.rmtree(root / "book-a-table")
    updated = index.search("book timer").candidates
    shutil.rmtree(home("index"))
    assert updated == Index([root]).search("book timer").candidates


def test_no_run_is_lost_from_the_count(index):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: index.count_run("torch", number % 4 > 0), range(12)))
    assert usage.records() == {"torch": (9, 3)}
