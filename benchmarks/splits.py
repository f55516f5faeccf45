"""What the learning experiments train on and what they hold out. Fixed before any of their results."""

BACKBONE = "HuggingFaceTB/SmolLM2-135M-Instruct"

# The source adapter sees nothing of the demo phone's Mail and Contacts, or of MiniWoB++'s email client.
SOURCE_APPS = ["Files", "Shop", "Clock", "Settings"]
SOURCE_TASKS = [
    "rename-file", "delete-file", "add-to-cart", "place-order", "set-alarm", "switch-alarm", "switch-connection",
    "set-ringtone",
]  # fmt: skip
SOURCE_PAGES = [
    "login-user", "enter-password", "enter-text", "enter-text-dynamic", "choose-list", "click-option",
    "click-checkboxes", "click-button", "click-link", "click-dialog-2", "click-tab", "multi-orderings",
    "social-media", "navigate-tree", "search-engine", "read-table",
]  # fmt: skip

# Routing: the pool runs these tasks, and they are judged on other seeds, beside two that the pool never ran.
POOL_TASKS = ["send-email", "forward-email", "delete-email", "add-contact", "call-contact", "delete-contact"]
POOL_SEEDS = range(100, 108)
HELD_OUT_TASKS = ["contact-number", "archive-email"]
HELD_OUT_SEEDS = range(1000, 1013)

# Adaptation: a world is rebuilt from demonstrations of the email client, and practised in.
TARGET_PAGE = "email-inbox-noscroll"  # Its seed picks one of four tasks: delete, star, forward and reply.
WORLD_SEEDS = range(200, 240)
JUDGED_SEEDS = range(1000, 1020)  # For each of the world's four tasks.
REAL_SEEDS = range(1000, 1080)
