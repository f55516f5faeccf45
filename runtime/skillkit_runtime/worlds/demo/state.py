"""What the demo phone holds, and how two such states differ."""

from dataclasses import dataclass, field, fields
from datetime import date

from skillkit.slots import as_text

DOWNLOADS = "/sdcard/Download"
OWNER = "me@example.com"


@dataclass
class Email:
    sender: str
    to: str
    subject: str
    body: str
    sender_name: str = ""

    def __str__(self) -> str:
        return f"From: {self.sender}\nTo: {self.to}\nSubject: {self.subject}\n{self.body}"


@dataclass
class File:
    name: str
    data: bytes

    @property
    def lines(self) -> list[str]:
        return self.data.decode(errors="replace").splitlines()

    def __str__(self) -> str:
        return f"{self.name} ({len(self.data)} bytes)"


@dataclass
class Contact:
    name: str
    phone: str
    birthday: date | None = None

    def __str__(self) -> str:
        return f"{self.name}, {self.phone}" + (f", born {self.birthday}" if self.birthday else "")


def dollars(cents: int) -> str:
    return f"${cents / 100:.2f}"


@dataclass
class Product:
    name: str
    cents: int

    def __str__(self) -> str:
        return f"{self.name} {dollars(self.cents)}"


@dataclass
class Order:
    products: list[Product]
    address: str
    delivery: str

    def __str__(self) -> str:
        return f"{', '.join(product.name for product in self.products)} to {self.address} ({self.delivery})"


@dataclass
class Alarm:
    hour: int
    minute: int
    label: str = ""
    enabled: bool = True

    @property
    def time(self) -> str:
        return f"{self.hour}:{self.minute:02}"

    def __str__(self) -> str:
        return " ".join(filter(None, (self.time, self.label, f"({as_text(self.enabled)})")))


@dataclass
class State:
    inbox: list[Email]
    files: list[File]
    contacts: list[Contact]
    catalogue: list[Product]
    cart: list[Product]
    alarms: list[Alarm]
    settings: dict[str, str | int | bool]
    password: str
    """What Shop's sign-in accepts, with any address."""
    sent: list[Email] = field(default_factory=list)
    archive: list[Email] = field(default_factory=list)
    starred: list[Email] = field(default_factory=list)
    calls: list[Contact] = field(default_factory=list)
    orders: list[Order] = field(default_factory=list)
    accounts: list[str] = field(default_factory=list)
    """The address that is signed in to Shop, if any."""
    consents: list[str] = field(default_factory=list)
    """What was agreed to in pop-ups."""

    def file(self, name: str) -> File | None:
        return next((file for file in self.files if file.name == name), None)

    @property
    def candidates(self) -> dict[str, str]:
        """First name to email address, for everyone with a CV."""
        return {
            file.name.removesuffix("_CV.pdf"): line.removeprefix("Email: ")
            for file in self.files
            for line in file.lines
            if file.name.endswith("_CV.pdf") and line.startswith("Email: ")
        }


@dataclass
class Change:
    """An item that came into one of the state's lists, or left it. An edit is one of each."""

    place: str
    item: object
    added: bool = True

    def __str__(self) -> str:
        if self.place == "settings":
            return f"Set {self.item}"
        gap = "\n" if isinstance(self.item, Email) else " "
        return f"{'Added to' if self.added else 'Removed from'} {self.place}:{gap}{self.item}"


def setting_change(name: str, value: str | int | bool) -> Change:
    return Change("settings", f"{name} to {as_text(value)}")


def differences(before: State, after: State) -> list[Change]:
    changes = [setting_change(k, v) for k, v in after.settings.items() if before.settings.get(k) != v]
    for place in (part.name for part in fields(State) if isinstance(getattr(after, part.name), list)):
        new = list(getattr(after, place))
        for item in getattr(before, place):
            if item in new:
                new.remove(item)
            else:
                changes.append(Change(place, item, added=False))
        if place != "inbox":  # Mail that arrives is nobody's doing.
            changes += [Change(place, item) for item in new]
    return changes
