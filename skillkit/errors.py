"""The errors that users are meant to read, each with its exit code."""


class SkillkitError(Exception):
    """The task or check failed."""

    exit_code = 1


class UsageError(SkillkitError):
    """Wrong usage, input or set-up."""

    exit_code = 2


class NeedsPerson(SkillkitError):
    """Only a person can decide how to go on."""

    exit_code = 3
