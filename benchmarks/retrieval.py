"""How well `skillkit search` finds skills, beside the scorer that EvoSkill-GUI released.

Usage: python -m benchmarks.retrieval DATA [--failures]"""

import argparse
import json
import os
import re
import tempfile
from collections import Counter
from pathlib import Path

import yaml

from skillkit import slots
from skillkit.library.retrieval.index import Index

KINDS_WITHOUT_SKILL = ("near_miss", "trap", "unrelated")
RELEASED_STOPWORDS = (
    "the a an to of in on for and or is be with by at from as this that task user 用户 请 帮我 进行 完成"
)


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def write_library(root, skills):
    for skill in skills:
        (root / skill["id"]).mkdir(parents=True)
        (root / skill["id"] / "metadata.json").write_text(json.dumps({"format": 1, **skill}))
        (root / skill["id"] / "plan.md").write_text(skill["intent"])
    return root


def released_ranking(text, skills):
    """Eq. 11-12 as released: (score, id), best first. The first is reused from 0.6 up."""

    def tokens(words):
        return set(re.findall(r"[\w']{2,}", words.lower())).difference(RELEASED_STOPWORDS.split())

    query, lowered, scored = tokens(text), text.lower(), []
    for skill in skills:
        document = tokens(" ".join([skill["intent"], *skill["keywords"], *skill["apps"]]))
        if shared := len(query & document):
            score = 0.6 * shared / len(query) + 0.4 * shared / len(query | document)
            score += 0.15 * any(app.lower() in lowered for app in skill["apps"])
            score += min(0.2, 0.05 * sum(keyword.lower() in lowered for keyword in skill["keywords"]))
            scored.append((min(score, 1), skill["id"]))
    return sorted(scored, key=lambda pair: (-pair[0], pair[1]))


def own_cases(file="retrieval_cases.yaml"):
    cases = yaml.safe_load(Path(__file__).with_name(file).read_text(encoding="utf-8"))
    skills = []
    for name, case in cases["skills"].items():
        properties = {
            key: given if isinstance(given, dict) else {"type": "string", "examples": [given]}
            for key, given in case["args"].items()
        }
        skill = {"id": name, "intent": case["intent"], "apps": [case["app"]], "keywords": case["keywords"]}
        skills.append(skill | {"arguments": {"properties": properties}, "phrasings": [case["phrasing"]]})
    queries = [{"kind": kind, "text": text} for kind in KINDS_WITHOUT_SKILL for text in cases[kind]]
    for name, texts in cases["paraphrase"].items():
        queries += [{"kind": "paraphrase", "skill": name, "text": text} for text in texts]
    for name, rows in cases["same"].items():
        for text, *values in rows:
            args = dict(zip(cases["skills"][name]["args"], values, strict=True))
            queries.append({"kind": "same", "skill": name, "text": text, "args": args})
    return skills, queries


def with_shapes(skills):
    """The skills as if learned: each example keeps only its form."""
    skills = json.loads(json.dumps(skills))
    for schema in (schema for skill in skills for schema in skill["arguments"]["properties"].values()):
        schema["examples"] = [
            slots.shape(example) if isinstance(example, str) else example
            for example in schema.get("examples", [])
        ]
    return skills


def labelled_rows(title, skills, queries, failures):
    index = Index([write_library(Path(tempfile.mkdtemp()), skills)])
    ours, released, totals = Counter(), Counter(), Counter()
    for query in queries:
        result, theirs = index.search(query["text"]), released_ranking(query["text"], skills)
        reused = theirs[0][1] if theirs and theirs[0][0] >= 0.6 else None
        match, wanted = result.match, query.get("skill")
        if query["kind"] == "same":
            exact = bool(match) and (match.id, match.args) == (wanted, query["args"])
            outcomes = {
                "same: right skill and exact arguments (released: skill only)": (exact, reused == wanted)
            }
            outcomes["same: matched wrongly"] = (bool(match) and not exact, reused not in (None, wanted))
            failed = not exact
        elif query["kind"] == "paraphrase":
            rankings = [one.id for one in result.candidates], [name for _, name in theirs]
            outcomes = {
                f"paraphrase: in the top {top}": [wanted in ranking[:top] for ranking in rankings]
                for top in (1, 5)
            }
            failed = wanted not in rankings[0] or bool(match)
        else:
            outcomes = {"near_miss, trap, unrelated: matched": (bool(match), bool(reused))}
            failed = bool(match)
        for row, (we, they) in outcomes.items():
            ours[row], released[row], totals[row] = ours[row] + we, released[row] + they, totals[row] + 1
        if failed:
            failures.append(f"{title}, {query['kind']}: {query['text']} -> {match or result.refusals}")
    return [f"| {title} | {row} | {totals[row]} | {released[row]} | {ours[row]} |" for row in sorted(totals)]


