"""What can go wrong with a call to the phone."""

from collections.abc import Callable
from typing import Literal

from skillkit_runtime.traces.trace import Step

Failure = Literal["cut", "truncate", "500", "stall", "unplug"]
Fault = Failure | Callable[[], object]
"""`cut` drops one connection, `truncate` does so within the reply, and `unplug` drops the phone.
A function is called, and the reply then sent."""
Trigger = Callable[[Step], object]


class NoReply(Exception):
    """Takes the place of the reply that the client is waiting for."""

    def __init__(self, failure: Failure) -> None:
        self.failure = failure
