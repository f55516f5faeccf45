"""Which words of an instruction are its arguments: those that were typed, set, or used to choose something."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from skillkit import slots
from skillkit.slots import Value, Values
from skillkit.ui.element import Element
from skillkit.ui.locator import Locator
from skillkit.ui.ownership import in_menu, plain
from skillkit.ui.readings import same_value
from skillkit.ui.screen import Screen
from skillkit.ui.traits import id_words, kind_of, names_of, neighbours
from skillkit_runtime.agent.flows.acts import Act
from skillkit_runtime.agent.flows.lines import ITEM
from skillkit_runtime.agent.naming import unused_name

Candidate = tuple[list[re.Match[str]], str]
"""Where the instruction may hold a value, and a name for it."""

STATES = ("on", "off")

_BETWEEN_ITEMS = r"[\"”']?(?:\s*[,、，]\s*(?:and\s+)?|\s+and\s+)[\"“']?"
_QUOTES = '"“”„«»「」『』'
_GENERIC = {
    "et",
    "edit",
    "edittext",
    "text",
    "input",
    "field",
    "tv",
    "txt",
    "btn",
    "button",
    "view",
    "label",
    "android",
}


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    name: str


def slot_name(element: Element | None, fallback: str, *, label_is_name: bool = True) -> str:
    """A name for what goes into an element, or for what it shows."""
    if element is not None:
        label = next(iter(names_of(element)), "") if label_is_name else ""
        words = label.lower().split() if plain(label) else []
        words = words or sorted(id_words(element.id) - _GENERIC, key=element.id.lower().index)
        if name := "_".join(re.findall("[a-z]{2,}", " ".join(words))[:3]):
            return name
    return fallback


def _places(text: str, instruction: str, *, any_case: bool = False) -> list[re.Match[str]]:
    """Where the instruction says this, quoted places first."""
    found = (
        re.finditer(slots.whole(text), instruction, re.IGNORECASE if any_case else 0) if text.strip() else ()
    )
    return sorted(found, key=lambda place: not _quoted(place))


def _quoted(place: re.Match[str]) -> bool:
    around = (
        place.string[max(0, place.start() - 1) : place.start()] + place.string[place.end() : place.end() + 1]
    )
    return len(around) == 2 and all(mark in _QUOTES + "'‘’" for mark in around)


def _entered(act: Act, instruction: str) -> list[re.Match[str]]:
    if places := _places(act.text, instruction):
        return places
    # A picker shows 7:30 where the instruction says 7:30 am.
    phrases = (
        place
        for words in (3, 2, 1)
        for place in re.finditer(rf"(?<![^\s\"])(?=((?:[^\s\"]+ ){{{words - 1}}}[^\s\"]*[\w%]))", instruction)
    )
    said = next((place[1] for place in phrases if act.do == "set" and same_value(place[1], act.text)), "")
    return _places(said, instruction)


def _mentions(text: str, instruction: str) -> list[re.Match[str]]:
    """Where the instruction names this text: all of it, or a part that is quoted or looks like a name."""
    if places := _places(text, instruction):
        return places
    for quote in re.findall(f"[{_QUOTES}]([^{_QUOTES}]+)[{_QUOTES}]", instruction):
        if slots.occurs(quote, text):
            return _places(quote, instruction)
    blocks = SequenceMatcher(None, text, instruction, autojunk=False).get_matching_blocks()
    common = (
        text[block.a : block.a + block.size].strip(" .,'’") for block in sorted(blocks, key=lambda b: -b.size)
    )
    for part in (
        piece for block in common for piece in (block, block.rpartition(" ")[0], block.partition(" ")[2])
    ):
        if len(part) > 1 and not part[0].islower() and slots.occurs(part, text):
            return [place for place in _places(part, instruction) if place.start() or not plain(part)]
    return []


def _chosen(
    screen: Screen, target: Element, instruction: str, others: Sequence[str], *, by_label: bool = True
) -> Iterator[Candidate]:
    """The instruction's words for the target and for its row, where they tell it from its look-alikes."""
    row = screen.rows.around(target)
    inside = set((row or target).walk())
    rivals = {text for element in screen.elements if element not in inside for text in element.own_texts}
    in_list = row is not None and row.parent is not None and row.parent.role == "list"
    is_data = row is not None and (in_list or target.role != "button") and not in_menu(screen, target)

    boxes = [e for e in screen.elements if e.role in ("radio", "checkbox")]
    is_option = target.toggle in boxes and len(boxes) > 1 and not in_menu(screen, target)

    def named(texts: Sequence[str], *, own: bool) -> Iterator[Candidate]:
        for text in texts:
            places = _mentions(text, instruction) or _places(text, instruction, any_case=True)
            if not places:
                continue
            said = places[0][0]
            varies = any(not slots.occurs(said, other) for other in others)
            fixed = plain(said) and (in_menu(screen, target) or (own and (not is_data or text in rivals)))
            if (
                _quoted(places[0])
                or varies
                or (own and is_option and said.casefold() == text.casefold())
                or (said in text and not fixed)
            ):
                holder = next((e for e in inside if text in e.own_texts and not e.tappable), None)
                yield places, slot_name(holder, "choice" if own else "row", label_is_name=False)
                return

    if by_label:
        yield from named(names_of(target), own=True)
    alike = [e for e in screen.elements if kind_of(e) == kind_of(target) and names_of(e) == names_of(target)]
    if row or len(alike) > 1 or not by_label:
        around = neighbours(screen, alike)[target]
        yield from named([text for text in around if not (row and text in rivals)], own=False)


