"""The branches on which edits wait, one for each skill."""

from dataclasses import dataclass

from skillkit.library.gitdir import review_branch
from skillkit.library.merge import Merged, merge
from skillkit.library.repository import Repository
from skillkit.skill.changes import Files


@dataclass(frozen=True)
class Waiting:
    id: str
    tip: str
    base: Files
    """The skill where the branch left the present one."""
    current: Files
    proposed: Files
    merged: Merged

    @property
    def branch(self) -> str:
        return review_branch(self.id)


def waiting(
    repository: Repository, head: str | None, skill_id: str, refs: str = "refs/heads"
) -> Waiting | None:
    """What a skill's branch would bring to `head`. None if nothing, as after a merge or a squash."""
    tip = repository.git.resolve(f"{refs}/{review_branch(skill_id)}")
    if tip is None:
        return None
    fork = head and repository.git.ask("merge-base", head, tip)
    base, current, proposed = (repository.skill_at(commit, skill_id) for commit in (fork, head, tip))
    merged = merge(base, current, proposed)
    if merged.files == current and not merged.conflicts:
        return None
    return Waiting(skill_id, tip, base, current, proposed, merged)
