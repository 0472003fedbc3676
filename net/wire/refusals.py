"""Reasons for a refusal, and their meanings. A terminal and the page each add their own advice."""

from enum import StrEnum

from net.wire import limits
from net.wire.protocol import VERSION


class Reason(StrEnum):
    """As they are sent. A reader takes any word, and shows the text of one that it doesn't know."""

    VERSION = "version"
    WRONG_TABLE = "table"
    NO_CODES = "codes"  # the table has stopped checking short codes: dial again, and ask
    WRONG_SECRET = "secret"
    TOO_MANY_GUESSES = "wait"
    NEEDS_INVITE = "invite"
    ASK = "ask"
    MOVED = "moved"  # a phone's token has come from a new address
    DECLINED = "declined"
    BUSY = "busy"
    BAD_NAME = "name"
    TAKEN = "taken"
    BAD_DICE = "dice"
    FULL = "full"
    CROWDED = "crowded"
    LOCKED = "locked"
    KICKED = "kicked"
    REPLACED = "replaced"

    # Only a server gives these.
    GONE = "gone"  # there is no such table
    SERVER_FULL = "server_full"
    BROKEN = "broken"  # the table failed, and may work at the next try
    SHEET = "sheet"  # a terminal came to a score sheet
    BAD_REQUEST = "bad"  # for a new table
    WRONG_KEY = "key"


MEANINGS: dict[str, str] = {
    Reason.WRONG_SECRET: (
        "That link has a typo, or its table has been removed. Ask for the link again."
    ),
    Reason.TOO_MANY_GUESSES: "Too many wrong links or codes have come from your address.",
    Reason.DECLINED: "The host did not let you in.",
    Reason.BUSY: "Too many people are asking to come in.",
    Reason.FULL: "That table is full.",
    Reason.TAKEN: "The name {name} is taken at that table.",
    Reason.BAD_NAME: "The host does not accept the name {name}.",
    Reason.CROWDED: f"That table has {limits.WATCHERS} spectators, and room for no more.",
    Reason.KICKED: "The host has removed you from the table.",
    Reason.LOCKED: "The table is locked.",
    Reason.REPLACED: "You joined this table again from another window or device.",
}

RELOAD = "farkle has been updated. Reload this page."
TOO_MANY_REQUESTS = "Too many requests have come from your address. Wait a moment."

# A server's refusals that mean, to someone who was just at the table, that it is no more.
NO_TABLE = (Reason.GONE, Reason.WRONG_SECRET)
TABLE_REMOVED = "The server has removed this table."

# A server's refusals that will pass, and the seconds until the next try.
RETRY_AFTER: dict[str, float] = {
    Reason.SERVER_FULL: 5.0,
    Reason.BROKEN: 5.0,
    Reason.TOO_MANY_GUESSES: limits.WRONG_SECRETS.gap,
}


def other_version(theirs: int, who: str = "host", ours: int = VERSION) -> str:
    versions = f"(protocol version {theirs}; yours is {ours})"
    if theirs > ours:
        return f"The {who} has a newer farkle {versions}. You need to upgrade."
    return f"The {who} has an older farkle {versions}. The {who} needs to upgrade."


WHO_MAY_HOST = (
    "A new host must have a seat, have joined with a code, and be at a terminal on the host's "
    "network."
)
