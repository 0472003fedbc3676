"""The rules of play, as one pure function from a state and an action to the next state."""

from dataclasses import replace

from farkle.errors import BadInput, IllegalAction
from farkle.game.actions import (
    Action,
    Add,
    Bank,
    Banked,
    Event,
    Farkle,
    Farkled,
    FinalRound,
    HotDice,
    Joined,
    Keep,
    Kept,
    Penalised,
    Roll,
    Rolled,
    Total,
    Won,
)
from farkle.game.refusals import bad_keep, bad_total, below_minimum, hot_dice_must_roll
from farkle.game.state import Player, State, seated
from farkle.rulebook.odds import dice_after
from farkle.rulebook.scoring import Dice, keeps

Outcome = tuple[State, tuple[Event, ...]]


def apply(state: State, action: Action) -> Outcome:
    """The state after an action, and what happened. Raises IllegalAction with the reason."""
    if state.winners:
        raise IllegalAction("The game is over.")
    match action:
        case Roll(dice):
            return _roll(state, dice)
        case Keep(dice):
            return _keep(state, dice)
        case Bank(dice):
            return _bank(state, dice)
        case Total(points):
            if refusal := bad_total(state, points):
                raise IllegalAction(refusal)
            return _banked(state, points)
        case Farkle():
            return _farkled(state)
        case Add(name):
            return _add(state, name)
    raise IllegalAction(f"{action!r} is not an action.")


def legal_actions(state: State) -> tuple[Keep | Bank, ...]:
    """The player's choices, keeps and then banks, best-paying first. Empty if a throw is due."""
    options = keeps(state.rules, state.showing)
    banks = [dice for dice, paid in options.items() if not _bad_bank(state, dice, paid.points)]
    return (*map(Keep, options), *map(Bank, banks))


def _in_turn(
    state: State, dice_left: int, stake: int, showing: Dice, kept: tuple[Dice, ...]
) -> State:
    # Three times as fast as dataclasses.replace, on the path that every replay takes.
    rules, players, seat = state.rules, state.players, state.seat
    return State(rules, players, dice_left, seat, state.round, stake, showing, kept, state.closer)


def _roll(state: State, dice: Dice) -> Outcome:
    if state.showing:
        raise IllegalAction("Keep or bank from the dice that are showing before the next throw.")
    if len(dice) != state.dice_left:
        due = "1 die" if state.dice_left == 1 else f"{state.dice_left} dice"
        raise IllegalAction(f"This throw is of {due}, not {len(dice)}.")
    if dice[0] < 1 or dice[-1] > 6:
        raise IllegalAction("Dice show 1 to 6.")
    rolled = Rolled(state.seat, dice)
    if not keeps(state.rules, dice):
        return _farkled(state, rolled)
    return _in_turn(state, state.dice_left, state.stake, dice, state.kept), (rolled,)


def _set_aside(state: State, dice: Dice) -> Kept:
    paid = keeps(state.rules, state.showing).get(dice)
    if paid is None:
        raise IllegalAction(bad_keep(state, dice))
    return Kept(state.seat, dice, paid, state.stake + paid.points)


def _keep(state: State, dice: Dice) -> Outcome:
    kept = _set_aside(state, dice)
    left = dice_after(state.rules, state.dice_left, len(dice))
    if len(dice) == state.dice_left:
        return _in_turn(state, left, kept.stake, (), ()), (kept, HotDice(state.seat))
    return _in_turn(state, left, kept.stake, (), (*state.kept, dice)), (kept,)


def _bad_bank(state: State, dice: Dice, points: int) -> str | None:
    if state.rules.hot_dice == "must" and len(dice) == state.dice_left:
        return hot_dice_must_roll()
    return below_minimum(state, state.stake + points)


def _bank(state: State, dice: Dice) -> Outcome:
    kept = _set_aside(state, dice)
    if refusal := _bad_bank(state, dice, kept.score.points):
        raise IllegalAction(refusal)
    return _banked(state, kept.stake, kept)


def _banked(state: State, points: int, *events: Event) -> Outcome:
    player = Player(state.player.name, state.player.score + points, opened=True)
    return _end_turn(state, player, (*events, Banked(state.seat, points, player.score)))


def _farkled(state: State, *events: Event) -> Outcome:
    rules, player = state.rules, state.player
    events += (Farkled(state.seat, state.stake),)
    score, streak = player.score, player.farkles + 1 if rules.farkle_penalty else 0
    if streak == rules.farkle_streak:
        score, streak = max(score - rules.farkle_penalty, rules.score_floor), 0
        events += (Penalised(state.seat, player.score - score, score),)
    return _end_turn(state, Player(player.name, score, player.opened, streak), events)


def _end_turn(state: State, player: Player, events: tuple[Event, ...]) -> Outcome:
    rules, seat = state.rules, state.seat
    players = (*state.players[:seat], player, *state.players[seat + 1 :])
    closes = state.closer is None and not rules.rounds and player.score >= rules.target
    closer = seat if closes else state.closer
    following = (seat + 1) % len(players)
    if _ends(state, closer, following):
        best = max(each.score for each in players)
        winners = tuple(n for n, each in enumerate(players) if each.score == best)
        final = State(rules, players, rules.dice, seat, state.round, closer=closer, winners=winners)
        return final, (*events, Won(winners, best))
    if closes:
        events += (FinalRound(seat, player.score),)
    round_ = state.round + (following == 0)
    return State(rules, players, rules.dice, following, round_, closer=closer), events


def _ends(state: State, closer: int | None, following: int) -> bool:
    """Is the game over, now that the turn would pass to the `following` seat?"""
    rules = state.rules
    if rules.rounds:
        return following == 0 and state.round == rules.rounds
    if closer is None:
        return False
    return rules.ending == "instant" or following == (closer if rules.ending == "last-turn" else 0)


def _add(state: State, name: str) -> Outcome:
    if state.closer is not None:
        raise IllegalAction("The last round has begun: it is too late to join this game.")
    try:
        players = seated(state.rules, state.players, name)
    except BadInput as error:
        raise IllegalAction(str(error)) from None
    return replace(state, players=players), (Joined(len(players) - 1),)
