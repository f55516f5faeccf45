"""Reading and writing a skill's JSON and YAML files. YAML is imported on first use: most commands read none."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from skillkit import limits
from skillkit.errors import UsageError

Parsed = TypeVar("Parsed", bound=BaseModel)

_MOST_FAULTS = 20


class SkillFileError(UsageError):
    def __init__(self, file: str, problem: str, line: int = 1, more: Sequence["SkillFileError"] = ()) -> None:
        """`more` are the file's further faults."""
        super().__init__(f"{file}:{line}: {problem}")
        self.file, self.problem, self.line, self.more = file, problem, line, more

    def inside(self, folder: Path) -> "SkillFileError":
        return SkillFileError(str(folder / self.file), self.problem, self.line)


def line_of(text: str, path: tuple[int | str, ...]) -> int:
    """The line of the value at `path` in YAML or JSON, or of the nearest value that holds it."""
    from skillkit.skill.yaml_text import lines

    known = lines(text)
    return next((known[path[:end]] for end in range(len(path), -1, -1) if path[:end] in known), 1)


def _checked(value: object, room: int) -> None:
    """JSON that Python reads can still be more than it can write back."""
    if isinstance(value, str) and not value.isascii():
        value.encode()
    elif isinstance(value, dict | list):
        if not room:
            raise RecursionError
        for member in (*value, *value.values()) if isinstance(value, dict) else value:
            _checked(member, room - 1)


def _from_json(file: str, text: str) -> object:
    try:
        data = json.loads(text)
        _checked(data, limits.FILE_DEPTH)
    except json.JSONDecodeError as error:
        raise SkillFileError(file, f"not valid JSON: {error.msg}", error.lineno) from error
    except RecursionError as error:
        raise SkillFileError(file, f"it is nested deeper than {limits.FILE_DEPTH} levels") from error
    except ValueError as error:
        raise SkillFileError(file, f"not valid JSON: {error}") from error
    return data


def _from_yaml(file: str, text: str) -> object:
    from skillkit.skill import yaml_text

    try:
        return yaml_text.load(text)
    except ValueError as error:
        raise SkillFileError(file, str(error), getattr(error, "line", 1)) from error


def _faults(error: ValidationError, file: str, text: str) -> SkillFileError:
    faults = []
    for fault in error.errors()[:_MOST_FAULTS]:
        where, problem = ".".join(map(str, fault["loc"])), fault["msg"].removeprefix("Value error, ")
        faults.append(SkillFileError(file, f"{where}: {problem}".lstrip(": "), line_of(text, fault["loc"])))
    first, *more = sorted(faults, key=lambda fault: fault.line)
    return SkillFileError(file, first.problem, first.line, more)


def parse(model: type[Parsed], file: str, text: str) -> Parsed:
    if not text.strip():
        raise SkillFileError(file, "the file is empty")
    data = _from_json(file, text) if file.endswith(".json") else _from_yaml(file, text)
    if isinstance(data, dict) and (version := str(data.get("format"))[:9]).isdecimal():
        data["format"] = int(version)
        if data["format"] > 1:
            raise SkillFileError(file, f"format {version} needs a newer skillkit")
    try:
        return model.model_validate(data)
    except ValidationError as error:
        raise _faults(error, file, text) from error


def render(value: BaseModel, file: str) -> str:
    """Keys come in the schema's order, so that an edit is a small diff."""
    if file.endswith(".json"):
        return (
            json.dumps(value.model_dump(mode="json", exclude_unset=True), indent=2, ensure_ascii=False) + "\n"
        )
    from skillkit.skill import yaml_text

    return yaml_text.dump(value.model_dump(mode="json", exclude_defaults=True))
