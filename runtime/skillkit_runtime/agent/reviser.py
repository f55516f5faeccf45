"""After a failure, the model rewrites the skill's documents from the critic's diagnosis."""

from contextlib import suppress

from pydantic import BaseModel

from skillkit.errors import UsageError
from skillkit.skill.skill import BACKUP, DOCUMENTS, PLAN, RECOVER
from skillkit.skill.tools import SkillTools
from skillkit_runtime.agent.critic import Critique, Observed
from skillkit_runtime.agent.prompting import render
from skillkit_runtime.models.base import Message, Model


class Documents(BaseModel):
    """An empty one stays as it is."""

    plan: str = ""
    backup: str = ""
    recover: str = ""

    def write_with(self, tools: SkillTools) -> None:
        for file, text in ((PLAN, self.plan), (BACKUP, self.backup), (RECOVER, self.recover)):
            with suppress(UsageError):
                tools.write(file, text)


def revise(model: Model, tools: SkillTools, observed: Observed, critique: Critique, run: str) -> None:
    skill = tools.skill
    request = render(
        "revision",
        observed=observed,
        critique=critique,
        documents={name: skill.files.get(name, "") for name in DOCUMENTS},
        slots=list(skill.metadata.properties),
    )
    model.ask([Message("system", render("reviser")), Message("user", request)], Documents)[0].write_with(
        tools
    )
    tools.create_failure(f"{render('failure', critique=critique)[:2000]}\n\nTrace: {run}")
