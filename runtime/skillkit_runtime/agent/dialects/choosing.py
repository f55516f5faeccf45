"""Which dialect a model speaks."""

import re

from skillkit.errors import UsageError
from skillkit_runtime.agent.dialects import function_calls, tool_calls
from skillkit_runtime.agent.dialects.native import NativeDialect, Unforced
from skillkit_runtime.agent.turns import JSON, JSON_DIALECTS, Dialect
from skillkit_runtime.models.adapters import card_for
from skillkit_runtime.models.base import Model
from skillkit_runtime.models.loading import load_model

_TOOL_CALL = tool_calls.find, tool_calls.moves
_TARS = function_calls.find_tars, function_calls.tars_moves

# A model's name is searched for these in turn, without punctuation, so a later version stands first.
NATIVE_DIALECTS = {
    "gui-owl-1.5": NativeDialect("gui_owl", *_TOOL_CALL, scale=1000),
    "gui-owl": NativeDialect("gui_owl", *_TOOL_CALL, scale=None),
    "mai-ui": NativeDialect("mai_ui", *_TOOL_CALL, scale=999),
    "ui-tars-1.5": NativeDialect("ui_tars_1_5", *_TARS, scale=None),
    "ui-tars": NativeDialect("ui_tars", *_TARS, scale=1000),
    "autoglm": NativeDialect("autoglm", function_calls.find_glm, function_calls.glm_moves, scale=1000),
    "qwen3-vl": NativeDialect("qwen", *_TOOL_CALL, scale=999, acts_only=False),
    "qwen2.5-vl": NativeDialect("qwen", *_TOOL_CALL, scale=None, acts_only=False),
}


def _bare(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def dialect_for(model_name: str, chosen: str | None) -> Dialect:
    """The chosen one, else the one that the model's name gives away, else JSON."""
    if not chosen:
        return next((one for name, one in NATIVE_DIALECTS.items() if _bare(name) in _bare(model_name)), JSON)
    known: dict[str, Dialect] = {**JSON_DIALECTS, **NATIVE_DIALECTS}
    for name, dialect in known.items():
        if _bare(name) == _bare(chosen):
            return dialect
    raise UsageError(f"There is no dialect {chosen}. Choose from: {', '.join(known)}.")


def load_speaker(
    name: str, api_base: str | None, vision: bool | None, chosen: str | None
) -> tuple[Model, Dialect]:
    """A model, set up for its dialect. Without screenshots, any model is asked for JSON."""
    card = None if chosen else card_for(name)
    chosen = card.dialect if card else chosen  # An adapter is asked as it was trained.
    dialect = JSON if vision is False and not chosen else dialect_for(card.base if card else name, chosen)
    if not isinstance(dialect, NativeDialect):
        return load_model(name, api_base, vision), dialect
    if vision is False:
        raise UsageError(f"The dialect {chosen} works from screenshots. Leave out --no-vision.")
    model = load_model(name, api_base, vision=True)
    return Unforced(model) if dialect.acts_only else model, dialect
