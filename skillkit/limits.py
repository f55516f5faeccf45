"""The sizes past which input is refused. Each lies well above real use; docs/limits.md lists them."""

from skillkit.errors import UsageError

DUMP_BYTES = 20_000_000
DUMP_NODES = 10_000
DUMP_DEPTH = 200

FILE_BYTES = 256_000
FILE_DEPTH = 50
SKILL_FILES = 200
FLOW_STEPS = 1_000
DOCUMENT_CHARACTERS = 8_000
LIBRARY_SKILLS = 20_000

REPLY_CHARACTERS = 200_000
INSTRUCTION_CHARACTERS = 4_000
ARGUMENT_CHARACTERS = 100_000


def _check_text(what: str, text: str, most: int) -> None:
    if len(text) > most:
        raise UsageError(f"{what} is longer than {most:,} characters.")
    try:
        text.encode()
    except UnicodeEncodeError as error:
        raise UsageError(f"{what} is not Unicode text. Is the terminal set to UTF-8?") from error


def check_instruction(text: str) -> None:
    _check_text("The instruction", text, INSTRUCTION_CHARACTERS)


def check_argument(name: str, text: str) -> None:
    _check_text(f"The argument {name}", text, ARGUMENT_CHARACTERS)
