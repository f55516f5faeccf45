"""Turning the agent's edit into a commit, on the present branch or on the skill's review branch."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from skillkit.library.branches import Waiting, waiting
from skillkit.library.change import Change, Recorded, commit_message
from skillkit.library.git import AGENT
from skillkit.library.gitdir import review_branch
from skillkit.library.grants import editing_grants
from skillkit.library.merge import merge
from skillkit.library.repository import UNTRACKED, Repository
from skillkit.library.settings import is_reviewed
from skillkit.skill.changes import Files, behaviour_hash, edits
from skillkit.skill.formats import SkillFileError
from skillkit.skill.skill import Skill, check_count, file_text, is_skill_file

if TYPE_CHECKING:
    from skillkit.library.library import Library


def record(library: Library, change: Change) -> Recorded:
    check_count(change.after.files)
    for name, text in change.after.validated().files.items():
        if not is_skill_file(name):
            raise SkillFileError(name, "is no file of a skill")
        file_text(name, text.encode(errors="replace"))
    if change.before and change.before.files == change.after.files:
        return Recorded(None, None)
    if not change.before:
        library.require_room([change.after.id])
    with library.writing() as repository:
        library.drop_lapsed()
        head, skill_id = repository.head(), change.after.id
        if (
            change.before
            and not repository.skill_at(head, skill_id)
            and not waiting(repository, head, skill_id)
        ):
            cause = "The repair that follows is a change to this version."
            first = Change(None, change.before, f"Add {skill_id} as it was", cause, change.run, proven=False)
            _Recording(library, repository, first).commit()
        if not change.before and not library.files_in_use(skill_id):
            with editing_grants(library.state) as grants:
                grants.foreign.discard(skill_id)  # The name was that of an installed skill, since removed.
        return _Recording(library, repository, change).commit()


class _Recording:
    def __init__(self, library: Library, repository: Repository, change: Change) -> None:
        self.library, self.repository, self.change, self.id = library, repository, change, change.after.id
        self.before, self.after = change.before.files if change.before else {}, change.after.files
        self.head = repository.head()
        self.committed = repository.skill_at(self.head, self.id)

    def commit(self) -> Recorded:
        try:
            on_disk, in_use = self.library.files(self.id), self.library.files_in_use(self.id)
        except SkillFileError as error:
            return self._wait(f"the library's copy cannot be read: {error.problem}")
        if self.change.hold:
            return self._wait(self.change.hold)
        # Only the difference is applied, since `before` may be out of date, or hold edits that wait.
        usable = merge(self.before, in_use, self.after)
        if usable.conflicts or (self.before and not in_use):
            return self._wait("it collides with another edit of the skill")
        if usable.files == in_use and (self.committed or self.library.pending.has(self.id)):
            return Recorded(None, None)
        if self.change.proven and in_use:
            self._carry_grants(in_use, usable.files)
        changed = edits(on_disk, usable.files) if self.committed else dict(usable.files)
        paths = self.library.paths(self.repository, self.id, changed)
        reason = self._reason_to_wait() or self.repository.obstacle(
            paths, adopt=UNTRACKED if on_disk == self.after else ()
        )
        if not reason:
            commit = self.repository.git.make_commit([self.head], paths, commit_message(self.change), AGENT)
            return Recorded(self.repository.advance(self.head, commit, paths), None)
        recorded = self._wait(reason)
        self.library.pending.keep(self.id, usable.files, over=on_disk)
        return recorded

    def _reason_to_wait(self) -> str:
        if is_reviewed(self.library.root, self.repository.git):
            return "edits to this library are reviewed"
        return "it builds on an edit that waits" if self.library.pending.has(self.id) else ""

    def _carry_grants(self, old: Files, new: Files) -> None:
        try:
            was, now = behaviour_hash(Skill(old).validated()), behaviour_hash(Skill(new).validated())
        except SkillFileError:
            return
        with editing_grants(self.library.state) as grants:
            for behaviours in (grants.approved.get(self.id, set()), grants.trusted.get(self.id, set())):
                if was in behaviours:
                    behaviours.add(now)

    def _wait(self, reason: str) -> Recorded:
        earlier = waiting(self.repository, self.head, self.id)
        if earlier and earlier.base != earlier.current:
            earlier = self._caught_up(earlier)
        tip, files = (earlier.tip, earlier.proposed) if earlier else (self.head, self.committed)
        proposed = merge(self.before, files or self.before, self.after, prefer="theirs").files
        if proposed == files:
            return Recorded(None, earlier.branch if earlier else None)
        paths = self.library.paths(self.repository, self.id, edits(files, proposed))
        commit = self.repository.git.make_commit([tip], paths, commit_message(self.change, reason), AGENT)
        self.repository.set_branch(review_branch(self.id), commit)
        return Recorded(commit, review_branch(self.id))

    def _caught_up(self, earlier: Waiting) -> Waiting:
        """The new edit was made on the skill as it is now, so its branch must have that too."""
        files = merge(earlier.base, earlier.current, earlier.proposed, prefer="ours").files
        paths = self.library.paths(self.repository, self.id, edits(earlier.current, files))
        message = f"Bring the waiting edits of {self.id} up to date\n"
        tip = self.repository.git.make_commit([self.head, earlier.tip], paths, message, AGENT)
        return replace(earlier, tip=tip, proposed=files)
