"""The workflow context that an adaptation starts from."""

from contextlib import closing

from skillkit.library.library import Library
from skillkit.library.workflows import categories, category_of, source_entries
from skillkit.skill.workflow import Entry
from skillkit_runtime.learning.evaluation import open_suite


def source_context(library: Library, suite: str, category: str | None) -> list[Entry]:
    """That of the named category, else of the one that the suite's apps are in. A novel category has none."""
    if category is None and (known := categories(library)):
        with closing(open_suite(suite)) as environment:
            found = {category_of(known, app) for app in environment.apps().values()} - {None}
        category = found.pop() if len(found) == 1 else None
    return source_entries(library, category) if category else []
