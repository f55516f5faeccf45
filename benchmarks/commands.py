"""CPU time of every command, of the Python API and of MCP, on small inputs and on ten times the usual size.

Usage: python -m benchmarks.commands

A command's time includes the git processes that it waits for, and a server's runs until it is ready and
stopped again. The session behind start, screen, act and finish is a process apart, whose work the MCP rows
show. Phones are virtual and no model is called. It reads /proc, so it needs Linux.
"""

import compileall
import json
import os
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import contextmanager
from pathlib import Path

from typer.main import get_command

from benchmarks.command_inputs import Size, edit, git, grow_history, write_demonstrations, write_skills
from skillkit import Library, Locator, Screen
from skillkit_runtime.interfaces.api import Agent
from skillkit_runtime.interfaces.cli import app
from skillkit_runtime.learning.briefing import ExperienceNotes
from skillkit_runtime.models.adapters import set_default
from skillkit_runtime.traces.store import load_trace
from tests.screens import rows, screen

SKILLKIT = str(Path(sys.executable).with_name("skillkit"))
SIZES = {"Small": Size(10, 100, 5, 2), "Large": Size(1000, 10_000, 500, 20)}
EMAIL = 'Email ann@example.com with the subject "Lunch" and the text "At noon?"'
VAGUE = "write to Ann about lunch"


def cpu():
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


class Bench:
    def __init__(self):
        self.samples = defaultdict(list)

    @contextmanager
    def timing(self, name):
        start = cpu()
        yield
        self.samples[name].append(cpu() - start)

    def call(self, name, action, times=3):
        for _ in range(times):
            with self.timing(name):
                action()

    def command(self, name, *words, times=1, code=0):
        """What follows a comma in `name` is a remark."""
        line = [SKILLKIT, *name.partition(",")[0].split(), *map(str, words)]
        for _ in range(times):
            with self.timing(name):
                done = subprocess.run(line, capture_output=True, text=True, stdin=subprocess.DEVNULL)
            assert done.returncode == code, f"{name}: {done.stderr}{done.stdout}"

    def server(self, name, *words):
        with self.timing(name), serving(*name.split(), *words):
            pass


