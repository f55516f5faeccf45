"""Doing again what a trace did, with the values and entities at hand."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from skillkit import slots
from skillkit.ui.element import Element
from skillkit.ui.ownership import plain
from skillkit.ui.widgets import widget_around
from skillkit_runtime.devices.base import ActionRefused
from skillkit_runtime.worlds.rebuilt.layout import DESCRIPTION, IN_ROW, TICK, UNKNOWN, Cells, Layout, identity
from skillkit_runtime.worlds.rebuilt.model import Effect
from skillkit_runtime.worlds.rebuilt.state import TYPED, Frame, State, Touch

_LONGEST_CAPTION = 40


class Unsupported(ActionRefused):
    """No evidence says what this action does, so nothing has changed."""


def _belongs_to_entity(layout: Layout, place: str, text: str) -> bool:
    holder = layout.holders[place]
    if place in layout.inputs or (IN_ROW in place and layout.entity_at(holder)):
        return True
    if holder.role == "button":
        return re.search(r"[\d@]", text) is not None
    return len(text) > _LONGEST_CAPTION or not plain(text)


def _cells(effect: Effect, frame: Frame, state: State, touch: Touch) -> Cells:
    """The cells that the effect fills. What may hang on a value or entity that no trace held is unknown."""
    layout, offers = frame.layout, state.offers(touch)
    values = {str(n): offers.get(name, seen) for n, (name, seen) in enumerate(effect.given.items())}
    other_entity = effect.about != state.about(touch)
    other_values = list(values.values()) != list(effect.given.values())
    held = state.memory.get(frame.address, {})
    cells = {}
    for place, text in layout.cells.items():
        if place in held and place not in effect.writes:
            continue
        if place in effect.copies:
            cells[place] = slots.fill(effect.copies[place], values)
        elif place.endswith(TICK) or not text:
            cells[place] = text
        elif other_entity and effect.listed is None and _belongs_to_entity(layout, place, text):
            cells[place] = UNKNOWN
        else:
            computed = (other_values or other_entity) and IN_ROW not in place and any(map(str.isdigit, text))
            cells[place] = UNKNOWN if computed else text
    return cells


def _edited(effect: Effect, seen: Layout, shown: Layout, now: Layout, about: Sequence[str]) -> list[Element]:
    """The rows at hand, less the entity that the effect removes and with the one that it adds."""
    listed = effect.listed or []
    removes = any(entity in effect.about and entity not in seen.entities for entity in listed)
    added = [n for n, entity in enumerate(seen.entities) if entity not in listed]
    if (
        removes
        and added == [len(seen.entities) - 1]
        and not any(p.startswith(seen.entities[-1]) for p in effect.copies)
    ):
        added = []  # It only moved up into sight.
    rows = list(now.rows)
    gone = next((n for n, entity in enumerate(now.entities) if removes and entity in about), None)
    if gone is not None:
        del rows[gone]
    for number in added:
        rows.insert(number if gone is None else gone, shown.rows[number])
    return rows


def unlisted(frame: Frame) -> Frame:
    """The page with a list of which nothing is known, nor of the count or index that goes with it."""
    layout = frame.layout
    holder = layout.rows[0].parent if layout.rows else None
    if holder is None:
        raise Unsupported("No trace shows what this list holds then.")
    around = holder.parent or holder
    alone = all(layout.holders[place] not in around.walk() or IN_ROW in place for place in layout.inputs)
    parts = set((around if alone else holder).walk())
    places = (place for place, element in layout.holders.items() if element in parts and place[-1] != TICK)
    vague = frame.holding({place: UNKNOWN for place in places if IN_ROW in place or place[-1] != DESCRIPTION})
    return _as_shown(replace(vague, unfiltered=frame.unfiltered or layout))


def typed_into(frame: Frame, typed: Cells, entered: Collection[str]) -> Frame:
    """A field that no trace typed into takes the text. A number that the app may work out from it is unknown."""
    is_number = any(text.isdecimal() for text in typed.values())
    worked_out = (
        p for p in frame.layout.inputs if is_number and p not in entered and frame.cells[p].isdecimal()
    )
    holders = frame.layout.holders
    return frame.holding({p: UNKNOWN for p in worked_out if not widget_around(holders[p])} | typed)


def _as_shown(frame: Frame) -> Frame:
    """An entity's places bear its name, so they change with it."""
    layout = Layout(frame.screen)
    return replace(frame, layout=layout, cells=layout.cells)


def _relisted(frame: Frame, rows: Sequence[Element], held: Cells) -> Frame:
    layout = Layout(frame.screen).listing(rows)
    if layout is None:
        raise Unsupported("No trace shows how this list looks then.")
    ticks = {place: held[place] for place in layout.inputs if IN_ROW in place and place in held}
    return replace(frame, layout=layout, cells=layout.cells | ticks)


def applied(effect: Effect, layout: Layout, state: State, touch: Touch) -> Frame:
    """The page that the effect leads to."""
    earlier, about, offers = state.open_frame(layout.screen), state.about(touch), state.offers(touch)
    frame = state.frame_for(layout, touch)
    frame = frame.holding(_cells(effect, frame, state, touch))
    if any(IN_ROW in p and p[-1] != TICK and v != layout.cells[p] for p, v in frame.cells.items()):
        frame = _as_shown(frame)
    if earlier is None:
        return frame
    now, held = earlier.layout, state.memory.get(frame.address, {})
    as_seen = (effect.listed, effect.about) == (now.entities, about)
    same_values = effect.given.items() <= offers.items()
    if effect.rows == "kept":
        return frame if now.entities == frame.layout.entities else _relisted(frame, now.rows, held)
    if effect.rows == "edited":
        return frame if as_seen else _relisted(frame, _edited(effect, layout, frame.layout, now, about), held)
    if effect.rows == "filtered":
        whole, typed = earlier.unfiltered or now, touch.given[TYPED].casefold()
        frame = replace(frame, unfiltered=whole)
        rows = [row for row in whole.rows if typed in identity(row).casefold()]
        return frame if as_seen and same_values else _relisted(frame, rows, held)
    if touch.verb.startswith("scroll") and not as_seen:
        raise Unsupported("No trace shows more of this list.")
    return frame if as_seen and (same_values or touch.verb.startswith("scroll")) else unlisted(frame)
