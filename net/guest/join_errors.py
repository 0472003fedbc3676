"""What to tell a guest who can't get in."""

import errno
import sys

from farkle.text import one_line, plural
from net.wire import limits
from net.wire.codes import ID_LENGTH
from net.wire.protocol import Refused
from net.wire.refusals import MEANINGS, Reason, other_version

UNTIL_RESUMED = 'The game goes on by itself when they run "farkle resume".'

# For the codes that only a terminal uses.
_WRONG_CODES: dict[str, str] = {
    Reason.WRONG_TABLE: (
        "A different table is open at that address: this lobby ID is an old one, or has a typo. "
        "Ask the host for the ID on their screen."
    ),
    Reason.NEEDS_INVITE: (
        "You are outside the host's network, where a lobby ID is not enough. Ask for an invite: "
        "the host gets one with --upnp or --public-address."
    ),
    Reason.WRONG_SECRET: "The host does not accept that invite. Ask for the one on their screen.",
}
_ADVICE: dict[str, str] = {
    Reason.TOO_MANY_GUESSES: "Try again soon.",
    Reason.BUSY: "Join with the room code, or try again later.",
    Reason.FULL: "Add --watch to watch it.",
    Reason.TAKEN: "Choose another with --player NAME.",
    Reason.BAD_NAME: "Choose another with --player NAME.",
    Reason.LOCKED: "Join again once the host has let you in.",
    Reason.REPLACED: "This window has closed.",
}


def refusal(refused: Refused, name: str, who: str = "host") -> str:
    """It never says what the host should type: they may have this guest listed as "Ann 2"."""
    if refused.reason == Reason.VERSION and refused.version is not None:
        return other_version(refused.version, who)
    if refused.asking and refused.reason != Reason.TAKEN:
        seated = plural(refused.players, "player")
        return (
            f"That table is private ({one_line(refused.rules)}; {seated}), so you have asked to "
            "come in."
        )
    if refused.asking:
        return (
            f"{MEANINGS[Reason.TAKEN].format(name=name)} If the seat is yours, ask the host to "
            "let you in. If not, choose another name with --player NAME."
        )
    if refused.reason in _WRONG_CODES:
        return _WRONG_CODES[refused.reason]
    if meaning := MEANINGS.get(refused.reason):
        return f"{meaning} {_ADVICE.get(refused.reason, '')}".strip().format(name=name)
    return f"The host turned you away: {one_line(refused.text or refused.reason)}"


def no_table(room_code: str, used_up: bool, version: int | None) -> str:
    if used_up:
        return (
            f"The room code {room_code} has been tried at {limits.TRIES} tables, and more tries "
            "could let a stranger learn it. Join with the lobby ID on the host's screen."
        )
    advice = (
        f"No table on this network has the room code {room_code}. Check it with the host. "
        f"Some networks block room codes; the {ID_LENGTH}-character lobby ID works there too. "
        "For a table on a server, join with its link."
    )
    if version is not None:
        advice += f" One table could not be asked. {other_version(version)}"
    return advice + local_network_advice()


def unreachable(error: OSError, ip: str, port: int, invited: bool) -> str:
    if isinstance(error, ConnectionRefusedError):
        return (
            f"No table is open at {ip}:{port}: the connection was refused. Check that the host "
            "is still running farkle, and that this is the code on their screen."
        )
    if isinstance(error, ConnectionError):
        return not_a_table(ip, port)
    if error.errno in (errno.ENETUNREACH, errno.ENETDOWN):
        return (
            f"Can't reach {ip}:{port}: this computer is on no network that leads there. Check "
            "its Wi-Fi or cable."
        )
    check = (
        f"that their router forwards TCP port {port} to them (on their own network, use the "
        "lobby ID instead)"
        if invited
        else "that you are both on the same network (not a guest Wi-Fi or a VPN)"
    )
    advice = (
        f"There is no answer from {ip}:{port}. Check that the host is running farkle, {check}, "
        "and that their firewall lets it in."
    )
    return advice if invited else advice + local_network_advice()


def local_network_advice() -> str:
    """macOS drops a program's LAN traffic, without a word, until the user allows it."""
    if sys.platform != "darwin":
        return ""
    return (
        " On this Mac, your terminal must also be allowed under System Settings, "
        "Privacy & Security, Local Network."
    )


def not_a_table(ip: str, port: int) -> str:
    return (
        f"Something is at {ip}:{port}, but it does not answer as a farkle table. Check the code "
        "with the host; if it is right, the table has too many connections just now."
    )


def wrong_certificate(ip: str, port: int) -> str:
    return (
        f"The computer at {ip}:{port} is not the one that made this invite: its certificate "
        "does not match, so nothing was sent to it. Ask the host for a new invite."
    )
