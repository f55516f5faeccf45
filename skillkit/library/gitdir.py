"""The little that a reader needs to know of a repository, found without starting git."""

from pathlib import Path

JOURNAL = "skillkit-journal.json"


def review_branch(skill_id: str) -> str:
    return f"skillkit/{skill_id}"


def work_tree(folder: Path) -> Path | None:
    return next((parent for parent in (folder, *folder.parents) if (parent / ".git").exists()), None)


def git_folder(top: Path) -> Path:
    """In a linked work tree or a submodule, .git is a file that names the real folder."""
    link = top / ".git"
    return top / link.read_text("utf-8").removeprefix("gitdir:").strip() if link.is_file() else link


def common_folder(top: Path) -> Path:
    """Where the branches are, which linked work trees share."""
    folder = git_folder(top)
    link = folder / "commondir"
    return folder / link.read_text("utf-8").strip() if link.exists() else folder


def lacks_branch(top: Path, branch: str) -> bool:
    """False also where branches are kept in a reftable, which only git can read."""
    folder, ref = common_folder(top), f"refs/heads/{branch}"
    if (folder / ref).exists() or (folder / "reftable").exists():
        return False
    packed = folder / "packed-refs"
    return not packed.exists() or f" {ref}\n".encode() not in packed.read_bytes()
