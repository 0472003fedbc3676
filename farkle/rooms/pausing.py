"""When a game can be paused, and what is said of it, in a room of any kind."""

from farkle.errors import IllegalAction
from farkle.rooms.commands import Pause, switched

PAUSED = "The game is paused."


def paused_after(command: Pause, paused: bool, *, playing: bool) -> bool:
    """Raises IllegalAction if no game is being played."""
    if not playing:
        raise IllegalAction("There is nothing to pause just now.")
    return switched(command.on, paused)


def pause_news(paused: bool, *, in_charge: bool) -> str:
    """`in_charge` is true if whoever reads it may end the pause."""
    how = 'Type "pause" to go on.' if in_charge else 'It goes on when the host types "pause" again.'
    return f"{PAUSED} {how}" if paused else "The game goes on."


def check_not_paused(paused: bool, *, in_charge: bool = True) -> None:
    if paused:
        raise IllegalAction(pause_news(paused, in_charge=in_charge))
