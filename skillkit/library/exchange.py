"""Other tools' skills: EvoSkill-GUI packages in, Agent Skills (SKILL.md) in and out."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import yaml
from pydantic import BaseModel

from skillkit.errors import UsageError
from skillkit.library.installing import Arrival, Outcome, install
from skillkit.library.layout import SKILLS
from skillkit.library.library import Library
from skillkit.library.lock import Pin
from skillkit.library.sources import Source, read_skill, vetted_names
from skillkit.skill.changes import content_hash
from skillkit.skill.formats import SkillFileError, parse
from skillkit.skill.metadata import Metadata
from skillkit.skill.skill import DOCUMENTS, FAILURES, METADATA, PLAN, Skill, read_file
from skillkit.slots import tidy

_EVOSKILL, _AGENT_SKILL = "meta_info.json", "SKILL.md"


class _Package(BaseModel):
    skill_id: str
    task_intent: str | None = None
    display_name: str | None = None
    domain_app: list[str] = []
    platform: str = "android"
    keywords: list[str] = []
    arguments: list[str] = []


class _FrontMatter(BaseModel):
    name: str
    description: str
    license: str | None = None


def portable_name(text: str, joiner: str = "-") -> str:
    """A name that is valid both here and for Agent Skills."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).lower())
    return joiner.join(words)[:64].strip(joiner) or "skill"


def _from_evoskill(folder: Path, names: list[str]) -> tuple[Skill, set[str]]:
    package = parse(_Package, _EVOSKILL, read_file(folder, _EVOSKILL))
    slot_of, properties = dict[str, str](), {}
    for argument in package.arguments:  # Either <what> or name:<what>.
        name = portable_name(argument.partition(":")[0], "_")
        properties[name] = {"type": "string"}
        slot_of |= dict.fromkeys(re.findall(r"<[^<>]+>", argument) or [f"<{argument}>"], f"{{{name}}}")

    def with_slots(text: str) -> str:
        return re.sub(r"<[^<>]+>", lambda found: slot_of.get(found[0], found[0]), text)

    metadata = Metadata(
        format=1,
        id=portable_name(re.sub(r"^skill_|_\d{8}_\d{6}$", "", package.skill_id)),
        intent=with_slots(
            package.task_intent or package.display_name or portable_name(package.skill_id, " ")
        ),
        apps=package.domain_app,
        platform=package.platform.lower(),
        keywords=package.keywords,
        status="draft",
        arguments={"type": "object", "properties": properties},
    )
    places = {f"docs/{name}": name for name in DOCUMENTS if f"docs/{name}" in names}
    for name in names:
        if name.startswith(f"{FAILURES}/") and name.endswith(".md"):
            places[name] = (
                f"{FAILURES}/{portable_name(name.removeprefix(FAILURES).removesuffix('.md'), '_')}.md"
            )
    files = {ours: with_slots(read_file(folder, theirs)) for theirs, ours in places.items()}
    return Skill.new(metadata, "").with_files(files), {_EVOSKILL, *places}


def _from_agent_skill(folder: Path) -> tuple[Skill, set[str]]:
    parts = re.fullmatch(
        r"\s*(---[ \t]*\n.*?\n)---[ \t]*(?:\n(.*))?", read_file(folder, _AGENT_SKILL), re.DOTALL
    )
    if not parts:
        raise SkillFileError(_AGENT_SKILL, "must start with front matter between two --- lines")
    front = parse(_FrontMatter, _AGENT_SKILL, parts[1])
    metadata = Metadata(
        format=1, id=portable_name(front.name), intent=tidy(front.description) or front.name, status="draft"
    )
    skill = Skill.new(metadata, (parts[2] or "").strip("\n") + "\n")
    return skill.with_metadata(license=front.license) if front.license else skill, {_AGENT_SKILL}


def _converted(folder: Path, top: Path) -> tuple[Skill, list[str]]:
    """The skill, and the files that have no place in it."""
    names = vetted_names(folder, top)
    if METADATA in names and PLAN in names:  # Exported by skillkit, so whole.
        skill = read_skill(folder, folder)
        used = {_AGENT_SKILL, *skill.files}
    else:
        try:
            skill, used = _from_evoskill(folder, names) if _EVOSKILL in names else _from_agent_skill(folder)
        except SkillFileError as error:
            raise error.inside(folder.relative_to(top)) from error
    return skill, [name for name in names if name not in used]


def import_skills(library: Library, text: str) -> list[Outcome]:
    """From one package or a folder of them, in one commit."""
    is_file = Path(text).name in (_EVOSKILL, _AGENT_SKILL)
    source, only = Source.parse(str(Path(text).parent) if is_file else text)
    arrivals, notes = {}, {}
    with source.fetched() as (top, _):
        folders = [top, *sorted(top.glob("[!.]*/")), *sorted(top.glob(f"{SKILLS}/[!.]*/"))]
        packages = [
            folder
            for folder in folders
            if any(os.path.lexists(folder / name) for name in (_EVOSKILL, _AGENT_SKILL))
        ]
        for folder in (
            [top] if top in packages else [folder for folder in packages if only in (None, folder.name)]
        ):
            skill, left_out = _converted(folder, top)
            if skill.id in arrivals:
                skill = skill.with_metadata(id=f"{skill.id[:57]}-{content_hash({'': folder.name})[-6:]}")
            arrivals[skill.id] = Arrival(skill.files, Pin(hash=content_hash(skill.files)))
            notes[skill.id] = [f"Left out {', '.join(left_out)}"] if left_out else []
    if not arrivals:
        raise UsageError(f"{source.public} holds no {_EVOSKILL} and no {_AGENT_SKILL}.")
    outcomes = install(library, arrivals, "Import")
    for outcome in outcomes:
        outcome.summary.extend(notes[outcome.id])
    return outcomes


def _skill_md(skill: Skill) -> str:
    metadata = skill.metadata
    where = f" in {', '.join(metadata.apps)}" if metadata.apps else ""
    description = tidy(f"{metadata.intent.rstrip('.')}. Use for this task{where} on {metadata.platform}.")
    # Some readers end the front matter at the first three hyphens, wherever they stand.
    front = {"name": portable_name(skill.id), "description": re.sub("-{3,}", "--", description)[:1024]}
    sections = [
        f"---\n{yaml.safe_dump(front, sort_keys=False, allow_unicode=True, width=2000)}---",
        f"# {tidy(metadata.intent)}",
    ]
    if metadata.properties:
        lines = (
            f"- `{{{name}}}`{' (required)' * (name in metadata.required)}" for name in metadata.properties
        )
        sections += ["## Arguments", "\n".join(lines)]
    titles = ("Plan", "Other ways to find things", "When the screen is not as expected")
    for name, title in zip(DOCUMENTS, titles, strict=True):
        if text := skill.files.get(name, "").strip():
            sections += [f"## {title}", text]
    return "\n\n".join(sections) + "\n"


def export_skills(library: Library, ids: Sequence[str], out: Path) -> dict[str, Path]:
    """Each folder holds SKILL.md and the skill's own files, so that importing it again loses nothing."""
    skills = [library.get(name) for name in ids or library.folders()]
    folders = {skill.id: out / portable_name(skill.id) for skill in skills}
    for folder, claims in Counter(folders.values()).items():
        if folder.exists() or claims > 1:
            raise UsageError(f"{folder} is taken. Remove it, or choose another folder with --out.")
    for skill in skills:
        for name, text in {**skill.files, _AGENT_SKILL: _skill_md(skill)}.items():
            path = folders[skill.id] / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text.encode())
    return folders
