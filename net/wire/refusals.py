"""What a table's reasons for a refusal mean. A terminal and the page each add their own advice."""

from net.wire import limits
from net.wire.online import BROKEN, SERVER_FULL
from net.wire.protocol import TOO_MANY_GUESSES, VERSION

MEANINGS = {
    "secret": "That link has a typo, or its table has been removed. Ask for the link again.",
    TOO_MANY_GUESSES: "Too many wrong links or codes have come from your address.",
    "declined": "The host did not let you in.",
    "busy": "Too many people are asking to come in.",
    "full": "That table is full.",
    "taken": "The name {name} is taken at that table.",
    "name": "The host does not accept the name {name}.",
    "crowded": f"That table has {limits.WATCHERS} spectators, and room for no more.",
    "kicked": "The host has removed you from the table.",
    "locked": "The table is locked.",
    "replaced": "You joined this table again from another window or device.",
}

RELOAD = "farkle has been updated. Reload this page."
TOO_MANY_REQUESTS = "Too many requests have come from your address. Wait a moment."

# A server's refusals that will pass, and the seconds until the next try.
RETRY_AFTER = {SERVER_FULL: 5.0, BROKEN: 5.0, TOO_MANY_GUESSES: limits.WRONG_SECRETS.gap}


def other_version(theirs: int, who: str = "host", ours: int = VERSION) -> str:
    versions = f"(protocol version {theirs}; yours is {ours})"
    if theirs > ours:
        return f"The {who} has a newer farkle {versions}. You need to upgrade."
    return f"The {who} has an older farkle {versions}. The {who} needs to upgrade."


WHO_MAY_HOST = (
    "A new host must have a seat, have joined with a code, and be at a terminal on the host's "
    "network."
)