@contextmanager
def serving(*words):
    with subprocess.Popen(
        [SKILLKIT, *words, "--json"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as p:
        try:
            yield json.loads(p.stdout.readline())
        finally:
            p.send_signal(signal.SIGINT)


def reading(bench, size):
    def copy_and_commit():
        shutil.copytree("../source", "../plain")
        for words in (["init", "-qb", "main"], ["add", "."], ["commit", "-m", "Add"]):
            git("../plain", *words)

    bench.command("--help", times=3)
    bench.command("init")
    write_skills(Path("../source"), size.skills)
    bench.command("add", "../source")
    bench.call("plain git: copy, add and commit", copy_and_commit, 1)
    grow_history(".", size)
    bench.call("plain git: log", lambda: git(".", "log", "-50", "--", "skills/task-3"), 1)
    for words in (["list"], ["search", VAGUE], ["log", "task-3"]):
        bench.command(f"{words[0]}, first call", *words[1:])
        time.sleep(size.commits / 2000 if words[0] == "log" else 0)  # Git indexes the history meanwhile.
        bench.command(*words, times=3)
    for words in (["show", "task-3"], ["diff", "task-3"], ["review"], ["guide"]):
        bench.command(*words, times=3)
    bench.command("check")
    bench.command("check, one skill", "task-3")
    bench.server("watch")
    bench.command("export", "--out", "../exported")
    bench.command("import", "../exported", "--library", "../imported")


def writing(bench):
    bench.command("trust", "send-email")
    bench.command("new", "by-hand")
    bench.command("rollback", "task-3")
    bench.command("remove", "task-4")
    Path("../source/task-5/backup.md").write_text("Look under More.\n")
    for name in ("outdated", "update", "sync"):
        bench.command(name)
    bench.call("Library.record", lambda: edit(".", "task-6"))
    edit(".", "task-7", hold="it is a benchmark")
    git(".", "clone", "--bare", ".", "../remote")
    git(".", "remote", "add", "origin", Path("../remote").resolve())
    bench.command("propose")
    bench.command("review accept", "task-7")
    git(".", "remote", "remove", "origin")


def running(bench, demonstrations):
    bench.command("run", EMAIL, "--device", "demo", times=3)
    bench.command("eval", "demo", "--tasks", "send-email", "--seeds", len(demonstrations))
    bench.command("teach", *(f"--from={folder}" for folder in demonstrations), "--library", "../taught")
    for name in ("runs", "report", "resolve", "bar", "secret list"):
        bench.command(name)
    bench.command("secret set", "PIN", "--app", "org.example.app", "--from-env")
    bench.command("secret remove", "PIN")
    bench.command("start", EMAIL, "--device", "demo")
    bench.command("screen")
    bench.command("act", "launch", "--text", "Mail")
    bench.command("finish", "--failure", "It is a benchmark.", code=1)
    bench.server("phone")
    with serving("phone") as phone:
        os.environ |= phone["environment"]
        bench.command("devices")
        bench.command("pin", "--forget")
        bench.command("doctor")


def worlds(bench, demonstrations):
    bench.command("world build", *demonstrations, "--out", "../world")
    bench.command("world verify", "../world", *demonstrations)
    for name in ("world show", "world tasks"):
        bench.command(name, "../world")
    bench.command("world export", "../world", "--out", "../shared-world")
    bench.server("world serve", "../world")
    bench.command("test", "send-email", "--world", "../world")


def learning(bench, demonstrations):
    def first_notes():
        trace = load_trace(demonstrations[0])
        assert ExperienceNotes("any").text(trace.instruction, trace.steps[1].screen, trace.steps[:1])

    bench.call("notes for a first turn, uncached", first_notes, 1)
    bench.call("notes for a first turn", first_notes)
    bench.command("experience", times=3)
    Path("../cells.csv").write_text("recurrence,conditionality,gain,low,high\n.5,.1,4,1,7\n.1,.6,-3,-6,-1\n")
    bench.command("experience fit", "../cells.csv")
    bench.command("train, export only", "--all-traces", "--route", "weights", "--export", "../samples.jsonl")
    few = "--tasks", "send-email", "--seeds", len(demonstrations)
    bench.command("eval, one arm", "demo", "--arms", "skills", *few)
    set_default("base", Path("adapter"))
    bench.command("demote", "local:base")


def python_api(bench, size):
    dump = screen(rows(*([f"Name {n}", "Hello", "9:30"] for n in range(size.skills // 2)))).to_xml()
    shown = Screen.from_xml(dump)
    locator = Locator.learn(shown, shown.at(10, 10))
    bench.call("Screen.from_xml", lambda: Screen.from_xml(dump))
    bench.call("Screen.from_xml and describe", lambda: Screen.from_xml(dump).describe())
    bench.call("Locator.learn", lambda: Locator.learn(shown, shown.at(10, 10)))
    bench.call("Locator.find", lambda: locator.find(shown))
    library = Library(".")
    bench.call("Library.search", lambda: library.search(VAGUE).candidates, 5)
    bench.call("Library.get", lambda: library.get("task-3"))
    with Agent("demo") as agent:
        bench.call("Agent.plan", lambda: agent.plan(EMAIL))
        bench.call("Agent.run", lambda: agent.run(EMAIL))


def mcp(bench):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
    with subprocess.Popen([SKILLKIT, "mcp", "--device", "demo"], **pipes) as server:

        def spent():
            ticks = Path(f"/proc/{server.pid}/stat").read_text().rpartition(")")[2].split()[11:15]
            return sum(map(int, ticks)) / os.sysconf("SC_CLK_TCK")

        def request(name, method, /, **params):
            before = spent()
            print(
                json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}), file=server.stdin
            )
            result = json.loads(server.stdout.readline())["result"]
            bench.samples[name].append(spent() - before)
            return result

        client = {"name": "bench", "version": "1"}
        request("mcp", "initialize", protocolVersion="2025-06-18", capabilities={}, clientInfo=client)
        print(json.dumps({"jsonrpc": "2.0", "method": "notifications/initialized"}), file=server.stdin)
        calls = {
            "search": {"text": VAGUE},
            "run": {"instruction": EMAIL},
            "start": {"instruction": EMAIL},
            "screen": {},
            "act": {"do": "launch", "text": "Mail"},
            "finish": {"failure": "It is a benchmark."},
        }
        for tool, arguments in [*calls.items()] * 3:
            result = request(f"MCP {tool}", "tools/call", name=tool, arguments=arguments)
            assert tool == "finish" or not result["isError"], result


def measure(folder, size):
    # With git alone on the PATH and no adb server but the virtual phone's, nothing outside is reached.
    (folder / "bin").mkdir()
    (folder / "bin/git").symlink_to(Path(shutil.which("git")).resolve())
    (folder / "library").mkdir()
    os.chdir(folder / "library")
    os.environ |= {"PATH": str(folder / "bin"), "SKILLKIT_HOME": str(folder / "home")}
    bench, demonstrations = Bench(), write_demonstrations(folder / "demonstrations", size)
    reading(bench, size)
    writing(bench)
    running(bench, demonstrations)
    worlds(bench, demonstrations)
    learning(bench, demonstrations)
    python_api(bench, size)
    mcp(bench)
    return {name: statistics.median(samples) for name, samples in bench.samples.items()}


def main():
    for package in ("skillkit", "runtime"):  # As an installer does.
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
    clean = {name: value for name, value in os.environ.items() if not name.startswith("SKILLKIT_")}
    clean |= {"GIT_CONFIG_GLOBAL": os.devnull, "PYTHON_KEYRING_BACKEND": "keyring.backends.null.Keyring"}
    results = []
    for size in SIZES.values():
        os.environ.clear()
        os.environ |= clean
        with tempfile.TemporaryDirectory() as folder:
            results.append(measure(Path(folder), size))
    print(f"| CPU seconds | {' | '.join(SIZES)} |\n|---|---|---|")
    for name in sorted(results[-1], key=results[-1].get, reverse=True):
        print(f"| {name} | {' | '.join(f'{result[name]:.2f}' for result in results)} |")
    print("", *(f"{name}: {size}" for name, size in SIZES.items()), sep="\n")
    timed = {name.replace(",", "").split()[0] for name in results[-1]}
    print(f"Commands not timed: {', '.join(get_command(app).commands.keys() - timed) or 'none'}")


if __name__ == "__main__":
    main()
