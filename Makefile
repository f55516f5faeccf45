PYTHON ?= python3
PIP = -m pip install --quiet --constraint constraints.txt

.PHONY: demo test generated

# The demo has an environment of its own, without the test tools and PyTorch.
demo: .venv-demo/ready
	.venv-demo/bin/skillkit run "send interview email" --arg candidate=Kevin --device demo --yes

test: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
	.venv/bin/pytest --numprocesses auto $(PYTEST_OPTIONS)

# Files that are made from the code. Tests fail when one is out of date.
generated: .venv/ready
	.venv/bin/python -m skillkit.skill.schemas schemas
	.venv/bin/python -m benchmarks.starter_skills
	.venv/bin/python -m skillkit_runtime.interfaces.cli.reference > docs/commands.md

.venv-demo/ready: EXTRAS =
.venv/ready: EXTRAS = [browser,dev,mcp,ray,train]

%/ready: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "skillkit needs Python 3.11 or newer: make PYTHON=python3.12")'
	$(PYTHON) -m venv $*
	$*/bin/python $(PIP) --editable '.$(EXTRAS)'
	touch $@
