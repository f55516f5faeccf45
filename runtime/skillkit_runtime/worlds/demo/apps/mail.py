import re
from functools import partial

from skillkit_runtime.worlds.demo import controls as c
from skillkit_runtime.worlds.demo.activity import Activity
from skillkit_runtime.worlds.demo.state import OWNER, Email
from skillkit_runtime.worlds.demo.view import View


def inbox(ui: Activity) -> View:
    folders = {"Sent": ui.state.sent, "Archive": ui.state.archive}
    menu = {name: ui.opener(partial(_folder, name, emails)) for name, emails in folders.items()}
    write = c.icon("Compose", ui.opener(compose))
    return c.scaffold(ui, "Inbox", _emails(ui, ui.state.inbox), actions=[c.overflow(ui, menu)], fab=write)


def _folder(name: str, emails: list[Email], ui: Activity) -> View:
    return c.scaffold(ui, name, _emails(ui, emails))


def _emails(ui: Activity, folder: list[Email]) -> View:
    def archive(email: Email) -> None:
        folder.remove(email)
        ui.state.archive.insert(0, email)
        ui.snackbar = "Conversation archived"

    def row(email: Email) -> View:
        who = email.to if email.sender == OWNER else email.sender_name or email.sender
        snippet = email.body.partition("\n")[0]
        lines = [c.text("correspondent", who), c.text("subject", email.subject), c.text("snippet", snippet)]
        view = c.row(lines, ui.opener(partial(_message, folder, email)))
        view.on_swipe = partial(archive, email) if folder is ui.state.inbox else None
        return view

    return c.listing(ui, "conversations", [row(email) for email in folder])


def _message(folder: list[Email], email: Email, ui: Activity) -> View:
    starred = ui.state.starred

    def star() -> None:
        ui.snackbar = "Star removed" if email in starred else "Starred"
        (starred.remove if email in starred else starred.append)(email)

    def delete() -> None:
        if email in folder:
            folder.remove(email)
        ui.close("Message deleted")

    return c.scaffold(
        ui,
        "Conversation",
        c.column(
            c.text("headline", email.subject, 130),
            c.text("sender_name", email.sender_name or email.sender, 64),
            c.text("sender_address", f"From: {email.sender}", 64),
            c.text("recipient_address", f"To: {email.to}", 64),
            c.paragraph("message_body", email.body),
            c.buttons(
                c.button("Reply", ui.opener(compose, To=email.sender, Subject=f"Re: {email.subject}")),
                c.button("Forward", ui.opener(compose, Subject=f"Fwd: {email.subject}", Body=email.body)),
            ),
        ),
        actions=[
            c.icon("", star, "action_star"),
            c.icon("Delete", c.confirming(ui, "Delete this message?", email.subject, "Delete", delete)),
        ],
    )


def draft(entries: dict[str, str]) -> Email:
    return Email(OWNER, entries.get("To", "").strip(), entries.get("Subject", ""), entries.get("Body", ""))


def compose(ui: Activity) -> View:
    def send() -> None:
        email = draft(ui.entries)
        if all(re.fullmatch(r"[^@\s]+@[^@\s]+\.\w+", to.strip()) for to in email.to.split(",")):
            ui.state.sent.insert(0, email)
            ui.close("Message sent")
        else:
            c.alert(ui, "Cannot send", "Add a valid recipient address.")

    discard = c.confirming(ui, "Discard this draft?", "What you wrote will be lost.", "Discard", ui.close)
    ui.page.on_back = discard if any(ui.entries.values()) else None
    form = c.column(c.field(ui, "To"), c.field(ui, "Subject"), c.field(ui, "Body", 620), loose=True)
    return c.scaffold(ui, "New message", form, actions=[c.icon("Send", send)])
