"""Time the library's commands on a small and a large library, beside the nearest plain git commands.

python -m benchmarks.library_speed
"""

import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from skillkit.library.library import Change, Library

SKILLKIT = str(Path(sys.executable).with_name("skillkit"))
GIT = ["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.com"]


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, stdout=subprocess.DEVNULL, **options)


def seconds(action, times=5):
    samples = []
    for _ in range(times):
        start = time.perf_counter()
        action()
        samples.append(time.perf_counter() - start)
    return statistics.median(samples)


def write_skills(folder, skills):
    for number in range(skills):
        (skill := folder / f"task-{number}").mkdir(parents=True)
        metadata = {"format": 1, "id": skill.name, "intent": f"Do task {number}", "apps": [f"App {number}"]}
        (skill / "metadata.json").write_text(json.dumps(metadata))
        (skill / "plan.md").write_text("1. Open the app.\n")


def grow_history(root, skills, commits):
    stream = []
    for number in range(commits):
        plan = f"1. Open the app, way {number}.\n"
        stream.append(
            f"commit refs/heads/main\ncommitter Bench <bench@example.com> {int(time.time())} +0000\n"
        )
        stream.append("data 5\nEdit\n" + "from refs/heads/main^0\n" * (number == 0))
        stream.append(f"M 644 inline task-{number % skills}/plan.md\ndata {len(plan)}\n{plan}\n")
    run("git", "fast-import", "--quiet", input="".join(stream).encode(), cwd=root)
    run("git", "reset", "--quiet", "--hard", cwd=root)


def measure(folder, skills, commits):
    source, root, plain = folder / "source", folder / "library", folder / "plain"
    write_skills(source, skills)

    def command(*words):
        return lambda: run(SKILLKIT, *words, "--library", root)

    def git(*words):
        return lambda: run(*GIT, *words, cwd=root)

    def copy_and_commit():
        shutil.copytree(source, plain)
        for words in (["init", "-qb", "main"], ["add", "."], ["-c", "gc.auto=0", "commit", "-m", "Add"]):
            run(*GIT, *words, cwd=plain)

    def record():
        before = Library(root).get("task-1")
        after = before.with_files({"plan.md": f"{time.time()}\n"})
        Library(root).record(Change(before, after, "Edit", "A benchmark.", "run", proven=True))

    def edit_and_commit():
        (root / "task-2/plan.md").write_text(f"{time.time()}\n")
        git("commit", "-m", "Edit", "--", "task-2")()

    yield "add", seconds(command("add", source), 1), seconds(copy_and_commit, 1)
    grow_history(root, skills, commits)
    for label, times in (("first", 1), ("again", 5)):
        yield f"list, {label}", seconds(command("list"), times), None
        yield f"show, {label}", seconds(command("show", "task-3"), times), None
        ours = seconds(command("log", "task-3"), times)
        yield (
            f"log, {label}",
            ours,
            seconds(git("-c", "core.commitGraph=false", "log", "--", "task-3"), times),
        )
        time.sleep(3)  # A slow log has git index the history in the background.
    yield "check", seconds(command("check"), 1), None
    yield "Library.record", seconds(record), seconds(edit_and_commit)


def main():
    print("| Skills | Commits | Command | Seconds | Plain git | Ratio |\n|---|---|---|---|---|---|")
    print(f"| | | --help | {seconds(lambda: run(SKILLKIT, '--help')):.2f} | | |")
    for skills, commits in ((10, 100), (1000, 10_000)):
        with tempfile.TemporaryDirectory() as folder:
            os.environ |= {"SKILLKIT_HOME": f"{folder}/home", "GIT_CONFIG_GLOBAL": os.devnull}
            for name, ours, git in measure(Path(folder), skills, commits):
                beside = f"{git:.2f} | {ours / git:.1f}" if git else " | "
                print(f"| {skills:,} | {commits:,} | {name} | {ours:.2f} | {beside} |", flush=True)


if __name__ == "__main__":
    main()
