"""skillkit for other agents: one desk, reached over MCP or from separate commands."""

from pathlib import Path

IDLE_SECONDS = 600.0


def guide() -> str:
    """The SKILL.md that teaches a host agent to use skillkit."""
    return (Path(__file__).parent / "skillkit" / "SKILL.md").read_text("utf-8")
