"""The edits that wait on branches, to accept or drop."""

from dataclasses import dataclass

from skillkit.errors import SkillkitError, UsageError
from skillkit.library.branches import Waiting, waiting
from skillkit.library.gitdir import review_branch
from skillkit.library.history import Commit, Difference, waiting_commits
from skillkit.library.library import Library, checked_id
from skillkit.library.merge import Side, merge
from skillkit.library.repository import UNTRACKED, Repository
from skillkit.skill import changes


@dataclass(frozen=True)
class Review:
    id: str
    branch: str
    in_use: bool
    """Whether the agent uses some of it meanwhile."""
    commits: list[Commit]
    """Oldest first."""
    summary: list[str]
    diff: str
    conflicts: dict[str, str]

    @property
    def subject(self) -> str:
        more = len(self.commits) - 1
        return f"Take {more + 1} edits of {self.id}" if more else self.commits[0].subject

    @property
    def message(self) -> str:
        """Of the one commit that stands for all the edits."""
        causes = "\n".join(f"Cause: {edit.cause or edit.subject}" for edit in self.commits)
        runs = dict.fromkeys(f"Run: {edit.run}\n" for edit in self.commits if edit.run)
        proven = "yes" if all(edit.proven for edit in self.commits) else "no"
        return f"{self.subject}\n\n{causes}\n\nSkill: {self.id}\n{''.join(runs)}Proven: {proven}\n"

    def __str__(self) -> str:
        """All but the diff."""
        lines = []
        for edit in self.commits:
            lines.append(f"{edit.commit[:7]}  {edit.subject}")
            proof = edit.run and f"{edit.run}, {'proven' if edit.proven else 'not proven'}"
            facts = {"Cause": edit.cause, "Run": proof, "Waits": edit.waits}
            lines += [f"  {key + ':':7}{value}" for key, value in facts.items() if value]
            lines += [f"  | {line}" for line in edit.screens.splitlines()]
        return "\n".join([*lines, "", *(f"* {line}" for line in self.summary)])


def describe(library: Library, repository: Repository, edits: Waiting) -> Review:
    versions = (edits.base, edits.proposed) if edits.merged.conflicts else (edits.current, edits.merged.files)
    change, commits = Difference.between(*versions), waiting_commits(repository, edits)[::-1]
    in_use = library.pending.has(edits.id)
    return Review(
        edits.id, edits.branch, in_use, commits, change.summary, change.diff, edits.merged.conflicts
    )


def reviews(library: Library) -> list[Review]:
    repository = Repository.find(library.root)
    if repository is None:
        return []
    library.drop_lapsed()
    head = repository.head()
    ids = repository.git(
        "for-each-ref", "--format=%(refname:lstrip=3)", f"refs/heads/{review_branch('')}"
    ).split()
    return [
        describe(library, repository, edits) for name in ids if (edits := waiting(repository, head, name))
    ]


def required(repository: Repository, skill_id: str) -> Waiting:
    if edits := waiting(repository, repository.head(), checked_id(skill_id)):
        return edits
    raise UsageError(f"No edit of {skill_id} waits. `skillkit review` lists those that do.")


def accept(library: Library, skill_id: str, prefer: Side | None = None) -> str:
    with library.repository().locked() as repository:
        library.drop_lapsed()
        edits = required(repository, skill_id)
        merged = merge(edits.base, edits.current, edits.proposed, prefer)
        if merged.conflicts:
            raise SkillkitError(
                f"The edit collides with a later one, so nothing was changed.\n{merged}\n"
                f"Choose a side with --prefer, or merge {edits.branch} with git."
            )
        paths = library.paths(
            repository, skill_id, changes.edits(edits.current, merged.files) or merged.files
        )
        # A copy that still stands proves that the files which git does not know are those on the branch.
        adopt = UNTRACKED if library.pending.has(skill_id) and not edits.current else ()
        commit = repository.commit(paths, describe(library, repository, edits).message, adopt=adopt)
        repository.set_branch(edits.branch, None)
        library.pending.drop(skill_id)
        return commit


def drop(library: Library, skill_id: str) -> str:
    """The commit at which the branch stood."""
    with library.repository().locked() as repository:
        edits = required(repository, skill_id)
        repository.set_branch(edits.branch, None)
        library.pending.drop(skill_id)
        return edits.tip
