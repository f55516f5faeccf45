"""Running git. The rest of the package knows git only through this module."""

import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from skillkit.errors import SkillkitError, UsageError

Edits = Mapping[str, str | None]
"""Paths with their new text. None removes a file."""

AGENT = "skillkit <skillkit@localhost>"
_UNATTENDED = ("-c", f"core.hooksPath={os.devnull}", "-c", "log.showSignature=false")
_ENVIRONMENT = {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0", "GIT_TERMINAL_PROMPT": "0"}


class GitError(SkillkitError):
    pass


class Entry(NamedTuple):
    mode: str
    oid: str
    size: int


@dataclass(frozen=True)
class Git:
    folder: Path
    as_user: bool = False
    """With the user's hooks and terminal, for what they would otherwise type themselves."""

    def attempt(self, *arguments: str, stdin: bytes = b"") -> tuple[int, bytes, str]:
        """The exit status, output and error output."""
        try:
            import git
        except ImportError as error:
            raise UsageError("This needs git. Install it and put it on the PATH.") from error
        # Inside a hook these would point every command at the repository that called the hook.
        for name in ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"):
            os.environ.pop(name, None)
        with tempfile.TemporaryFile() as source:
            source.write(stdin)
            source.seek(0)
            return git.Git(self.folder).execute(
                ["git", *(() if self.as_user else _UNATTENDED), *arguments],
                istream=source,
                env={} if self.as_user else _ENVIRONMENT,
                with_extended_output=True,
                with_exceptions=False,
                stdout_as_string=False,
                strip_newline_in_stdout=False,
                # Out of reach of Ctrl-C and of a kill of our group, git finishes and frees its locks.
                start_new_session=not self.as_user,
            )

    def output(self, *arguments: str, stdin: bytes = b"") -> bytes:
        status, output, complaint = self.attempt(*arguments, stdin=stdin)
        if status:
            raise GitError(f"git failed: {complaint.strip() or output.decode(errors='replace').strip()}")
        return output

    def __call__(self, *arguments: str, stdin: bytes = b"") -> str:
        return os.fsdecode(self.output(*arguments, stdin=stdin)).removesuffix("\n")

    def ask(self, *arguments: str) -> str | None:
        """The answer to a question, or None where git has none."""
        status, output, _ = self.attempt(*arguments)
        return None if status else os.fsdecode(output).strip()

    def resolve(self, revision: str) -> str | None:
        return self.ask("rev-parse", "--quiet", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def index_history(self) -> None:
        """In the background, build git's cache of the paths that each commit changed."""
        command = ["git", "commit-graph", "write", "--reachable", "--changed-paths"]
        quiet = subprocess.DEVNULL
        subprocess.Popen(
            command, cwd=self.folder, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )

    def person(self) -> str:
        identity = self.ask("-c", "user.useConfigOnly=true", "var", "GIT_AUTHOR_IDENT")
        return identity.rsplit(" ", 2)[0] if identity else AGENT

    def tree(self, commit: str, *paths: str) -> dict[str, Entry]:
        entries = {}
        for line in self("ls-tree", "-r", "-z", "--long", commit, "--", *paths).split("\0")[:-1]:
            details, path = line.split("\t", 1)
            mode, _, oid, size = details.split()
            entries[path] = Entry(mode, oid, int(size) if size.isdecimal() else 0)
        return entries

    def contents(self, entries: Mapping[str, Entry]) -> dict[str, bytes]:
        if not entries:
            return {}
        request = "".join(f"{entry.oid}\n" for entry in entries.values())
        reply = BytesIO(self.output("cat-file", "--batch", stdin=request.encode()))
        return {path: reply.read(int(reply.readline().split()[2]) + 1)[:-1] for path in entries}

    def make_commit(self, parents: Sequence[str | None], edits: Edits, message: str, author: str) -> str:
        """A commit of the first parent's files with `edits`. No branch, index or working file changes."""

        def data(text: str) -> bytes:
            encoded = text.encode(errors="replace")
            return b"data %d\n%s\n" % (len(encoded), encoded)

        scratch = "refs/skillkit/scratch"
        when = f"{int(time.time())} {time.strftime('%z')}"
        stream = [os.fsencode(f"commit {scratch}\nmark :1\ncommitter {author} {when}\n"), data(message)]
        for position, parent in enumerate(filter(None, parents)):
            stream.append(f"{'merge' if position else 'from'} {parent}\n".encode())
        for path, text in edits.items():
            name = os.fsencode(path.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n"))
            stream.append(
                b'D "%s"\n' % name if text is None else b'M 644 inline "%s"\n%s' % (name, data(text))
            )
        stream.append(f"\nget-mark :1\nreset {scratch}\n\n".encode())
        return self("fast-import", "--quiet", stdin=b"".join(stream))