def _candidates(act: Act, instruction: str, others: Sequence[str]) -> Iterator[Candidate]:
    target = act.target
    if act.do in ("push", "pull"):
        yield _places(act.step.action.file, instruction), "file"
        yield _places(act.step.action.path.rpartition("/")[2], instruction), "name"
    if act.do == "keypad":
        yield _places(act.text, instruction), "number"
    if target is None:
        return
    if (act.do == "type" and not act.step.secret) or act.do == "set":
        places = _entered(act, instruction)
        # The instruction may name the row from which the text was copied.
        for source in (e for e in act.screen.elements if not places and act.text in e.own_texts):
            yield from _chosen(act.screen, source, instruction, others, by_label=False)
        # "On" is an argument only once another demonstration has said otherwise.
        if not target.toggle or (places and any(not slots.occurs(places[0][0], other) for other in others)):
            yield places, "state" if target.toggle else slot_name(target, _caption(act, target))
    if act.do != "type" and (act.do != "set" or target.toggle):
        yield from _chosen(act.screen, target, instruction, others)


def _caption(act: Act, target: Element) -> str:
    near = Locator.learn(act.screen, target).near or ""
    return "_".join(re.findall("[a-z]+", near.lower())[:3]) if near and plain(near) else "value"


def _spans(instruction: str, acts: Sequence[Act], taken: list[_Span], others: Sequence[str]) -> list[_Span]:
    spans = list(taken)
    found = [candidate for act in acts for candidate in _candidates(act, instruction, others) if candidate[0]]
    for places, name in sorted(found, key=lambda candidate: -len(candidate[0][0][0])):
        if any(instruction[span.start : span.end] == places[0][0] for span in spans):
            continue
        free = (p for p in places if all(p.end() <= span.start or p.start() >= span.end for span in spans))
        if place := next(free, None):
            spans.append(_Span(place.start(), place.end(), name))
    return sorted(set(spans) - set(taken), key=lambda span: span.start)


def infer(
    instruction: str, acts: Sequence[Act], given: Values, others: Sequence[str] = ()
) -> dict[str, Value]:
    """`given` and the further arguments that the acts reveal. `others` are other demonstrations' instructions."""
    texts = [text for value in given.values() for text in slots.texts_of(value)]
    taken = [
        _Span(p.start(), p.end(), "") for text in texts for p in _places(text, instruction, any_case=True)
    ]
    values, last, last_name = dict(given), None, ""
    for span in _spans(instruction, acts, taken, others):
        text = instruction[span.start : span.end]
        if (
            last
            and last.name == span.name
            and re.fullmatch(_BETWEEN_ITEMS, instruction[last.end : span.start])
        ):
            earlier = values[last_name]
            values[last_name] = [*(earlier if isinstance(earlier, list) else [str(earlier)]), text]
        else:
            last_name = unused_name("item_name" if span.name == ITEM else span.name, values)
            values[last_name] = text
        last = span
    return values


def phrasing(instruction: str, values: Values) -> str:
    """The instruction with a slot for each value that it holds."""
    said = dict(values)
    for name, value in values.items():
        if isinstance(value, list) and (
            found := re.search(_BETWEEN_ITEMS.join(map(slots.whole, value)), instruction)
        ):
            quoted = len(value) > 1 and any(mark in found[0] for mark in _QUOTES)
            said[name] = instruction[found.start() - 1 : found.end() + 1] if quoted else found[0]
    template = slots.slotted(slots.tidy(instruction), said)
    # A value may also be one of the sentence's own words. Where it is quoted once, the rest is the sentence.
    for name in set(slots.names(template)):
        quoted_slot = f"(?<=[{_QUOTES}]){{{name}}}(?=[{_QUOTES}])"
        if slots.names(template).count(name) > 1 and re.search(quoted_slot, template):
            template = re.sub(
                f"(?!{quoted_slot}){{{name}}}",
                slots.escape(slots.as_text(said[name])).replace("\\", r"\\"),
                template,
            )
    return template


def _read_as(template: str, instruction: str) -> dict[str, str] | None:
    pieces = slots.parts(template)
    found = re.fullmatch("(.+?)".join(map(re.escape, pieces[::2])), slots.tidy(instruction))
    return dict(zip(pieces[1::2], found.groups(), strict=True)) if found else None


def agreed(
    instructions: Sequence[str], inferred: Sequence[Values], shown: Sequence[str]
) -> list[dict[str, Value]]:
    """One set of arguments for several demonstrations. `shown` is the text of each one's screens.

    A slot in the same place of the same sentence is the same argument, even where a demonstration had nothing to
    do with it because a switch was right already."""
    templates = sorted(
        map(phrasing, instructions, inferred), key=lambda template: -len(slots.names(template))
    )
    result = []
    for instruction, values, text in zip(instructions, inferred, shown, strict=True):
        names = {
            said: name for name, said in (_read_as(phrasing(instruction, values), instruction) or {}).items()
        }
        readings = filter(None, (_read_as(template, instruction) for template in templates))
        sound = (
            r
            for r in readings
            if set(names) <= set(r.values())
            and all(v in names or v in STATES or slots.occurs(v, text) for v in r.values())
        )
        reading = next(sound, {name: said for said, name in names.items()})
        unsaid = {name: value for name, value in values.items() if name not in names.values()}
        result.append(
            {name: values[names[said]] if said in names else said for name, said in reading.items()} | unsaid
        )
    lists = {name for values in result for name, value in values.items() if isinstance(value, list)}
    return [
        {
            name: [slots.as_text(v)] if name in lists and not isinstance(v, list) else v
            for name, v in values.items()
        }
        for values in result
    ]
