"""From the episodes of a pool to items of the four components."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, get_args

from skillkit.digest import digest
from skillkit_runtime.learning.experience.records import Deed, Record
from skillkit_runtime.learning.experience.wording import DONE

Component = Literal["locators", "procedures", "facts", "lessons"]
COMPONENTS: tuple[Component, ...] = get_args(Component)

_PREDICATES = 5


class Place(NamedTuple):
    record: Record
    position: int

    @property
    def deed(self) -> Deed:
        return self.record.deeds[self.position]


class Source(NamedTuple):
    """One occurrence of an item."""

    at: Place
    payload: Hashable
    right: Place | None = None
    """Where `at` went wrong: a step that went right in its place."""


@dataclass(eq=False)
class Item:
    component: Component
    app: str
    key: tuple[str, ...]
    sources: list[Source] = field(default_factory=list)

    @property
    def id(self) -> str:
        return digest((self.component, self.app, self.key), 6)

    def note(self, source: Source) -> str:
        deed = source.at.deed
        if self.component == "locators" and deed.control:
            return "{} is at {},{}.".format(deed.control.name, *deed.control.xy)
        if self.component == "procedures":
            return f"After {self.key[1]}, next: {self.key[2]}." if self.key[1] else f"First: {self.key[2]}."
        if self.component == "facts":
            return f"Before {self.key[0]}: {self.key[1]}."
        return f"Here, not {deed.words}, but {source.payload}."


Found = tuple[Component, tuple[str, ...], Source]


def _places(record: Record) -> list[Place]:
    return [Place(record, position) for position in range(len(record.deeds))]


def _locators(record: Record) -> Iterator[Found]:
    for place in _places(record):
        if (control := place.deed.control) and not place.deed.idle:
            yield "locators", (control.role, control.name), Source(place, control.place)


def _procedures(record: Record) -> Iterator[Found]:
    """The payload is what came after the three."""
    useful = [place for place in _places(record) if not place.deed.idle]
    words = ["", "", *(place.deed.words for place in useful), ""]
    for number, place in enumerate(useful):
        yield "procedures", tuple(words[number : number + 3]), Source(place, words[number + 3])


class _Successes:
    """What went right in one kind of task."""

    def __init__(self, records: Sequence[Record]) -> None:
        self._on_page = defaultdict[str, dict[tuple[frozenset[str], str], Place]](dict)
        self._needs: dict[tuple[str, str], frozenset[str]] = {}
        self._latest: dict[tuple[str, str], Place] = {}
        for place in (place for record in records if record.succeeded for place in _places(record)):
            if not (deed := place.deed).idle:
                self._on_page[deed.page][deed.facts, deed.words] = place
                target = deed.app, deed.words
                self._needs[target] = self._needs.get(target, deed.facts) & deed.facts
                self._latest[target] = place

    def instead_of(self, deed: Deed) -> Place | None:
        """What succeeded in the nearest state of that page, unless this very deed did too."""
        known = self._on_page.get(deed.page, {})
        distance = {key: (len(key[0] ^ deed.facts), known[key].deed.trail != deed.trail) for key in known}
        nearest = [key for key in known if distance[key] == min(distance.values())]
        return None if deed.words in {words for _, words in nearest} or not nearest else known[nearest[-1]]

    def facts(self, place: Place) -> Iterator[Found]:
        """What held whenever this deed went right, and did not hold here."""
        target = place.deed.app, place.deed.words
        for fact in sorted(self._needs.get(target, frozenset()) - place.deed.facts)[:_PREDICATES]:
            right = self._latest[target]
            yield "facts", (place.deed.words, fact), Source(place, False, right)
            yield "facts", (place.deed.words, fact), Source(right, True)


def _mistakes(record: Record, successes: _Successes) -> Iterator[Found]:
    """Steps that changed nothing, and the first at which a failure left the way. What follows that says little."""
    on_course = record.succeeded is False
    for place in _places(record):
        deed = place.deed
        right = successes.instead_of(deed) if on_course or deed.idle else None
        if right:
            yield "lessons", (deed.page, deed.words), Source(place, right.deed.words, right)
            on_course = on_course and (deed.idle or deed.words.startswith("scroll"))
        if (right or deed.idle) and deed.words != DONE:
            yield from successes.facts(place)


def extract(records: Sequence[Record]) -> list[Item]:
    by_template = defaultdict[str, list[Record]](list)
    for record in records:
        by_template[record.template].append(record)
    items: dict[tuple[Component, str, tuple[str, ...]], Item] = {}
    for kin in by_template.values():
        successes = _Successes(kin)
        for record in kin:
            found = [*_locators(record), *_mistakes(record, successes)]
            for component, key, source in [*found, *(_procedures(record) if record.succeeded else ())]:
                app = source.at.deed.app
                if (component, app, key) not in items:
                    items[component, app, key] = Item(component, app, key)
                items[component, app, key].sources.append(source)
    return list(items.values())
