"""A user's own bot, which may fail, break a rule, or look at more than a turn bot may."""

from typing import NoReturn, cast

from ai.coaching.wording import faced
from ai.players.turn_bot import MAY_SEE
from farkle.errors import FarkleError
from farkle.game.actions import Bank, Decision, Keep, Take
from farkle.game.bot_faults import ANY_FAILURE, BadMove, after_bots_move, failure
from farkle.game.engine import choose
from farkle.game.state import Bot, State
from farkle.rulebook.scoring import keeps
from farkle.text import listed, printable

Asked = State | tuple[int, ...]  # what a bot is given, or what a bank rule is


class BotFault(FarkleError):
    """It names the bot, and what the bot was looking at."""


def fault(name: str, state: Asked, what: str) -> BotFault:
    if not isinstance(state, State):
        where = "With score={}, rival={}, stake={} and dice_left={}".format(*state)
    else:
        where = f"After it {faced(state)}"
    return BotFault(printable(f"{where}, the bot {name} {what}."))


def fail(name: str, state: Asked, error: BaseException) -> NoReturn:
    """Raises BotFault, for whatever a bot raised."""
    if isinstance(error, BotFault):
        raise error
    raise fault(name, state, failure(error)) from error


def make_move(state: State, name: str, move: Decision) -> State:
    """Raises BotFault unless the move is legal."""
    try:
        return after_bots_move(state, move)
    except BadMove as why:
        raise fault(name, state, str(why)) from None


def is_cramped(state: State) -> bool:
    """Does an exact finish change what may be kept from the dice that are showing?"""
    dice = state.own_rules, state.showing, state.sets
    return state.rules.exact_finish and keeps(*dice, state.points_to_go) != keeps(*dice, None)


class _TurnOnly:
    """Only what a `TurnBot` may see of a state. A look at anything else is noted, and fails."""

    def __init__(self, state: State) -> None:
        for name in MAY_SEE:
            setattr(self, name, getattr(state, name))
        # For legal_actions.
        self.own_rules, self.offer, self.must_bank = state.own_rules, state.offer, state.must_bank
        self.points_to_go = state.points_to_go if is_cramped(state) else None
        self.looked_at: list[str] = []
        self._state = state

    def __getattr__(self, name: str) -> NoReturn:
        if hasattr(self._state, name) and not name.startswith("_"):
            self.looked_at.append(name)
        raise AttributeError(f"a turn bot's state has no attribute {name!r}")


class CheckedTurnBot:
    """Raises BotFault if the bot looks past its turn, or answers differently twice."""

    def __init__(self, name: str, bot: Bot) -> None:
        self._name, self._bot = name, bot
        self.piggyback = getattr(bot, "piggyback", None)

    def __call__(self, state: State) -> Keep | Bank:
        seen = _TurnOnly(state)
        move, again = self._ask(state, seen), self._ask(state, seen)
        if isinstance(move, (Keep, Bank)) and move != again:
            what = f"answered {move!r}, then {again!r}. A turn_bot must always give the same answer"
            raise fault(self._name, state, what)
        return move

    def _ask(self, state: State, seen: _TurnOnly) -> Keep | Bank:
        try:
            return self._bot(cast(State, seen))
        except ANY_FAILURE as error:
            fail(self._name, state, error)
        finally:
            if seen.looked_at:  # even if the bot caught the error
                what = (
                    f"looked at state.{seen.looked_at[0]}. A turn_bot may look only at "
                    f"{listed(list(MAY_SEE))}: without @turn_bot it sees all"
                )
                raise fault(self._name, state, what) from None


def takes_the_offer(bot: Bot, state: State) -> bool | None:
    """A turn bot's answer to a piggyback; None unless the offer alone is enough to settle that."""
    seen = _TurnOnly(state)
    del seen.points_to_go
    try:
        answers = {choose(bot, cast(State, seen)) for _ in range(2)}
    except ANY_FAILURE:  # if it fails in a whole game too, the engine will say so
        return None
    return None if seen.looked_at or len(answers) > 1 else Take() in answers
