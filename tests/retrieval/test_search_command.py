import json
import subprocess
import sys

import pytest

from tests.command import SKILLKIT, skillkit, skillkit_json


@pytest.fixture(autouse=True)
def library(add):
    add("start-a-timer", "Start a timer for {minutes} minutes", arguments={"minutes": {"type": "integer"}})
    add("call-a-contact", "Call {name}", arguments={"name": ["Dad"]})
    add("bad").write_text("{")


def test_json(root):
    result = skillkit_json("search", "start a timer for 5 minutes", "--library", root)
    assert result["match"] == {"id": "start-a-timer", "args": {"minutes": 5}, "unusual": []}
    assert result["candidates"][0].keys() == {"id", "score"}
    assert list(result["broken"]) == ["bad"]


def test_explain_says_why_there_is_no_match(root):
    result = skillkit("search", "Call Bob at noon", "--explain", "--library", root)
    assert result.stdout.startswith('No match.\nNot call-a-contact: name would swallow "at"\n')
    assert "bm25 +0." in result.stdout
    assert "Skipped bad: metadata.json:1" in result.stderr


def test_each_line_is_answered_before_the_next_is_read(root, add):
    command = [SKILLKIT, "search", "-", "--library", root]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(line):
            process.stdin.write(line + b"\r\n")
            process.stdin.flush()
            return json.loads(process.stdout.readline())

        assert ask("\ufeffCall Zoë".encode())["match"]["args"] == {"name": "Zoë"}
        assert ask(b"")["candidates"] == []
        assert "longer than" in ask(b"x" * 5000)["error"]
        assert "decode" in ask(b"Call \xff")["error"]
        add("torch", "torch on")
        assert ask(b"torch on")["match"]["id"] == "torch"
    assert process.returncode == 0


def test_a_match_loads_neither_the_ranker_nor_the_validator(root):
    script = (
        "import sys, pathlib; from skillkit.library.retrieval.index import Index;"
        "print(Index([pathlib.Path(sys.argv[1])]).search('Call Bob').match.id,"
        "{'numpy', 'jsonschema'} & set(sys.modules))"
    )
    assert (
        subprocess.check_output([sys.executable, "-c", script, root], text=True) == "call-a-contact set()\n"
    )
