"""A state built from what a player can see at any table, for asking advice about it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from farkle.errors import BadInput
from farkle.frozen import Frozen
from farkle.game.notation import parse_dice, parse_throw, says_which
from farkle.game.refusals import bad_roll
from farkle.game.state import (
    HIGHEST_SCORE,
    MOST_PLAYERS,
    Offer,
    Player,
    State,
    check_room_for,
    check_scores,
    seems_opened,
)
from farkle.rulebook.arithmetic import closes, leaves_room, may_take, replies
from farkle.rulebook.badges import at_one_table, check_one_each, starting_score
from farkle.rulebook.banking import opening_has_effect
from farkle.rulebook.dice import Loadout, kinds
from farkle.rulebook.rules import MOST_POINTS, MOST_ROUNDS, MOST_THROWS, Dice, Rules
from farkle.rulebook.scores import usual_bank
from farkle.rulebook.scoring import possible_sets, worth
from farkle.rulebook.shapes import MOST_DICE
from farkle.text import check_range

T = TypeVar("T")
# The least and the most that the command line and the Python calls take.
STAKE, OFFER, THROW = (0, MOST_POINTS), (1, MOST_DICE), (1, MOST_THROWS)
SEAT, ROUND = (1, MOST_PLAYERS), (1, MOST_ROUNDS)


class Standings(Frozen, kw_only=True):
    """Each list starts with the player to move, and goes on in playing order."""

    scores: Sequence[int]
    farkles: Sequence[int] | None = None  # by default nobody is on a streak
    opened: Sequence[bool] | None = None  # by default everyone whose score is not 0
    seat: int | None = None  # the mover's place in the round, from 1
    round: int = 1

    def needless(self, rules: Rules) -> list[str]:
        """A sentence for each detail that these rules have no use for."""
        reads_opened = opening_has_effect(rules) or rules.undoes_banks  # see `_with_usual_bank`
        details = [
            ("--farkles", self.farkles and not rules.farkle_penalty, "a farkle_penalty"),
            ("--opened", self.opened and not reads_opened, "an opening above bank_minimum"),
            ("--round", self.round > 1 and not rules.rounds, "--rounds"),
        ]
        return [f"{flag} makes no difference without {rule}." for flag, so, rule in details if so]


class TurnAlone(State):
    """A position that was given with no scores, so that advice on it is for points."""


def standings_of(scores: Sequence[int] | None, **details: Any) -> Standings | None:
    """None without scores. A detail that is None was not given."""
    given = {key: value for key, value in details.items() if value is not None}
    if given and not scores:
        raise BadInput(f"--{next(iter(given))} needs --scores too: yours, and then your rivals'.")
    return Standings(scores=scores, **given) if scores else None


def asked_about(
    rules: Rules,
    standings: Standings | None,
    stake: int = 0,
    loadouts: Sequence[Loadout] = (),
    *,
    to_target: bool = False,
) -> State:
    """With no standings there is one player, who has opened. Unless they are playing `to_target`,
    that is a `TurnAlone`."""
    if standings:
        return position(rules, standings, (), stake, loadouts)
    score = starting_score(rules, loadouts[0], first=True) if loadouts else 0
    state = position(rules, Standings(scores=[score], opened=[True]), (), stake, loadouts)
    return state if to_target else TurnAlone(**vars(state))


def position(
    rules: Rules,
    standings: Standings,
    dice: Dice = (),
    stake: int = 0,
    loadouts: Sequence[Loadout] = (),
) -> State:
    """The loadouts start with the mover's. Raises BadInput if no game could stand so."""
    _check_dice(rules, dice)
    if rules.rounds and standings.round > rules.rounds:
        raise BadInput(f"This game has only {rules.rounds} rounds.")
    players = _players(rules, standings)
    count = len(players)
    check_one_each(loadouts, count, advice=" Give --scores for as many players.")
    for place, loadout in enumerate(at_one_table(loadouts)):
        players[place] = replace(players[place], loadout=loadout)
    if not leaves_room(rules, standings.scores[0], stake):
        raise BadInput(f"That game is over: a score and its stake have reached {rules.target:,}.")
    ahead = _closer(rules, standings.scores)
    check_scores(rules, [*standings.scores, min(standings.scores[0] + stake, HIGHEST_SCORE)])
    seat = standings.seat - 1 if standings.seat else 0
    if ahead and rules.ending == "finish-round" and not standings.seat:
        seat = count - ahead  # so that it was the first seat that reached the target
    check_range("--seat", seat + 1, 1, count)
    closer = (seat + ahead) % count
    if ahead and replies(rules, closer, count, closer, False) < count - ahead:
        raise BadInput("That game is over: the target was reached in an earlier round.")
    return State(
        rules,
        tuple(players[(n - seat) % count] for n in range(count)),
        dice_left=len(dice) or rules.dice,
        seat=seat,
        round=standings.round,
        stake=stake,
        showing=dice,
        closer=closer if ahead else None,
    )


