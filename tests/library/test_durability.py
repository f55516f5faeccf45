import itertools
import multiprocessing
import os
import shutil
import signal

import pytest

from skillkit import Library
from skillkit.library import installing, repository
from skillkit.library.git import Git
from tests.library.helpers import edited, git, record, skill, with_label, write

Process = multiprocessing.get_context("fork").Process


def test_eight_writers_lose_nothing(empty):
    def work(number):
        record(empty, None, skill(f"own-{number}"))
        record(empty, skill(), skill().with_metadata(keywords=[f"word{number}"]))

    writers = [Process(target=work, args=(number,)) for number in range(8)]
    for writer in writers:
        writer.start()
    for writer in writers:
        writer.join()
    assert [writer.exitcode for writer in writers] == [0] * 8
    assert len(empty.folders()) == 9
    assert sorted(empty.get("mail").metadata.keywords) == [f"word{number}" for number in range(8)]
    assert git(empty.root, "rev-list", "--count", "HEAD") == "17"
    assert git(empty.root, "status", "--porcelain") == ""


def killed(action, moment, leaving=None):
    """Run `action` in a process that dies after its nth write. True if it got that far."""

    def work():
        moments = itertools.count()

        def deadly(function, counts):
            def call(self, *arguments, **options):
                result = function(self, *arguments, **options)
                if counts(arguments) and next(moments) == moment:
                    if leaving:
                        leaving.touch()
                    os.kill(os.getpid(), signal.SIGKILL)
                return result

            return call

        writes = ("fast-import", "update-ref", "update-index", "symbolic-ref")
        Git.attempt = deadly(Git.attempt, lambda arguments: arguments[0] in writes)
        repository.Repository._write = deadly(repository.Repository._write, bool)
        action()

    process = Process(target=work)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return process.exitcode != 0


@pytest.mark.parametrize("operation", ["record", "update"])
def test_a_kill_at_any_write_leaves_the_old_skill_or_the_new(empty, tmp_path, operation):
    new = with_label(edited(skill(), "Step 2", "Scroll"), "Post")
    installing.add(empty, str(write(tmp_path / "source", skill())))
    write(tmp_path / "source", new)
    seen = []
    for moment in itertools.count():
        copy = Library(shutil.copytree(empty.root, tmp_path / f"copy-{moment}"))
        actions = {
            "record": lambda copy=copy: record(copy, skill(), new),
            "update": lambda copy=copy: installing.update(copy),
        }
        if not killed(actions[operation], moment):
            break
        seen.append([skill(), new].index(copy.get("mail")))
        git(copy.root, "fsck", "--strict")
        assert record(copy, None, skill("next")).branch is None
        assert git(copy.root, "status", "--porcelain") == ""
    assert seen == sorted(seen) and set(seen) == {0, 1}


@pytest.mark.parametrize("lock", ["index.lock", "refs/heads/main.lock"])
def test_a_killed_writers_lock_is_cleared(library, monkeypatch, lock):
    monkeypatch.setattr(repository, "_PATIENCE", 0.3)
    assert killed(
        lambda: record(library, skill(), with_label(skill(), "Post")), 3, library.root / ".git" / lock
    )
    assert record(library, None, skill("next")).branch is None
    assert git(library.root, "status", "--porcelain") == ""


def test_somebody_elses_lock_is_kept(library, monkeypatch):
    monkeypatch.setattr(repository, "_PATIENCE", 0.05)
    (library.root / ".git/index.lock").touch()
    assert record(library, None, skill("next")).branch == "skillkit/next"
    assert (library.root / ".git/index.lock").exists()
