"""A state built from what a player can see at any table, for asking advice about it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

from farkle.errors import BadInput
from farkle.game.state import MOST_PLAYERS, Player, State
from farkle.rulebook.rules import MOST_POINTS, Rules
from farkle.rulebook.scoring import Dice

T = TypeVar("T")


@dataclass(frozen=True, slots=True, kw_only=True)
class Standings:
    """Each list starts with the player to move, and goes on in playing order."""

    scores: Sequence[int]
    farkles: Sequence[int] | None = None  # by default nobody is on a streak
    opened: Sequence[bool] | None = None  # by default everyone whose score is not 0
    seat: int | None = None  # the mover's place in the round, from 1
    round: int = 1


def position(rules: Rules, standings: Standings, dice: Dice = (), stake: int = 0) -> State:
    """Raises BadInput if no game could stand so."""
    if len(dice) > rules.dice:
        raise BadInput(f"These rules have {rules.dice} dice, and that is {len(dice)}.")
    if not 0 <= stake <= MOST_POINTS:
        raise BadInput(f"The points at stake must be from 0 to {MOST_POINTS:,}.")
    if rules.rounds and standings.round > rules.rounds:
        raise BadInput(f"This game has only {rules.rounds} rounds.")
    players = _players(rules, standings)
    count = len(players)
    ahead = _closer(rules, standings.scores)
    seat = standings.seat - 1 if standings.seat else 0
    if ahead and rules.ending == "finish-round":
        seat = seat if standings.seat else count - ahead
        if ahead + seat < count:
            raise BadInput("That game is over: the target fell in an earlier round.")
    if seat >= count:
        raise BadInput(f"--seat must be from 1 to {count}.")
    return State(
        rules,
        tuple(players[(n - seat) % count] for n in range(count)),
        dice_left=len(dice) or rules.dice,
        seat=seat,
        round=standings.round,
        stake=stake,
        showing=dice,
        closer=(seat + ahead) % count if ahead else None,
    )


def _closer(rules: Rules, scores: Sequence[int]) -> int:
    """How many seats after the mover the target was first reached; 0 if it has not been."""
    there = [n for n, score in enumerate(scores) if score >= rules.target and not rules.rounds]
    if there and (there[0] == 0 or rules.ending == "instant"):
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
    if len(scores) > MOST_PLAYERS:
        raise BadInput(f"A game has room for {MOST_PLAYERS} players.")
    lowest = rules.score_floor if rules.farkle_penalty else 0
    if not all(lowest <= score <= 2 * MOST_POINTS for score in scores):
        raise BadInput(f"Under these rules, scores run from {lowest:,} to {2 * MOST_POINTS:,}.")
    farkles = _one_each("--farkles", standings.farkles, [0] * len(scores))
    if not all(0 <= streak < rules.farkle_streak for streak in farkles):
        raise BadInput(f"A farkle streak runs from 0 to {rules.farkle_streak - 1}.")
    opened = _one_each("--opened", standings.opened, [score != 0 for score in scores])
    names = ["You", *(f"Rival {n}" for n in range(1, len(scores)))]
    streaks = farkles if rules.farkle_penalty else [0] * len(scores)
    return list(map(Player, names, scores, opened, streaks))
