"""An imitation of the phone's shell: lists, pipes and quoting. Nothing here reaches a real shell."""

import re
import shlex

from skillkit_runtime.worlds.virtual.commands import Commands, Failed

_TOKEN = re.compile(
    r"""&&|\|\||[;|\n]|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;|'"\\&]|(?<=>)&)+|\S""", re.DOTALL
)
_REDIRECTION = re.compile(r"\d?>\S+")


def _pipelines(line: str) -> list[tuple[str, list[list[str]]]]:
    """Each pipeline with the operator before it. Words still have their quotes."""
    pipelines: list[tuple[str, list[list[str]]]] = [(";", [[]])]
    for token in _TOKEN.findall(line):
        if token in (";", "\n", "&&", "||"):
            pipelines.append((token, [[]]))
        elif token == "|":
            pipelines[-1][1].append([])
        elif not _REDIRECTION.fullmatch(token):
            pipelines[-1][1][-1].append(token)
    return pipelines


def run_line(commands: Commands, line: str) -> tuple[bytes, int]:
    """The output and exit status."""
    output, status = b"", 0
    for operator, pipeline in _pipelines(line):
        if (operator == "&&" and status) or (operator == "||" and not status):
            continue
        piped = b""
        for quoted in filter(None, pipeline):
            try:
                words = [word if "'" in word else word.replace("$?", str(status)) for word in quoted]
                piped, status = commands(["".join(shlex.split(word)) for word in words], piped), 0
            except Failed as error:
                piped, status = error.output, error.status
            except (ValueError, TypeError, LookupError, re.error):
                piped, status = f"{quoted[0]}: bad arguments\n".encode(), 1
        output += piped
    return output, status
