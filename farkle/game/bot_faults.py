"""What a user's bot did wrong, in words that follow its name, at a table or in a simulation."""

from farkle.errors import IllegalAction
from farkle.game.actions import Bank, Decision, Fresh, Keep, Take
from farkle.game.engine import apply
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.text import cause_of, shortened


def failure(error: BaseException) -> str:
    return f"failed ({cause_of(error)})"


def after_bots_move(state: State, move: Decision) -> State | str:
    """The state after whatever a bot returned; or else why that can't be played."""
    if type(move) not in ((Take, Fresh) if state.offer else (Keep, Bank)):
        given = shortened(repr(move))
        return f"returned {given}, which is not a legal move: it is neither a Keep nor a Bank"
    try:
        return apply(state, move)[0]
    except (IllegalAction, TypeError) as refusal:
        return shortened(f"chose {spell(move)}, which was refused: {refusal}").rstrip(".")
