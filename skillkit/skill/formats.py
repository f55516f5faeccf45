"""Reading and writing a skill's JSON and YAML files."""

import json
import re
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from skillkit.errors import UsageError

Parsed = TypeVar("Parsed", bound=BaseModel)


class SkillFileError(UsageError):
    def __init__(self, file: str, problem: str, line: int = 1) -> None:
        super().__init__(f"{file}:{line}: {problem}")
        self.file, self.problem, self.line = file, problem, line


def line_of(text: str, path: tuple[int | str, ...]) -> int:
    """The line of the value at `path` in YAML or JSON, or of the nearest value that holds it."""
    try:
        node = yaml.compose(text.replace("\t", " "), yaml.BaseLoader)
    except yaml.YAMLError:
        return 1
    for key in path:
        if isinstance(node, yaml.MappingNode):
            node = next((value for name, value in node.value if name.value == key), node)
        elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
            node = node.value[key]
    return int(node.start_mark.line) + 1 if node else 1


class _Loader(yaml.BaseLoader):
    """Every scalar stays text until the schema types it, so `on`, `no` and `7:30` mean what they say."""

    def compose_node(self, parent: Any, index: Any) -> Any:
        if self.check_event(yaml.AliasEvent):
            raise yaml.MarkedYAMLError(problem="aliases are not supported", problem_mark=self.get_mark())
        return super().compose_node(parent, index)

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for position, (key, _) in enumerate(node.value):
            if key.value in keys[:position]:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is given twice", problem_mark=key.start_mark)
        # An unquoted {slot} is, to YAML, a mapping with one empty key.
        if node.flow_style and len(keys) == 1 and node.value[0][1].value == "" and not node.value[0][1].style:
            return f"{{{keys[0]}}}"
        return super().construct_mapping(node, deep)


def parse(model: type[Parsed], file: str, text: str) -> Parsed:
    try:
        data = json.loads(text) if file.endswith(".json") else yaml.load(text, _Loader)
        if isinstance(data, dict) and str(data.get("format")).isdecimal():
            data["format"] = int(data["format"])
            if data["format"] > 1:
                raise SkillFileError(file, f"format {data['format']} needs a newer skillkit")
        return model.model_validate(data)
    except json.JSONDecodeError as error:
        raise SkillFileError(file, f"not valid JSON: {error.msg}", error.lineno) from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise SkillFileError(file, f"not valid YAML: {error.problem}", line) from error
    except (yaml.YAMLError, RecursionError) as error:
        raise SkillFileError(file, f"not readable: {error}") from error
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        problem = first["msg"].removeprefix("Value error, ")
        raise SkillFileError(file, f"{where}: {problem}".lstrip(": "), line_of(text, first["loc"])) from error


def render(value: BaseModel, file: str) -> str:
    """Keys come in the schema's order, so that an edit is a small diff."""
    if file.endswith(".json"):
        return (
            json.dumps(value.model_dump(mode="json", exclude_unset=True), indent=2, ensure_ascii=False) + "\n"
        )
    data = value.model_dump(mode="json", exclude_defaults=True)
    # Unescaped, these three would be read back as line breaks.
    readable = not re.search("[\x85\u2028\u2029]", json.dumps(data, ensure_ascii=False))
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=readable, width=1000)
