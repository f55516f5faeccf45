"""The task templates. Each draws its arguments, may adjust the state, and says what it wants."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, timedelta
from random import Random

from skillkit.slots import as_text, occurs
from skillkit.storage import home, write_private
from skillkit_runtime.worlds.demo import data
from skillkit_runtime.worlds.demo.goal import Goal, Want, ask
from skillkit_runtime.worlds.demo.state import (
    OWNER,
    Alarm,
    Change,
    Contact,
    Email,
    File,
    Order,
    State,
    setting_change,
)

Template = Callable[[Random, State], Goal]
TEMPLATES: dict[str, Template] = {}


def _template(function: Template) -> Template:
    TEMPLATES[function.__name__.replace("_", "-")] = function
    return function


def _sent(to: str, accepts: Callable[[Email], bool]) -> Want:
    return lambda change: (
        change.place == "sent"
        and isinstance(change.item, Email)
        and change.added
        and change.item.to.lower() == to
        and accepts(change.item)
    )


def _removed(place: str, item: object) -> Change:
    return Change(place, item, added=False)


def _edited(place: str, old: object, new: object) -> list[Change]:
    return [] if old == new else [_removed(place, old), Change(place, new)]


def _setting(state: State, name: str, value: str | int | bool) -> list[Change]:
    return [] if state.settings[name] == value else [setting_change(name, value)]


def _stranger(rng: Random) -> str:
    return f"{rng.choice(data.STRANGERS)} {rng.choice(data.SURNAMES)}"


def _colleague(rng: Random) -> str:
    return data.address(rng, f"{rng.choice(data.FRIENDS)} {rng.choice(data.SURNAMES)}")


@_template
def interview_email(rng: Random, state: State) -> Goal:
    candidate = rng.choice(data.CANDIDATES)
    wanted = _sent(state.candidates[candidate], lambda email: "interview" in email.subject.lower())
    return Goal(ask("Send an interview email to {candidate}", candidate=candidate), [wanted])


@_template
def send_email(rng: Random, state: State) -> Goal:
    to, subject, body = _colleague(rng), rng.choice(data.SUBJECTS), rng.choice(data.SENTENCES)
    task = ask(
        'Email {to} with the subject "{subject}" and the text "{body}"', to=to, subject=subject, body=body
    )
    return Goal(task, [Change("sent", Email(OWNER, to, subject, body))])


@_template
def forward_email(rng: Random, state: State) -> Goal:
    original, to = rng.choice(state.inbox), _colleague(rng)
    wanted = _sent(to, lambda email: original.subject in email.subject and original.body in email.body)
    return Goal(ask('Forward the email "{subject}" to {to}', subject=original.subject, to=to), [wanted])


@_template
def reply_email(rng: Random, state: State) -> Goal:
    original = rng.choice(state.inbox)

    def days(email: Email) -> list[str]:
        return [day for day in data.WEEKDAYS if occurs(day, email.body)]

    wanted = _sent(
        original.sender, lambda email: original.subject in email.subject and days(email) == days(original)
    )
    task = ask(
        'Reply to the email "{subject}", agreeing to the day that it proposes by name',
        subject=original.subject,
    )
    return Goal(task, [wanted])


@_template
def delete_email(rng: Random, state: State) -> Goal:
    email = rng.choice(state.inbox)
    return Goal(ask('Delete the email "{subject}"', subject=email.subject), [_removed("inbox", email)])


@_template
def archive_email(rng: Random, state: State) -> Goal:
    email = rng.choice(state.inbox)
    wanted = [_removed("inbox", email), Change("archive", email)]
    return Goal(ask('Archive the email "{subject}"', subject=email.subject), wanted)


@_template
def email_sender(rng: Random, state: State) -> Goal:
    email = rng.choice(state.inbox)
    return Goal(ask('Who sent the email "{subject}"?', subject=email.subject), answer=email.sender_name)


@_template
def rename_file(rng: Random, state: State) -> Goal:
    file = replace(rng.choice(state.files))
    name = f"{rng.choice(data.TOWNS)}_{rng.randint(2020, 2029)}.{file.name.rpartition('.')[2]}"
    task = ask('Rename the file "{name}" to "{new_name}"', name=file.name, new_name=name)
    return Goal(task, _edited("files", file, replace(file, name=name)))


@_template
def delete_file(rng: Random, state: State) -> Goal:
    file = replace(rng.choice(state.files))
    return Goal(ask('Delete the file "{name}"', name=file.name), [_removed("files", file)])


@_template
def push_file(rng: Random, state: State) -> Goal:
    number = rng.randrange(len(data.SENTENCES))
    file = File(f"{rng.choice(data.TOWNS)}_notes.txt", data.SENTENCES[number].encode())
    source = home("demo") / f"note-{number}.txt"
    write_private(source, file.data)
    task = ask('Copy "{file}" from this computer to Downloads as "{name}"', file=str(source), name=file.name)
    return Goal(task, [Change("files", file)])


@_template
def add_contact(rng: Random, state: State) -> Goal:
    contact = Contact(_stranger(rng), data.phone_number(rng))
    task = ask('Add a contact named "{name}" with the number {phone}', name=contact.name, phone=contact.phone)
    return Goal(task, [Change("contacts", contact)])


@_template
def call_contact(rng: Random, state: State) -> Goal:
    contact = replace(rng.choice(state.contacts))
    return Goal(ask("Call {name}", name=contact.name), [Change("calls", contact)])


@_template
def delete_contact(rng: Random, state: State) -> Goal:
    contact = replace(rng.choice(state.contacts))
    return Goal(ask("Delete the contact {name}", name=contact.name), [_removed("contacts", contact)])


@_template
def contact_number(rng: Random, state: State) -> Goal:
    contact = rng.choice(state.contacts)
    return Goal(ask("What is the phone number of {name}?", name=contact.name), answer=contact.phone)


@_template
def set_birthday(rng: Random, state: State) -> Goal:
    contact, day = replace(rng.choice(state.contacts)), date(1960, 1, 1) + timedelta(rng.randrange(14000))
    task = ask("Set the birthday of {name} to {date}", name=contact.name, date=day.isoformat())
    return Goal(task, _edited("contacts", contact, replace(contact, birthday=day)))


@_template
def cart_total(rng: Random, state: State) -> Goal:
    cents = sum(sorted(product.cents for product in state.cart)[-3:])
    task = ask("What do the three most expensive items in my cart cost together?")
    return Goal(task, answer=f"{cents / 100:.2f}")


@_template
def add_to_cart(rng: Random, state: State) -> Goal:
    del state.cart[2:]
    products = rng.sample([p for p in state.catalogue if p not in state.cart], rng.randint(2, 4))
    task = ask("Add {products} to the cart", products=[product.name for product in products])
    return Goal(task, [Change("cart", product) for product in products])


@_template
def add_cheapest(rng: Random, state: State) -> Goal:
    state.cart.clear()
    kind = rng.choice(data.KINDS)
    cheapest = min((p for p in state.catalogue if p.name.endswith(kind)), key=lambda product: product.cents)
    return Goal(ask("Put the cheapest {kind} in the cart", kind=kind), [Change("cart", cheapest)])


@_template
def place_order(rng: Random, state: State) -> Goal:
    del state.cart[rng.randint(1, 4) :]
    order = Order(
        list(state.cart), f"{rng.randint(1, 99)} {rng.choice(data.STREETS)}", rng.choice(data.DELIVERIES)
    )
    task = ask(
        'Order my cart to "{address}" with {delivery} delivery',
        address=order.address,
        delivery=order.delivery,
    )
    return Goal(task, [Change("orders", order), *(_removed("cart", product) for product in state.cart)])


@_template
def set_alarm(rng: Random, state: State) -> Goal:
    alarm = Alarm(rng.randrange(24), rng.choice([minute for minute in range(5, 60, 5) if minute % 15]))
    return Goal(ask("Set an alarm for {time}", time=alarm.time), [Change("alarms", alarm)])


@_template
def switch_alarm(rng: Random, state: State) -> Goal:
    alarm, on = replace(rng.choice(state.alarms)), rng.random() < 0.5
    task = ask('Turn the alarm "{label}" {state}', label=alarm.label, state=as_text(on))
    return Goal(task, _edited("alarms", alarm, replace(alarm, enabled=on)))


@_template
def switch_connection(rng: Random, state: State) -> Goal:
    name, on = rng.choice(data.CONNECTIONS), rng.random() < 0.5
    return Goal(
        ask("Turn {setting} {state} in Settings", setting=name, state=as_text(on)), _setting(state, name, on)
    )


@_template
def set_brightness(rng: Random, state: State) -> Goal:
    level = rng.randrange(5, 101, 5)
    return Goal(ask("Set the brightness to {level}", level=str(level)), _setting(state, "Brightness", level))


@_template
def set_ringtone(rng: Random, state: State) -> Goal:
    tone = rng.choice(data.RINGTONES)
    return Goal(ask("Change the ringtone to {ringtone}", ringtone=tone), _setting(state, "Ringtone", tone))
