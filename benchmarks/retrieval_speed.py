"""Time of `skillkit search` on small and large libraries, beside EvoSkill-GUI's released scorer.

Usage: python -m benchmarks.retrieval_speed"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.retrieval import own_cases, released_ranking, write_library
from skillkit.library.retrieval.duplicates import near_duplicates
from skillkit.library.retrieval.index import Index

SKILLKIT = Path(sys.executable).with_name("skillkit")


def made_up_library(size):
    """The benchmark's skills again and again, each time for another made-up app."""
    (bases, queries), chance, skills = own_cases(), random.Random(0), []
    for number in range(size):
        base = bases[number % len(bases)]
        app = "".join(chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(4)).title()
        changes = {"id": f"skill-{number}", "apps": [app], "intent": f"{base['intent']} in {app}"}
        variant = base | changes | {"phrasings": [f"{base['phrasings'][0]} in {app}"]}
        skills.append(base if number < len(bases) else variant)
    return skills, [query["text"] for query in queries]


def milliseconds(work, *arguments):
    start = time.perf_counter()
    work(*arguments)
    return (time.perf_counter() - start) * 1000


def row(size, scratch):
    skills, texts = made_up_library(size)
    root = write_library(scratch / str(size), skills)
    command = [SKILLKIT, "search", "--library", root, "--json"]

    def once():
        subprocess.run([*command, texts[-1]], check=True, stdout=subprocess.DEVNULL)

    cold = milliseconds(once)
    whole = statistics.median(milliseconds(once) for _ in range(5))
    (root / skills[0]["id"] / "metadata.json").write_text(
        json.dumps({"format": 1, **skills[0], "intent": "Edited"})
    )
    edited = milliseconds(once)
    with subprocess.Popen([*command, "-"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:

        def ask(text):
            process.stdin.write(f"{text}\n".encode())
            process.stdin.flush()
            assert process.stdout.readline()

        ask(texts[0])
        warm = [milliseconds(ask, text) for text in texts]
    released = statistics.median(milliseconds(released_ranking, text, skills) for text in texts[::20])
    duplicates = milliseconds(near_duplicates, Index([root]).metadata())
    median, slow = statistics.median(warm), statistics.quantiles(warm, n=20)[-1]
    return (
        f"| {size:,} | {median:.1f} | {slow:.1f} | {released:.1f} | {released / median:.1f}x"
        f" | {whole:.0f} | {edited:.0f} | {cold:.0f} | {duplicates:.0f} |"
    )


if __name__ == "__main__":
    print(
        "| Skills | Warm query, ms | 95th percentile | Released scorer, in memory | Ratio"
        " | Whole process | After an edit | Cold index | Near-duplicates |"
    )
    print("|---" * 9 + "|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SKILLKIT_HOME"] = f"{folder}/home"
        for size in (36, 1000, 10_000):
            print(row(size, Path(folder)), flush=True)
