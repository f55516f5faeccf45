"""From the name that a user gives to a Model."""

from skillkit.errors import UsageError
from skillkit_runtime.models.adapters import LOCAL
from skillkit_runtime.models.base import Model
from skillkit_runtime.models.local import LocalModel
from skillkit_runtime.models.remote import RemoteModel


def load_model(name: str, api_base: str | None = None, vision: bool | None = None) -> Model:
    """Cheap: libraries and weights load on first use. With `vision` None, the model is looked up."""
    if not name.removeprefix(LOCAL).strip():
        raise UsageError("Name a model, such as --model openai/gpt-5 or --model local:NAME_OR_PATH.")
    if not name.startswith(LOCAL):
        return RemoteModel(name, api_base, vision)
    if api_base:
        raise UsageError(f"{name} runs in this process. Leave out --api-base, or the {LOCAL} prefix.")
    return LocalModel(name, vision)
