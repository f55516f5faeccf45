"""Changes to workflows wait on a branch of their own, and `review` shows them too."""

import shlex
import subprocess

from skillkit.library.workflows import BRANCH, categories, record_categories, waiting_changes, with_app
from tests.agent.helpers import git
from tests.command import skillkit


def assign(library, app):
    record_categories(library, lambda known: with_app(known, "email", app), f"Assign {app}")


def test_review_lists_them_with_a_command_that_merges_them(skills):
    assert waiting_changes(skills) is None
    assign(skills, "com.one.mail")
    git(skills, "remote", "add", "origin", str(skills.root.parent / "remote"))
    assign(skills, "com.other.post")

    listed = skillkit("review", "--library", skills.root).stdout
    assert f"workflows, on {BRANCH}" in listed and "edits to this library are reviewed" in listed
    assert "+  com.other.post" in listed and "Assign com.one.mail" not in listed

    subprocess.run(shlex.split(listed.partition("Next: ")[2].partition(", or ")[0]), check=True)
    assert "com.other.post" in categories(skills)["email"].apps and waiting_changes(skills) is None
