"""The installed command, run as a user would."""

import json
import os
import subprocess
import sys
from pathlib import Path

SKILLKIT = str(Path(sys.executable).with_name("skillkit"))


def skillkit(*arguments, env=None, stdin="", cwd=None):
    return subprocess.run(
        [SKILLKIT, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        text=True,
        env=os.environ | (env or {}),
        cwd=cwd,
        timeout=240,
    )


def skillkit_json(*arguments, code=0, **options):
    result = skillkit(*arguments, "--json", **options)
    assert result.returncode == code, result.stderr + result.stdout
    return json.loads(result.stdout)
