"""Copies of the agent's own edits, which it uses while they wait for review."""

import json
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from skillkit.library import gitdir
from skillkit.skill.changes import Files, content_hash
from skillkit.skill.formats import SkillFileError

_BASIS = ".basis.json"


@dataclass(frozen=True)
class Pending:
    folder: Path

    def has(self, skill_id: str) -> bool:
        return (self.folder / skill_id).is_dir()

    def keep(self, skill_id: str, files: Files, *, over: Files) -> None:
        """`over` is the library's version, which the copy stands in for."""
        draft = Path(tempfile.mkdtemp(dir=self.folder, prefix="."))
        for name, text in {**files, _BASIS: json.dumps({"format": 1, "over": content_hash(over)})}.items():
            (draft / name).parent.mkdir(exist_ok=True)
            (draft / name).write_bytes(text.encode(errors="replace"))
        self.drop(skill_id)
        draft.rename(self.folder / skill_id)

    def drop(self, skill_id: str) -> None:
        aside = Path(tempfile.mkdtemp(dir=self.folder, prefix="."))
        with suppress(FileNotFoundError):
            (self.folder / skill_id).rename(aside / skill_id)
        shutil.rmtree(aside)

    def drop_lapsed(self, top: Path | None, library_files: Callable[[str], Files]) -> None:
        """A copy lapses when its branch is gone, or the library's version is no longer the one beneath it."""
        for copy in self.folder.glob("[!.]*"):
            try:
                over = json.loads((copy / _BASIS).read_bytes())["over"]
                stands = over == content_hash(library_files(copy.name))
            except FileNotFoundError:
                continue  # Another process is replacing it.
            except SkillFileError:
                stands = False
            if not stands or not top or gitdir.lacks_branch(top, gitdir.review_branch(copy.name)):
                self.drop(copy.name)
