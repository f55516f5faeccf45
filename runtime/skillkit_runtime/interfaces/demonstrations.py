"""Where `teach` gets its demonstrations: from recordings, or from a person using the phone."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from skillkit.errors import NeedsPerson, UsageError
from skillkit.limits import check_instruction
from skillkit.slots import Values
from skillkit_runtime.agent.flows.acts import asks_question
from skillkit_runtime.agent.person import Nobody, Person
from skillkit_runtime.interfaces.connect import open_device
from skillkit_runtime.traces.store import load_trace
from skillkit_runtime.traces.trace import Episode, Trace

if TYPE_CHECKING:
    from skillkit_runtime.devices.android.device import AndroidDevice


def recorded(folders: Sequence[Path], instruction: str, given: Values) -> list[Trace]:
    """`instruction` and `given` describe the first recording, and any other that brings no instruction."""
    traces = [load_trace(folder) for folder in folders]
    for trace in traces:
        if not trace.instruction or (trace is traces[0] and len(traces) == 1):
            trace.instruction = instruction or trace.instruction
        if trace is traces[0] or trace.instruction == instruction:
            trace.args = {**trace.args, **given}
    return traces


def _watched(
    device: "AndroidDevice", instruction: str, person: Person, progress: Callable[[str], None]
) -> Episode:
    from skillkit_runtime.traces.watching import watch

    ready, stop = threading.Event(), threading.Event()
    with ThreadPoolExecutor(1) as pool:
        watching = pool.submit(watch, device, stop, lambda step: progress(f"  {step}"), on_ready=ready.set)
        watching.add_done_callback(lambda _: ready.set())
        try:
            ready.wait()
            if not watching.done():
                person.ask(f"Do this on the phone now, then press Enter: {instruction}")
        finally:
            stop.set()
    episode = watching.result()
    if asks_question(instruction):
        episode.answer = person.ask("What is the answer, exactly as the screen shows it?") or None
    return episode


def live(
    device_name: str | None, instruction: str, given: Values, person: Person, progress: Callable[[str], None]
) -> list[Trace]:
    from skillkit_runtime.devices.android.device import AndroidDevice

    if not instruction.strip():
        raise UsageError('Say what you will show, as in: skillkit teach "Set an alarm for 7:30"')
    if isinstance(person, Nobody):
        raise NeedsPerson("A live demonstration needs a terminal. To teach from a recording, give --from.")
    traces = []
    with open_device(device_name, attended=True) as connection:
        device = connection.device
        if connection.demo or not isinstance(device, AndroidDevice):
            raise UsageError("Only an Android phone's touches can be watched. For a recording, give --from.")
        while instruction:
            check_instruction(instruction)
            episode = _watched(device, instruction, person, progress)
            traces.append(
                Trace(instruction=instruction, device=device.name, args=dict(given), episodes=[episode])
            )
            instruction = person.ask(
                "To show it again with other values, type that instruction. Else press Enter."
            )
            given = {}
    return traces
