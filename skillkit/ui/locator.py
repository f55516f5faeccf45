from pydantic import BaseModel


class Locator(BaseModel):
    role: str | None = None
    id: str | None = None
    label: str | None = None

    @property
    def templates(self) -> list[str]:
        return [self.label] if self.label else []
