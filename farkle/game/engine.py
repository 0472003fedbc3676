"""The rules of play, as one pure function from a state and an action to the next state."""

from functools import lru_cache
from typing import Literal

from farkle.errors import IllegalAction
from farkle.game.actions import (
    Action,
    Amendment,
    Bank,
    Cause,
    Decision,
    Declined,
    Event,
    Farkle,
    Farkled,
    Fresh,
    HotDice,
    Keep,
    Kept,
    Rename,
    Roll,
    Rolled,
    Skip,
    Skipped,
    Take,
    Target,
    Took,
    Total,
)
from farkle.game.amendments import amend
from farkle.game.falls import after_bank, after_farkle
from farkle.game.lettering import lettered, ways_to_take
from farkle.game.refusals import (
    GAME_OVER,
    LAST_THROW,
    bad_bank,
    bad_keep,
    bad_roll,
    bad_total,
    no_offer,
    why_lost,
)
from farkle.game.state import Bot, Offer, State, changed, options, throw_risk
from farkle.game.turn_order import Outcome, end_turn, win_at_once
from farkle.rulebook.banking import bankable, is_bankable
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scoring import Score, Sets, keeps, left_after, sets_after

_SETTING_ASIDE = (Keep, Bank)


def apply(state: State, action: Action) -> Outcome:
    """The state after an action, and what happened. Raises IllegalAction with the reason."""
    if not state.winners:
        if isinstance(action, Roll):
            return _roll(state, action)
        if isinstance(action, _SETTING_ASIDE):
            return _set_aside(state, action)
    elif not isinstance(action, (Rename, Target)):
        raise IllegalAction(GAME_OVER)
    if isinstance(action, Amendment):
        return amend(state, action)
    match action:
        case Take() | Fresh():
            return _answer(state, action)
        case Total(points):
            return _total(state, points)
        case Farkle():
            return _farkled(state, "nothing")
        case Skip():
            return end_turn(state, (Skipped(state.seat),))
    raise IllegalAction(f"{action!r} is not an action.")


class _LetteredMoves(tuple[Keep | Bank, ...]):
    """A loadout's moves. One that names only faces is `in` them too, since `apply` takes it."""

    __slots__ = ()

    def __contains__(self, move: object) -> bool:
        if isinstance(move, _SETTING_ASIDE) and not move.which:
            return any(type(way) is type(move) and way.dice == move.dice for way in self)
        return super().__contains__(move)


def legal_actions(state: State) -> tuple[Decision, ...]:
    """The player's choices, keeps and then banks, best-paying first. Empty if a throw is due.

    With a loadout, there is one for each different set of dice that shows the faces. After a
    turn's last throw there are only banks, and any keep that wins.
    """
    if state.offer:
        return Take(), Fresh()
    rules = state.own_rules
    last = rules.throws and state.must_bank
    if not (state.which or last):
        moves = _keeps_and_banks(rules, state.showing, state.sets, state.points_to_go)
        if (short := state.minimum - state.stake) <= 0:
            return moves
        paid = options(state)
        return (*moves[: len(paid)], *map(Bank, bankable(rules, state.showing, paid, short)))
    paid = options(state)
    ways = [(dice, which) for dice in paid for which in ways_to_take(state, dice)]
    banks = bankable(rules, state.showing, paid, state.minimum - state.stake)
    allowed = [Bank(dice, which) for dice, which in ways if dice in banks]
    kept = [Keep(dice, which) for dice, which in ways if not last or may_keep(state, paid[dice])]
    return _LetteredMoves([*kept, *allowed])


def may_keep(state: State, paid: Score) -> bool:
    """A turn's last throw must be banked, unless the keep wins."""
    return paid.wins or not state.must_bank


@lru_cache(maxsize=1 << 12)
def _keeps_and_banks(
    rules: Rules, throw: Dice, sets: Sets, points_to_go: int | None
) -> tuple[Keep | Bank, ...]:
    """A short cut for fair dice, as bots ask by the million. `legal_actions` ends the long way."""
    paid = keeps(rules, throw, sets, points_to_go)
    return (*map(Keep, paid), *map(Bank, bankable(rules, throw, paid, 0)))


def risks_nothing(move: Decision) -> bool:
    return isinstance(move, (Bank, Fresh))


def safest_first(state: State) -> list[Decision]:
    """The legal moves that risk nothing, and then the others: the best-paying first in each."""
    return sorted(legal_actions(state), key=lambda move: not risks_nothing(move))


