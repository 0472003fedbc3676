"""What a user's bot did wrong, in words that follow its name, at a table or in a simulation."""

from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.engine import apply
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.text import cause_of, shortened

ANY_FAILURE = (Exception, SystemExit)  # of a user's code, which must not swallow Ctrl-C
_ANSWERS, _MOVES = (Take, Fresh), (Keep, Bank)


class BadMove(FarkleError):
    """What a bot returned can't be played."""


def failure(error: BaseException) -> str:
    return f"failed ({cause_of(error)})"


def after_bots_move(state: State, move: Decision) -> State:
    """The state after whatever a bot returned. Raises BadMove."""
    if type(move) not in (_ANSWERS if state.offer else _MOVES):
        given = shortened(repr(move))
        raise BadMove(f"returned {given}, which is not a legal move: neither a Keep nor a Bank")
    try:
        return apply(state, move)[0]
    except (IllegalAction, TypeError) as refusal:
        why = shortened(f"chose {spell(move)}, which was refused: {refusal}")
        raise BadMove(why.rstrip(".")) from None
