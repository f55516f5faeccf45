"""Seeded inputs for the property tests. EXAMPLES=2000 in the environment looks harder."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from skillkit.skill.flow import Check, Flow, FlowStep, Interruption, Locators
from skillkit.ui.element import Bounds, Element
from skillkit.ui.locator import Locator
from skillkit.ui.screen import Screen

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("EXAMPLES", 40)),
    suppress_health_check=list(HealthCheck),
)

AWKWARD = [
    *("", " ", "\n", "\r\n", "\t", "\0", "\x85", "\u2028", "\ufeff", "\ufffd", "😀", "é", "中", "²", "٣", "İ", "ß"),
    *("{", "}", "{x}", "{*}", "{{", "[", "]", ":", ": ", "- ", "#", "&a", "*a", "!", "|", "? ", ",", "'", '"', "\\"),
    *("null", "no", "~", "7:30", "---", "<", ">", "&", "&#55357;", "\\ud83d", "../", "/", "1" * 5000, "-1", "1e999"),
]  # fmt: skip
texts = st.lists(st.sampled_from(AWKWARD) | st.text(max_size=4), max_size=4).map("".join)
names = texts.filter(bool)


@st.composite
def damaged(draw, text):
    """A sound file after a few slips: stretches replaced, dropped or repeated."""
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.integers(0, len(text)))
        end = start + draw(st.integers(0, 12))
        text = text[:start] + draw(texts | st.just(text[start:end] * 2)) + text[end:]
    return text


json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(texts, inner, max_size=3),
    max_leaves=5,
)

checks = st.one_of(
    st.builds(Check, shows=texts, absent=st.booleans()),
    st.builds(Check, target=names, value=st.none() | texts),
)
_any_step = {
    "optional": st.booleans(),
    "irreversible": st.none() | st.booleans(),
    "checks": st.lists(checks, max_size=1),
}
steps = st.recursive(
    st.one_of(
        st.builds(FlowStep, do=st.just("tap"), target=texts, open=st.lists(texts, max_size=2), **_any_step),
        st.builds(FlowStep, do=st.sampled_from(["type", "set"]), target=texts, value=texts, **_any_step),
        st.builds(FlowStep, do=st.sampled_from(["launch", "model", "keypad"]), value=texts, **_any_step),
        st.builds(FlowStep, do=st.just("read"), target=texts, into=texts, **_any_step),
    ),
    lambda inner: st.builds(
        FlowStep, do=st.just("repeat"), over=texts, into=texts, steps=st.lists(inner, min_size=1, max_size=2)
    ),
    max_leaves=3,
)
flows = st.builds(
    Flow,
    format=st.just(1),
    steps=st.lists(steps, max_size=3),
    checks=st.lists(checks, max_size=2),
    answer=st.none() | texts,
    interruptions=st.lists(st.builds(Interruption, when=texts, tap=texts), max_size=1),
)
_locator = st.builds(
    Locator, label=names, id=st.none() | texts, near=st.none() | texts, any_case=st.booleans()
)
locators = st.builds(
    Locators, format=st.just(1), locators=st.dictionaries(texts, st.lists(_locator, max_size=2), max_size=3)
)

_edge = st.integers(-100, 600)
_looks = {
    "class_name": st.sampled_from(["Button", "TextView", "EditText", "ListView", "Switch", "View"]),
    "bounds": st.builds(Bounds, _edge, _edge, _edge, _edge) | st.just(Bounds(0, 0, 500, 500)),
    "resource_id": st.sampled_from(["", "app:id/one", "app:id/two"]),
    "text": st.sampled_from(["", "Send"]) | texts,
    **dict.fromkeys(["clickable", "checkable", "scrollable", "password"], st.booleans()),
}


@st.composite
def _elements(draw, depth):
    children = draw(st.lists(_elements(depth - 1), max_size=3)) if depth else []
    return Element(children=children, **{name: draw(look) for name, look in _looks.items()})


screens = st.builds(Screen, st.lists(_elements(2), max_size=2))
