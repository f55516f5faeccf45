import urllib.request

import pytest

from skillkit.errors import UsageError
from skillkit.skill.arguments import bind, missing
from skillkit.skill.metadata import Metadata


def skill(rule, **rest):
    return Metadata(format=1, id="s", intent="s", arguments={"properties": {"x": rule}, **rest})


@pytest.mark.parametrize(
    ("rule", "given", "value"),
    [
        ({"type": "string"}, " 007 ", " 007 "),
        ({"type": "string"}, 7, "7"),
        ({"type": "integer"}, "-12", -12),
        ({"type": ["integer", "null"]}, "３", 3),
        ({"type": "number"}, "2.5", 2.5),
        ({"type": "boolean"}, "Off", False),
        ({"enum": ["Small", 2]}, "small", "Small"),
        ({"enum": ["Small", 2]}, "2", 2),
        ({"type": "array"}, "a, b and c", ["a", "b", "c"]),
        ({"type": "array"}, '"salt and pepper", O\'Neil, and sand', ["salt and pepper", "O'Neil", "sand"]),
        ({"type": "array", "items": {"enum": ["Mon", "Tue"]}}, "mon、tue", ["Mon", "Tue"]),
        ({"type": "array"}, ["a, b"], ["a, b"]),
        ({"$ref": "#/$defs/count"}, "4", 4),
    ],
)
def test_typed_text_takes_the_schemas_type(rule, given, value):
    bound = bind(skill(rule, **{"$defs": {"count": {"type": "integer"}}}), {"x": given})["x"]
    assert (bound, type(bound)) == (value, type(value))


@pytest.mark.parametrize(
    ("rule", "given"),
    [
        ({"type": "integer"}, "2.5"),
        ({"type": "integer"}, "1_0"),
        ({"type": "integer"}, True),
        ({"type": "number"}, "nan"),
        ({"type": "number"}, float("inf")),
        ({"type": "number"}, "1,000"),
        ({"type": "integer", "minimum": 1}, "0"),
        ({"type": "boolean"}, "maybe"),
        ({"enum": ["a"]}, "b"),
        ({"type": "string", "format": "email"}, "bob"),
        ({"type": "string", "format": "date"}, "2027-02-30"),
        ({"type": "string", "format": "date-time"}, "soon"),
        ({"type": "string", "format": "uri"}, "not a link"),
    ],
)
def test_a_bad_value_names_its_argument(rule, given):
    with pytest.raises(UsageError, match="Argument x: "):
        bind(skill(rule), {"x": given})


def test_defaults_missing_and_unknown_arguments():
    assert bind(skill({"type": "integer", "default": 0}), {}) == {"x": 0}
    required = skill({"type": "string", "minLength": 1}, required=["x"], additionalProperties=False)
    assert missing(required, bind(required, {})) == ["x"]
    with pytest.raises(UsageError, match=r"no argument y\. It takes: x"):
        bind(required, {"y": "1"})


@pytest.mark.parametrize("rule", [{"$ref": "https://example.invalid/x"}, {"pattern": "("}, {"type": "text"}])
def test_an_unusable_schema_is_an_error_and_nothing_is_fetched(rule, monkeypatch):
    fetched = []
    monkeypatch.setattr(urllib.request, "urlopen", fetched.append)
    with pytest.raises(UsageError, match="unusable schema"):
        bind(skill(rule), {"x": "a"})
    assert fetched == []
