"""Installed away from the checkout. The dependencies come from this environment, so nothing is downloaded."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.library.helpers import git

ROOT = Path(__file__).parents[1]
SHIPPED = ("skillkit", "runtime", "skills", "pyproject.toml", "README.md", "LICENSE", ".gitignore")
DEMO = ["run", "send interview email", "--arg", "candidate=Maria", "--device", "demo", "--yes"]


def python(*arguments, **options):
    result = subprocess.run([sys.executable, *map(str, arguments)], capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("form", ["wheel", "git"])
def test_the_demo_runs_from_an_installed_copy(tmp_path, form):
    source, site = tmp_path / "source", tmp_path / "site"
    source.mkdir()
    for name in SHIPPED:
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    if form == "wheel":
        python("-m", "build", "--no-isolation", "--outdir", tmp_path, source)
        [requirement] = tmp_path.glob("*.whl")
    else:
        git(source, "init")
        git(source, "add", ".")
        git(source, "-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "All")
        requirement = f"git+{source.as_uri()}"
    python(
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-index",
        "--no-build-isolation",
        "--target",
        site,
        requirement,
    )
    shutil.rmtree(source)

    env = os.environ | {"PYTHONPATH": str(site)}
    where = python(
        "-c", "from skillkit_runtime.agent.starters import starter_skills as s; print(s())", env=env
    )
    assert Path(where.strip()).is_relative_to(site)
    assert "Dear Maria" in python(site / "bin" / "skillkit", *DEMO, env=env)