def with_dice(
    state: State, throw: str, aside: str | None, offer: int | None, number: int | None = None
) -> State:
    """The position with a throw showing, a set aside or its stake on offer, as they are typed.

    `number` says which throw of the turn it is. By default that is the earliest that it can be.
    """
    if throw and offer:
        raise BadInput("Give dice or --offer: a piggyback is answered before its dice are thrown.")
    limit = state.rules.throws
    if number and not limit:
        raise BadInput("--throw makes no difference unless the rules limit a turn's throws.")
    if number and number > (1 if offer else limit):
        most = "A piggyback is taken before throw 1" if offer else f"A turn ends on throw {limit}"
        raise BadInput(f"{most}, so --throw can't be {number}.")
    if limit and not offer:
        state = replace(state, throws_used=(number or min(1 + bool(state.stake), limit)) - 1)
    if throw:
        state = with_throw(state, throw)
    if aside:
        state = with_sets(state, aside, offer or state.dice_left)
    return with_offer(state, offer) if offer else state


def with_throw(state: State, typed: str) -> State:
    """The position with a typed throw showing; a loadout's is in die order, `-` for a die aside."""
    rules, every = state.rules, tuple(range(state.rules.dice))
    roll = parse_throw(typed, every if state.player.loadout else ())
    _check_dice(rules, roll.dice)
    mixed = any(kinds(state.player.loadout))
    if mixed and len(roll.dice) < rules.dice and not says_which(typed, every):
        raise BadInput(
            'Say which dice those are: type "-" for each die set aside, like 1 - 5 - - 3.'
        )
    aside = tuple(die for die in every if die not in roll.which) if roll.which else ()
    state = replace(state, dice_left=len(roll.dice), aside=aside)
    if refusal := bad_roll(state, roll):
        raise BadInput(refusal)
    return replace(state, showing=roll.dice, which=roll.which)


def with_offer(state: State, dice_left: int) -> State:
    """The position in which its stake is instead on offer as a piggyback, with so many dice."""
    if not state.rules.piggyback:
        raise BadInput("Nothing is on offer under these rules: add --set piggyback=true.")
    if not state.stake or dice_left > state.rules.dice:
        raise BadInput(
            f"--offer needs the banked points as --turn, and 1 to {state.rules.dice} dice."
        )
    if not may_take(state.rules, state.player, state.stake):  # `position` saw to the target
        raise BadInput("A player can't piggyback before their first bank.")
    return replace(state, stake=0, sets=(), offer=Offer(state.stake, dice_left, state.sets))


def with_sets(state: State, typed: str, dice_left: int) -> State:
    """The position with three or more alike set aside, which may be added to."""
    dice = parse_dice(typed)
    sets = ((dice[0], len(dice)),) if len(set(dice)) == 1 else None
    if sets is None or sets not in possible_sets(state.rules, dice_left):
        raise BadInput(_why_no_set(state.rules, len(dice) + dice_left))
    if (paid := worth(state.own_rules, dice)) and state.stake < paid.points:
        raise BadInput(f"Those dice put {paid.points:,} at stake: give the whole stake as --turn.")
    return replace(state, sets=sets)


def _why_no_set(rules: Rules, dice: int) -> str:
    if not rules.add_to_triple:
        return "Dice set aside make no difference unless add_to_triple is true."
    if dice > rules.dice:
        return f"With those set aside, that is more than the {rules.dice} dice."
    return "A set is three or more of one face, like 4 4 4."


def _check_dice(rules: Rules, dice: Dice) -> None:
    if len(dice) > rules.dice:
        raise BadInput(f"These rules have {rules.dice} dice, and that is {len(dice)}.")


def _closer(rules: Rules, scores: Sequence[int]) -> int:
    """How many seats after the mover the target was first reached; 0 if it has not been."""
    there = [n for n, score in enumerate(scores) if closes(rules, -1, score)]
    if there and (there[0] == 0 or not rules.has_last_turns):
        raise BadInput(
            f"That game is over: {scores[there[0]]:,} has reached the target of {rules.target:,}. "
            "If the game is longer, give its target."
        )
    return there[0] if there else 0


def _one_each(flag: str, given: Sequence[T] | None, default: Sequence[T]) -> Sequence[T]:
    if given is not None and len(given) != len(default):
        raise BadInput(f"{flag} needs one value for each of the {len(default)} scores.")
    return given or default


def _players(rules: Rules, standings: Standings) -> list[Player]:
    scores = standings.scores
    check_room_for(len(scores))
    farkles = _one_each("--farkles", standings.farkles, [0] * len(scores))
    if not all(0 <= streak < rules.farkle_streak for streak in farkles):
        raise BadInput(f"A farkle streak runs from 0 to {rules.farkle_streak - 1}.")
    opened = _one_each("--opened", standings.opened, list(map(seems_opened, scores)))
    names = ["You", *(f"Rival {n}" for n in range(1, len(scores)))]
    streaks = farkles if rules.farkle_penalty else [0] * len(scores)
    players = list(map(Player, names, scores, opened, streaks))
    return [_with_usual_bank(rules, player) for player in players]


def _with_usual_bank(rules: Rules, player: Player) -> Player:
    """Scores don't say how they were made, so a latest bank is taken to be of the usual size."""
    if not (rules.undoes_banks and player.opened and player.score > 0):
        return player
    return replace(player, banks=(min(player.score, usual_bank(rules)),))
