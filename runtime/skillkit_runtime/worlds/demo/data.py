"""Invented people, mail, files and products, drawn from a seed."""

from random import Random

from skillkit_runtime.worlds.demo.state import OWNER, Alarm, Contact, Email, File, Product, State


def _split(text: str) -> list[str]:
    return text.split(", ")


CANDIDATES = _split("Kevin, Maria, Ann, Anna, Omar, Priya, Lucas, Mei, Tomas, Zoe")
FRIENDS = _split("Ben, Carla, Dmitri, Elena, Farid, Grace, Hugo, Ingrid")
STRANGERS = _split("Jonas, Keiko, Leila, Mateo, Nadia, Oscar, Renée, Sven")
SURNAMES = _split(
    "Lee, Novak, Okafor, Silva, Haddad, Berg, Tanaka, Rossi, Meyer, Khan, Dubois, Walsh, Costa, Larsen, "
    "Petrov, Nguyen, Adler, Moreno, Fischer, Ito"
)
JOBS = _split("Data engineer, Product designer, Android developer, Accountant, Site manager")
TOWNS = _split("Lisbon, Leeds, Osaka, Denver, Graz, Tartu")
STREETS = _split("Mill Lane, Harbour Road, Elm Street, Station Square, Orchard Way")
WEEKDAYS = _split("Monday, Tuesday, Wednesday, Thursday, Friday")
SUBJECTS = _split(
    "Quarterly budget, Team offsite, Lease renewal, Conference travel, Design review, Book club, "
    "Parking permit, Release planning, Tax forms, Garden project, Printer repair, Choir rehearsal, "
    "Insurance quote, Photo shoot, Onboarding plan, Charity run"
)
SENTENCES = _split(
    "The draft is ready for you., I will be ten minutes late., Please bring the signed copy., "
    "Thanks for your help last week., The room is booked until noon., Let me know what you think."
)
DOCUMENTS = _split(
    "Budget.xlsx, Floor_plan.pdf, Invoice_March.pdf, Lease.pdf, Meeting_notes.txt, Packing_list.txt, "
    "Recipes.txt, Roadmap.pdf, Tickets.pdf, Warranty.pdf"
)
KINDS = _split("lamp, kettle, backpack, chair, speaker, blanket")
STYLES = _split("Alpine, Classic, Compact, Harbour, Nordic, Studio")
ALARM_LABELS = _split("Gym, School run, Medicine, Standup, Laundry, Piano")
RINGTONES = _split("Chime, Harp, Marimba, Pebble, Sonar")
DELIVERIES = _split("Standard, Express, Next day")
CONNECTIONS = _split("Wi-Fi, Bluetooth, Airplane mode, Mobile data")


def shuffled(rng: Random, items: list[str]) -> list[str]:
    return rng.sample(items, len(items))


def phone_number(rng: Random) -> str:
    return f"{rng.randint(201, 989)}-555-01{rng.randint(0, 99):02}"


def address(rng: Random, name: str) -> str:
    first, last = name.lower().split()
    user = rng.choice((f"{first}.{last}", f"{first[0]}{last}", f"{last}.{first}"))
    return f"{user}{rng.randint(10, 99)}@example.{rng.choice(('com', 'org', 'net'))}"


def _cv(rng: Random, person: Contact) -> File:
    lines = (
        person.name,
        f"{rng.choice(JOBS)} in {rng.choice(TOWNS)}",
        f"Email: {address(rng, person.name)}",
        f"Phone: {person.phone}",
        f"Experience: {rng.randint(2, 15)} years",
        "References on request",
    )
    return File(f"{person.name.split()[0]}_CV.pdf", "\n".join(lines).encode())


def _email(rng: Random, name: str, subject: str) -> Email:
    body = f"Could we meet on {rng.choice(WEEKDAYS)}?\n{rng.choice(SENTENCES)}"
    return Email(address(rng, name), OWNER, subject, body, sender_name=name)


def seeded_state(rng: Random) -> State:
    names = map(" ".join, zip(CANDIDATES + FRIENDS, shuffled(rng, SURNAMES), strict=False))
    people = [Contact(name, phone_number(rng)) for name in names]
    files = [_cv(rng, person) for person in people[: len(CANDIDATES)]]
    files += [File(name, "\n".join(rng.sample(SENTENCES, 3)).encode()) for name in DOCUMENTS]
    rng.shuffle(files)
    # Kevin's CV is on the first screen, so that the interview email to him needs no scrolling.
    kevin = next(file for file in files if file.name == "Kevin_CV.pdf")
    files.remove(kevin)
    files.insert(rng.randrange(6), kevin)
    titles = shuffled(rng, [f"{style} {kind}" for style in STYLES for kind in KINDS])
    catalogue = list(map(Product, titles, rng.sample(range(499, 19999, 25), len(titles))))
    return State(
        inbox=[
            _email(rng, person.name, subject)
            for person, subject in zip(rng.sample(people, 14), shuffled(rng, SUBJECTS), strict=False)
        ],
        files=files,
        contacts=people,
        catalogue=catalogue,
        cart=rng.sample(catalogue, 20),
        alarms=[
            Alarm(hour, rng.randrange(0, 60, 15), label, rng.random() < 0.5)
            for hour, label in zip(rng.sample(range(5, 22), 4), shuffled(rng, ALARM_LABELS), strict=False)
        ],
        settings={
            **{name: rng.random() < 0.5 for name in (*CONNECTIONS, "Dark theme", "Use 24-hour format")},
            "Brightness": rng.randint(10, 90),
            "Media volume": rng.randint(0, 15),
            "Ringtone": rng.choice(RINGTONES),
            "Device name": "Demo phone",
        },
        password="open-sesame",
    )
