"""The latest runs, read without their screens."""

from pathlib import Path
from typing import Any

from pydantic import ValidationError

from skillkit.slots import tidy
from skillkit_runtime.traces.store import TRACE, trace_folders
from skillkit_runtime.traces.trace import Trace

Row = dict[str, Any]

_SHOWN_CHARACTERS = 70


def _row(folder: Path) -> Row:
    try:
        trace = Trace.model_validate_json((folder / TRACE).read_bytes(), context={"load": str})
        status: str = trace.status or "unfinished"
    except (OSError, ValidationError):
        trace, status = Trace(), "unreadable"
    return {
        "id": folder.name,
        "status": status,
        "started": None if status == "unreadable" else trace.started.isoformat(),
        **trace.model_dump(include={"instruction", "skill", "device", "reason", "commits", "branch"}),
        "steps": len(trace.steps),
        "model_calls": trace.usage.calls,
        "tokens": trace.usage.tokens,
        "cost": trace.usage.cost,
        "seconds": round(trace.seconds, 3),
        "trace": str(folder),
    }


def recent_runs(limit: int) -> list[Row]:
    return [_row(folder) for folder in trace_folders()[::-1][:limit]]


def in_columns(rows: list[Row]) -> str:
    lines = [f"{'run':<22}  {'status':<10}  steps  calls  seconds  task"]
    for row in rows:
        task = tidy(row["instruction"])
        task = task if len(task) <= _SHOWN_CHARACTERS else f"{task[: _SHOWN_CHARACTERS - 3]}..."
        figures = f"{row['steps']:>5}  {row['model_calls']:>5}  {row['seconds']:>7.1f}"
        lines.append(f"{row['id']:<22}  {row['status']:<10}  {figures}  {task}")
    return "\n".join(lines)
