"""Commands about workflows: advice that carries over between apps of one category."""

import re
from dataclasses import asdict
from typing import Annotated

import typer
from typer import Argument, Option

from skillkit.errors import UsageError
from skillkit_runtime.interfaces.cli.options import ApiBase, AsJson, LibraryFolder, ModelName
from skillkit_runtime.interfaces.cli.output import note, report
from skillkit_runtime.interfaces.cli.worlds import Traces

commands = typer.Typer()
workflow = typer.Typer(
    help="Learn advice in one app, and use it in others of its kind.", no_args_is_help=True
)
commands.add_typer(workflow, name="workflow")

CategoryName = Annotated[str, Option("--category", metavar="NAME", help="A kind of app, such as email.")]


def _waits(branch: str) -> str:
    return f"Changes wait on the branch {branch}, unused until you merge it with git."


def _recorded(commit: str | None, branch: str | None) -> str:
    return _waits(branch) if branch else f"Committed as {commit[:7]}." if commit else "Nothing changed."


@workflow.command()
def learn(
    traces: Traces,
    category: CategoryName,
    model: ModelName = None,
    api_base: ApiBase = None,
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Write workflows from traces, and put their apps in the category. The model sees screen text."""
    from skillkit import Library
    from skillkit_runtime.learning.workflows import sources
    from skillkit_runtime.learning.workflows.entries import one_line
    from skillkit_runtime.models.loading import load_model
    from skillkit_runtime.worlds.rebuilt.build import load_traces

    writer = load_model(model or "", api_base, False)
    learned = sources.learn(Library.locate(library), writer, load_traces(traces), category, note)
    lines = [
        *(f"- {one_line(entry)}" for entry in learned.entries),
        _recorded(learned.commit, learned.branch),
    ]
    report(learned.model_dump(), "\n".join(lines), as_json=as_json)


@workflow.command()
def assign(
    app: Annotated[str, Argument(metavar="APP", help="A package, or a site's URL.")],
    category: CategoryName,
    name: Annotated[
        str, Option("--name", metavar="LABEL", help="What tasks call the app. Default: the name it has.")
    ] = "",
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Put an app in a category, so that the category's workflows guide runs in it."""
    from skillkit import Library, slots
    from skillkit.library.workflows import category_name, record_categories, with_app
    from skillkit.ui.origin import origin

    category = category_name(category)
    if not re.fullmatch(r"\w+(\.\w+)+|(https?|file)://[^\s\[\]]+|https?://\[[\d:a-f]+\]\S*", app):
        raise UsageError(f"{app!r} is neither a package, such as com.example.mail, nor a URL.")
    if "://" in app:
        app = origin(app)
    recorded = record_categories(
        Library.locate(library),
        lambda known: with_app(known, category, app, slots.tidy(name)),
        f"Put an app in {category}",
    )
    data = {"app": app, "category": category, **asdict(recorded)}
    report(data, f"{app}: {category}. {_recorded(recorded.commit, recorded.branch)}", as_json=as_json)


@workflow.command("list")
def list_(library: LibraryFolder = None, as_json: AsJson = False) -> None:
    """List the categories, with their apps and the number of their workflows."""
    from skillkit import Library
    from skillkit.library.repository import Repository
    from skillkit.library.workflows import BRANCH, categories, waiting_tip

    opened = Library.locate(library)
    found = categories(opened)
    if (repository := Repository.find(opened.root)) and waiting_tip(opened, repository):
        note(_waits(BRANCH))
    rows = [{"category": name, "apps": one.apps, "entries": len(one.entries)} for name, one in found.items()]
    lines = [
        f"{name} ({len(one.entries)}): {', '.join(one.apps) or 'no apps'}" for name, one in found.items()
    ]
    report(
        rows, "\n".join(lines) or "No workflows yet. `skillkit workflow learn` writes some.", as_json=as_json
    )


@workflow.command()
def show(
    category: Annotated[str, Argument(metavar="CATEGORY")],
    library: LibraryFolder = None,
    as_json: AsJson = False,
) -> None:
    """Print a category's apps and workflows, with where each came from."""
    from skillkit import Library
    from skillkit.library.workflows import categories, category_name
    from skillkit.skill.formats import render

    name, found = category_name(category), categories(Library.locate(library))
    if name not in found:
        raise UsageError(
            f"There is no category named {name}. `skillkit workflow list` shows those there are."
        )
    report(
        {"category": name, **found[name].model_dump()}, render(found[name], ".yaml").rstrip(), as_json=as_json
    )
