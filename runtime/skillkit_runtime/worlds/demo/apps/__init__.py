"""The demo phone's apps. A page is a function from the running app to its views."""

from skillkit_runtime.worlds.demo.activity import App
from skillkit_runtime.worlds.demo.apps import clock, contacts, files, mail, settings, shop

APPS = (
    App("Mail", "org.skillkit.demo.mail", mail.inbox),
    App("Files", "org.skillkit.demo.files", files.downloads),
    App("Contacts", "org.skillkit.demo.contacts", contacts.everyone),
    App("Shop", "org.skillkit.demo.market", shop.catalogue),
    App("Clock", "org.skillkit.demo.clock", clock.alarms),
    App("Settings", "org.skillkit.demo.settings", settings.sections),
)
