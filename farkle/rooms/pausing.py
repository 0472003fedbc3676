"""When a game can be paused, and what is said of it, in a room of any kind."""

from farkle.errors import IllegalAction


def toggled(paused: bool, *, playing: bool) -> bool:
    """Whether the game is paused after `pause`. Raises IllegalAction if none is being played."""
    if not playing:
        raise IllegalAction("There is nothing to pause just now.")
    return not paused


def pause_news(paused: bool, *, in_charge: bool) -> str:
    """`in_charge` is true if whoever reads it may end the pause."""
    who = "you type" if in_charge else "the host types"
    return (
        f'The game is paused. It goes on when {who} "pause" again.'
        if paused
        else "The game goes on."
    )


def check_not_paused(paused: bool, *, in_charge: bool = True) -> None:
    if paused:
        raise IllegalAction(pause_news(paused, in_charge=in_charge))
