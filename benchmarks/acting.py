"""What the model is sent, and our own time, for the 8-action interview email. Also the size of `describe()`.

The model is scripted and instant, and takes one action a reply, which is the dearest way. Tokens are counted
with o200k_base over the messages, the reply schema and the reply, as they cross the wire.

Usage: python -m benchmarks.acting DATA
"""

import json
import os
import statistics
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

from skillkit import Library, Screen, slots
from skillkit_runtime.agent.loop import run_task
from skillkit_runtime.agent.run import Setup
from skillkit_runtime.interfaces.connect import open_device
from skillkit_runtime.models.loading import load_model
from tests.model_server import ModelServer, prompt_text
from tests.scripted import BETTER_PLAN, Interviewer, job_of


def descriptions(folder):
    lengths, lost = [], 0
    for path in sorted(folder.glob("*/*.xml")):
        screen = Screen.from_xml(path.read_bytes())
        described = screen.describe()
        lengths.append(len(described))
        lost += sum(text not in described for element in screen.elements for text in element.own_texts)
        lost += sum(e.tappable and e not in screen.numbered for e in screen.elements)
        lost += sum(e.checked and e.checkable for e in screen.elements) > slots.tidy(described).count(" on")
    return len(lengths), statistics.median(lengths), lost


def acting(library):
    script, exchanges, moments = Interviewer(BETTER_PLAN), [], []

    def respond(body):
        reply = script.reply(prompt := prompt_text(body))
        if job_of(prompt) == "act":
            moments.append(time.perf_counter())
            exchanges.append(prompt + json.dumps(body.get("response_format", "")) + json.dumps(reply))
        return reply

    with ModelServer(respond) as server, open_device("demo", attended=True) as connection:
        model = load_model("openai/scripted", server.url)
        setup = Setup(connection.device, library, model, yes=True, throwaway=True, starters=False)
        result = run_task(setup, "Send an interview email to Kevin")
    assert (result.status, result.steps) == ("succeeded", 8), result
    import litellm  # After the run, which has switched its downloads off.

    tokens = sum(litellm.token_counter(model="gpt-4o", text=text) for text in exchanges)
    return len(exchanges), tokens, statistics.mean(later - earlier for earlier, later in pairwise(moments))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = scratch
        dumps, median, lost = descriptions(Path(sys.argv[1]) / "dumps")
        calls, tokens, seconds = acting(Library(Path(scratch) / "library"))
    print("| Measure | Result |\n|---|---|")
    print(f"| Dumps that parse | {dumps} |\n| Median description | {median:.0f} characters |")
    print(f"| App texts, controls or checked states missing from it | {lost} |")
    print(f"| Tokens for acting, over {calls} calls | {tokens:,} |")
    print(
        f"| From one request to the next, litellm and the virtual phone included | {seconds * 1000:.0f} ms |"
    )