def template_skills(rows):
    """A skill for each template. Its example is the shape of the first instance's value."""
    skills = {}
    for row in rows:
        properties = {
            name: {"type": "string", "examples": [slots.shape(str(row["args"].get(name, "")))]}
            for name in slots.names(row["template"])
        }
        skill = {"id": f"t{len(skills)}", "intent": row["template"], "apps": [], "keywords": []}
        skills.setdefault(
            row["template"], skill | {"arguments": {"properties": properties}, "phrasings": [row["template"]]}
        )
    return skills


def public_rows(path, failures):
    rows = [row for row in read_lines(path) if row["template"] and row["args"] is not None]
    skills = template_skills(rows)
    root = write_library(Path(tempfile.mkdtemp()), skills.values())
    index, counts = Index([root]), Counter()
    for row in rows:
        text, skill = row["instruction"], skills[row["template"]]
        result = index.search(text)
        args = {name: str(row["args"].get(name)) for name in skill["arguments"]["properties"]}
        exact = bool(result.match) and (result.match.id, result.match.args) == (skill["id"], args)
        (root / skill["id"]).rename(root / ".left-out")
        stand_in = index.search(text).match
        (root / ".left-out").rename(root / skill["id"])
        counts.update(exact=exact, wrong=bool(result.match) and not exact, stand_in=bool(stand_in))
        if not exact or stand_in:
            failures.append(
                f"{path.stem}: {text} {args} -> {result.match or result.refusals}; left out: {stand_in}"
            )
    return f"| {path.stem} | {len(rows)} | {counts['exact']} | {counts['wrong']} | {counts['stand_in']} |"


def foreign_row(path, index):
    """Instructions with no template, against all the templates of the other sources."""
    texts = [row["instruction"] for row in read_lines(path)]
    return f"| {path.stem} | {len(texts)} | | | {sum(bool(index.search(text).match) for text in texts)} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--failures", action="store_true", help="list the cases that went wrong")
    options, failures = parser.parse_args(), []
    shared = [read_lines(options.data / "retrieval" / f"{name}.jsonl") for name in ("skills", "queries")]
    print("| Cases (model-written) | Measure | Of | Released scorer | skillkit |\n|---|---|---|---|---|")
    own = {file: own_cases(file) for file in ("retrieval_cases.yaml", "retrieval_hard_cases.yaml")}
    for title, (skills, queries) in {"retrieval/": shared, **own}.items():
        print(*labelled_rows(title, skills, queries, failures), sep="\n")
        bound = [query for query in queries if query["kind"] != "paraphrase"]
        print(*labelled_rows(f"{title}, examples as shapes", with_shapes(skills), bound, failures), sep="\n")
    print("\n| Public instructions | Of | Exact | Other skill or values | Matched without their skill |")
    print("|---|---|---|---|---|")
    sources = {path: read_lines(path) for path in sorted((options.data / "instructions").glob("*.jsonl"))}
    templated = [
        row for rows in sources.values() for row in rows if row["template"] and row["args"] is not None
    ]
    everything = Index([write_library(Path(tempfile.mkdtemp()), template_skills(templated).values())])
    for path, rows in sources.items():
        print(
            public_rows(path, failures)
            if any(row["template"] for row in rows)
            else foreign_row(path, everything)
        )
    if options.failures:
        print("", *failures, sep="\n")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SKILLKIT_HOME"] = tempfile.tempdir = scratch
        main()
