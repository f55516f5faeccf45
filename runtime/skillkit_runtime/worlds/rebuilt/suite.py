"""`skillkit test`: a library's skills against the workflows of some worlds."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from lxml import etree

from skillkit.errors import UsageError
from skillkit.library.library import Library
from skillkit.slots import tidy
from skillkit_runtime.worlds.rebuilt.effects import Unsupported
from skillkit_runtime.worlds.rebuilt.model import Workflow
from skillkit_runtime.worlds.rebuilt.trials import Trial, cases_of, try_skill
from skillkit_runtime.worlds.rebuilt.world import World


def as_case(library: Library, workflow: Workflow, platform: str) -> Workflow:
    """Where it names none of the library's skills, its instruction chooses one, as it would in a run."""
    if (workflow.skill and library.has(workflow.skill)) or not workflow.instruction.strip():
        return workflow
    match = library.index.search(workflow.instruction, platform=platform).match
    return (
        workflow.model_copy(
            update={"skill": match.id, "args": match.args if workflow.skill else workflow.args | match.args}
        )
        if match
        else workflow
    )


def run_suite(library: Library, skills: Sequence[str], worlds: Sequence[World]) -> Iterator[Trial]:
    """With no skills named, all that have a flow."""
    chosen = [
        skill for skill in map(library.get, skills or sorted(library.folders())) if skills or skill.flow
    ]
    if not chosen:
        raise UsageError(f"{library.root} has no skill with a flow, so there is nothing to test.")
    cases = [(w, as_case(library, workflow, w.platform)) for w in worlds for workflow in w.model.workflows]
    for skill in chosen:
        own = [(world, workflow) for world, workflow in cases if workflow.skill == skill.id]
        if not own:
            yield Trial(skill=skill.id, case="any", result="cannot tell", reason="No world has a case of it.")
        for world, workflow in own:
            try:
                yield from (try_skill(world, skill, task, name) for name, task in cases_of(world, workflow))
            except Unsupported as refusal:
                yield Trial(skill=skill.id, case=workflow.id, result="cannot tell", reason=str(refusal))


def write_junit(trials: Sequence[Trial], file: Path) -> None:
    """Cannot tell is an error and not a skip, since CI shows a skip as green."""

    def legal(text: str) -> str:
        return "".join(character for character in tidy(text) if character.isprintable())

    results = Counter(trial.result for trial in trials)
    counts = {"tests": len(trials), "failures": results["failed"], "errors": results["cannot tell"]}
    root = etree.Element("testsuites")
    suite = etree.SubElement(
        root, "testsuite", {"name": "skillkit", **{k: str(n) for k, n in counts.items()}}
    )
    for trial in trials:
        case = etree.SubElement(suite, "testcase", classname=trial.skill, name=legal(trial.case))
        if trial.result != "passed":
            tag = "failure" if trial.result == "failed" else "error"
            etree.SubElement(case, tag, type=trial.result, message=legal(trial.reason))
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))
    except OSError as error:
        raise UsageError(f"Cannot write {file}: {error.strerror}.") from error
