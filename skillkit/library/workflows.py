"""The source library of workflows: a file for each category of apps, in the library's git history."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import PurePosixPath

from skillkit.errors import UsageError
from skillkit.library.change import Recorded, one_line
from skillkit.library.git import AGENT
from skillkit.library.history import commits
from skillkit.library.layout import WORKFLOWS
from skillkit.library.library import Library
from skillkit.library.repository import Repository
from skillkit.library.review import Review
from skillkit.library.settings import is_reviewed
from skillkit.skill import changes
from skillkit.skill.checks import Problem, malformed, private_data
from skillkit.skill.formats import SkillFileError, line_of, parse, render
from skillkit.skill.metadata import is_id
from skillkit.skill.skill import METADATA, file_text, read_file
from skillkit.skill.workflow import Category, Entry, bound_by_form

BRANCH = "skillkit-workflows"
"""Where changes wait for review. They guide nothing until it is merged."""

Categories = dict[str, Category]


def category_name(text: str) -> str:
    if not is_id(text):
        raise UsageError(f"{text!r} cannot name a category. Use up to 64 letters, digits and hyphens.")
    return text.lower()


def _file(name: str) -> str:
    return f"{WORKFLOWS}/{name}.yaml"


def _is_a_skill(library: Library) -> bool:
    return os.path.lexists(library.root / WORKFLOWS / METADATA)


def _names(library: Library) -> list[str]:
    files = () if _is_a_skill(library) else (library.root / WORKFLOWS).glob("[!.]*.yaml")
    return sorted(file.stem for file in files)


def _read(library: Library, name: str) -> Category:
    if name != name.lower() or not is_id(name):
        raise SkillFileError(_file(name), "name the file in small letters, digits and hyphens")
    return parse(Category, _file(name), read_file(library.root, _file(name)))


def categories(library: Library, *, skip_broken: bool = False) -> Categories:
    found: Categories = {}
    for name in _names(library):
        with suppress(*[SkillFileError] * skip_broken):
            found[name] = _read(library, name)
    return found


def source_entries(library: Library, category: str) -> list[Entry]:
    """A copy of a category's entries. A novel category has none."""
    name = category_name(category)
    return _read(library, name).entries if name in _names(library) else []


def category_of(known: Categories, app: str) -> str | None:
    """`app` is a package or an origin."""
    return next((name for name, category in known.items() if app in category.apps), None)


def with_app(known: Categories, name: str, app: str, label: str = "") -> Categories:
    """The app in this category and in no other. Without a label it keeps the one that it had."""
    label = label or next((category.apps[app] for category in known.values() if app in category.apps), "")
    result: Categories = {}
    for other, category in ({name: Category(format=1)} | known).items():
        apps = {package: called for package, called in category.apps.items() if package != app}
        apps = {**category.apps, app: label} if other == name else apps
        result[other] = category.model_copy(update={"apps": apps})
    return result


def _problems(file: str, text: str, category: Category) -> Iterator[Problem]:
    private = list(private_data(file, text))
    yield from private
    for number, entry in enumerate(category.entries):
        for key in ("condition", "steps", "failures", "checks"):
            for place, line in enumerate([entry.condition] if key == "condition" else getattr(entry, key)):
                if fault := next(bound_by_form(line), None):
                    at = line_of(text, ("entries", number, key, place))
                    if at not in (problem.line for problem in private):
                        yield Problem(
                            file, at, fault, "Say it in words that hold for any app of the category."
                        )


def check_workflows(library: Library) -> Iterator[Problem]:
    sound: Categories = {}
    for name in _names(library):
        file = str(library.root / _file(name))
        try:
            category, text = _read(library, name), read_file(library.root, _file(name))
        except SkillFileError as error:
            yield malformed(error.inside(library.root))
            continue
        yield from _problems(file, text, category)
        for app in category.apps:
            if other := category_of(sound, app):
                yield Problem(
                    file, line_of(text, ("apps", app)), f"{app} is in {other} too", "Keep it in one."
                )
        sound[name] = category


def _texts_at(library: Library, repository: Repository, commit: str | None) -> dict[str, str]:
    folder = repository.path(library.root / WORKFLOWS)
    tree = repository.git.tree(commit, folder) if commit else {}
    named = {path: re.fullmatch(rf"{re.escape(folder)}/([^/.][^/]*)\.yaml", path) for path in tree}
    files = repository.git.contents({found[1]: tree[path] for path, found in named.items() if found})
    return {_file(name): file_text(_file(name), data) for name, data in files.items()}


def _at(library: Library, repository: Repository, commit: str | None) -> Categories:
    texts = _texts_at(library, repository, commit)
    return {PurePosixPath(file).stem: parse(Category, file, text) for file, text in texts.items()}


def waiting_tip(library: Library, repository: Repository) -> str | None:
    """The review branch, unless it has been merged or squashed."""
    tip, head, git = repository.git.resolve(f"refs/heads/{BRANCH}"), repository.head(), repository.git
    if not (tip and head):
        return tip
    merged = git.ask("merge-base", "--is-ancestor", tip, head) is not None
    same = git.ask("diff-tree", "--quiet", "-r", tip, head, "--", repository.path(library.root / WORKFLOWS))
    return None if merged or same is not None else tip


def waiting_changes(library: Library) -> Review | None:
    """What waits on BRANCH. It is merged with git, so its id names no skill."""
    repository = Repository.find(library.root)
    if not (repository and (tip := waiting_tip(library, repository))):
        return None
    head = repository.head()
    fork = head and repository.git.ask("merge-base", head, tip)
    before, after = (_texts_at(library, repository, commit) for commit in (fork, tip))
    edited = commits(repository, [], tip, *([f"^{head}"] if head else []), waits=True)[::-1]
    summary = [f"{'Edited' if file in before else 'Added'} {file}" for file in changes.edits(before, after)]
    return Review(WORKFLOWS, BRANCH, False, edited, summary, changes.diff(before, after), {})


def record_categories(library: Library, edit: Callable[[Categories], Categories], subject: str) -> Recorded:
    """One commit, or none if nothing changed. Where it cannot go on the present branch, it waits on BRANCH."""
    if _is_a_skill(library):
        raise UsageError(f"{library.root / WORKFLOWS} is a skill. Move it to skills/{WORKFLOWS} first.")
    with library.writing() as repository:

        def edits(before: Categories) -> dict[str, str]:
            changed = {_file(name): new for name, new in edit(before).items() if new != before.get(name)}
            texts = {file: file_text(file, render(new, file).encode()) for file, new in changed.items()}
            for file, text in texts.items():
                if found := next(private_data(file, text), None):
                    raise UsageError(f"Nothing was written, because {file} would hold {found.problem}.")
            return {repository.path(library.root / file): text for file, text in texts.items()}

        head, git, subject = repository.head(), repository.git, one_line(subject)
        if is_reviewed(library.root, git):
            reason = "edits to this library are reviewed"
        elif not (paths := edits(categories(library))):
            return Recorded(None, None)
        elif not (reason := repository.obstacle(paths)):
            commit = git.make_commit([head], paths, f"{subject}\n", AGENT)
            return Recorded(repository.advance(head, commit, paths), None)
        tip = waiting_tip(library, repository)
        if not (paths := edits(_at(library, repository, tip or head))):
            return Recorded(None, tip and BRANCH)
        commit = git.make_commit([tip or head], paths, f"{subject}\n\nWaits: {one_line(reason)}\n", AGENT)
        repository.set_branch(BRANCH, commit)
        return Recorded(commit, BRANCH)
