"""What can go wrong just after an action has taken effect."""

from collections.abc import Callable
from typing import Literal

from skillkit_runtime.traces.trace import Step

Failure = Literal["cut", "500", "stall", "unplug"]
Fault = Failure | Callable[[], object]
"""`cut` drops one connection and `unplug` the phone. A function is called, and the reply then sent."""
Trigger = Callable[[Step], object]


class NoReply(Exception):
    """Takes the place of the reply that the client is waiting for."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
