from dataclasses import replace
from datetime import date
from functools import partial

from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.pickers import date_picker
from skillkit_runtime.worlds.demo.state import Contact
from skillkit_runtime.worlds.demo.view import View


def everyone(ui: Activity) -> View:
    rows = [
        c.row([c.text("contact_name", contact.name)], ui.opener(partial(_details, contact)))
        for contact in sorted(ui.state.contacts, key=lambda contact: contact.name)
    ]
    create = c.icon("Create contact", ui.opener(partial(_editor, None)))
    return c.scaffold(ui, "Contacts", c.listing(ui, "contacts", rows), fab=create)


def _details(contact: Contact, ui: Activity) -> View:
    def call() -> None:
        ui.state.calls.append(replace(contact))
        ui.opener(partial(_calling, contact))()

    def delete() -> None:
        if contact in ui.state.contacts:
            ui.state.contacts.remove(contact)
        ui.close("Contact deleted")

    born = str(contact.birthday or "")
    edit = ui.opener(partial(_editor, contact), Name=contact.name, Phone=contact.phone, Birthday=born)
    menu = {"Delete": c.confirming(ui, "Delete this contact?", contact.name, "Delete", delete)}
    card = c.column(
        c.text("headline", contact.name, 160),
        c.text("phone_label", "Phone number", 64),
        c.text("phone_number", contact.phone, 100),
        c.text("birthday_label", "Birthday", 64),
        c.text("birthday", born or "Not set", 100),
        c.buttons(c.button("Call", call)),
    )
    return c.scaffold(ui, "Contact", card, actions=[c.icon("Edit", edit), c.overflow(ui, menu)])


def _calling(contact: Contact, ui: Activity) -> View:
    hang_up = c.buttons(c.button("End call", partial(ui.close, "Call ended")))
    who = c.text("headline", contact.name, 160), c.text("call_number", contact.phone, 100)
    return c.scaffold(ui, "Calling", c.column(*who, hang_up))


def _editor(contact: Contact | None, ui: Activity) -> View:
    entries = ui.entries
    born = entries.get("Birthday", "")

    def pick() -> None:
        def keep() -> None:
            entries["Birthday"] = entries["picked"]

        entries["picked"] = born or "2000-01-01"
        ui.show(lambda ui: c.dialog(ui, "Date of birth", date_picker(ui, "picked"), "OK", keep))

    def save() -> None:
        if not entries["Name"].strip():
            return c.alert(ui, "Cannot save", "A contact needs a name.")
        saved = contact or Contact("", "")
        saved.name, saved.phone = entries["Name"].strip(), entries["Phone"].strip()
        saved.birthday = date.fromisoformat(born) if born else None
        if not contact:
            ui.state.contacts.append(saved)
        return ui.close("Contact saved")

    birthday = c.row(
        [c.text("birthday_title", "Birthday"), c.text("birthday_value", born or "Not set")], pick
    )
    form = c.column(c.field(ui, "Name"), c.field(ui, "Phone"), birthday, loose=True)
    return c.scaffold(
        ui, "Edit contact" if contact else "Add a contact", form, actions=[c.icon("Save", save)]
    )