def risk_after(state: State, move: Decision) -> float | None:
    """The farkle risk of the throw that a move leads to; None if it leads to none."""
    after = apply(state, move)[0]
    return None if isinstance(move, Bank) or after.over else throw_risk(after)


def choose(bot: Bot, state: State) -> Decision:
    """A bot's answer to any choice. It takes a piggyback only if its `piggyback(state)` says so."""
    if state.offer:
        wants = getattr(bot, "piggyback", None)
        return Take() if wants and wants(state) else Fresh()
    return lettered(state, bot(state))


def _roll(state: State, roll: Roll) -> Outcome:
    if refusal := bad_roll(state, roll):
        raise IllegalAction(refusal)
    dice = roll.dice
    rolled = Rolled(state.seat, dice, roll.which)
    after = changed(state, showing=dice, which=roll.which)
    if state.offer or state.taken:
        # A throw of all the dice turns an offer down, and any throw counts a piggyback's dice.
        after = changed(after, dice_left=len(dice), offer=None, taken=None)
    if options(after):
        return after, (rolled,)
    return _farkled(state, why_lost(after), rolled)


def _set_aside(state: State, move: Keep | Bank) -> Outcome:
    rules, dice = state.rules, move.dice
    paid = options(state).get(dice)
    if paid is None:
        raise IllegalAction(bad_keep(state, dice))
    which = lettered(state, move).which if state.which or move.which else ()
    kept = Kept(state.seat, dice, paid, state.stake + paid.points, which)
    banks = isinstance(move, Bank)
    if banks and not is_bankable(
        state.own_rules, state.showing, dice, paid, state.minimum - state.stake
    ):
        raise IllegalAction(bad_bank(state, dice, paid))
    if paid.wins:
        how: Literal["hand", "exact"] = "hand" if any(h.wins for h in paid.parts) else "exact"
        return _won(state, kept.stake, how, kept)
    sets = sets_after(rules, state.sets, paid) if rules.add_to_triple else ()
    left, sets = left_after(state.dice_left - len(dice), rules.dice, sets)
    if banks:
        offer = Offer(kept.stake, left, sets) if rules.piggyback else None
        players, banked = after_bank(rules, state.players, state.seat, kept.stake)
        return end_turn(state, (kept, *banked), offer, players)
    if rules.throws and not may_keep(state, paid):
        raise IllegalAction(LAST_THROW)
    hot = left == rules.dice
    after = changed(
        state,
        showing=(),
        which=(),
        stake=kept.stake,
        dice_left=left,
        sets=sets,
        kept=() if hot else (*state.kept, dice),
        aside=() if hot else state.aside + which,
        last_throw=state.showing,
        throws_used=rules.throws and state.throws_used + 1,
    )
    return after, (kept, HotDice(state.seat)) if hot else (kept,)


def _answer(state: State, answer: Take | Fresh) -> Outcome:
    offer = state.offer
    if offer is None:
        raise IllegalAction(no_offer(state))
    if isinstance(answer, Fresh):
        return changed(state, offer=None), (Declined(state.seat),)
    after = changed(
        state,
        offer=None,
        taken=offer,
        stake=offer.stake,
        dice_left=offer.dice_left or state.rules.dice,
        sets=offer.sets,
    )
    return after, (Took(state.seat, offer.stake, offer.dice_left),)


def _total(state: State, points: int) -> Outcome:
    if refusal := bad_total(state, points):
        raise IllegalAction(refusal)
    if points - state.stake == state.points_to_go:
        return _won(state, points, "exact")
    counted = state.counts_dice(points)
    offer = Offer(points, state.dice_left, state.sets) if counted else Offer(points, 0)
    players, banked = after_bank(state.rules, state.players, state.seat, points)
    return end_turn(state, banked, offer if state.rules.piggyback else None, players)


def _won(state: State, points: int, how: Literal["hand", "exact"], *events: Event) -> Outcome:
    players, banked = after_bank(state.rules, state.players, state.seat, points, wins=True)
    return win_at_once(changed(state, players=players), (*events, *banked), how)


def _farkled(state: State, cause: Cause, *events: Event) -> Outcome:
    players, penalty = after_farkle(state.rules, state.players, state.seat)
    events = (*events, Farkled(state.seat, state.stake, cause), *penalty)
    return end_turn(state, events, None, players)
