"""The shape of a solved game: which scores it tells apart, and what it costs to solve."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import gcd
from typing import Any

from farkle.errors import BadInput
from farkle.game.state import Player
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import hands

MOST_SECONDS = 600  # of one core
MOST_BYTES = 1 << 30
MOST_STAKES = 20_000  # in one turn's table
MOST_ROUNDS = 20  # earlier rounds are scaled from these

Loadouts = Sequence[tuple[Any, ...]]  # by seat
FAIR: Loadouts = ((), ())

_UNOPENED_ROOM = 1000  # above the start: enough to find the fair head start
_SECONDS_A_STAKE = 2e-8


def steps(points: int, step: int) -> int:
    """How many steps it takes to cover these points."""
    return -(-points // step)


@dataclass(frozen=True, slots=True)
class Grid:
    """Two scores are the same here if they need equally many units to reach the target.

    A player's mode is their farkle streak, plus `streaks` if they have not opened.
    """

    rules: Rules  # with every key that makes no difference at its default
    unit: int
    unopened: int = 0  # how many of the lowest scores are solved for a player yet to open
    edge: int = 0  # who wins a tie in units, by odd points: +1 the first seat, -1 the second

    @property
    def step(self) -> int:
        return point_step(self.rules)

    @property
    def size(self) -> int:
        """The number of scores below the target."""
        return steps(self.rules.target - self.rules.score_floor, self.unit)

    @property
    def stride(self) -> int:
        """The units in a step."""
        return self.step // self.unit

    @property
    def sides(self) -> int:
        """Two if it matters who sits first. A player's side is then their seat, and else 0."""
        return 2 if self.edge or self.rules.ending == "finish-round" else 1

    @property
    def streaks(self) -> int:
        return self.rules.farkle_streak

    @property
    def modes(self) -> int:
        return self.streaks * (2 if self.rules.opening else 1)

    @property
    def chased(self) -> bool:
        """Does a last turn ever have a score to beat?"""
        return bool(self.rules.rounds) or self.rules.ending != "instant"

    def minimum(self, mode: int) -> int:
        return self.rules.opening if mode >= self.streaks else self.rules.bank_minimum

    def least(self, mode: int) -> int:
        """The smallest bank, in steps."""
        return max(steps(self.minimum(mode), self.step), 1)

    def answered(self, side: int) -> bool:
        """Does the rival get a turn after this side reaches the target?"""
        return self.chased and not (self.rules.ending == "finish-round" and side)

    def after_farkle(self, mode: int) -> tuple[int, int]:
        """The next mode, and the points that the farkle costs."""
        if (mode + 1) % self.streaks:
            return mode + 1, 0
        return mode + 1 - self.streaks, self.rules.farkle_penalty


def first_kernels_know(rules: Rules, loadouts: Loadouts = FAIR) -> bool:
    """The gate: only the general solver may be given any other game."""
    return not any(loadouts)


def essentials(rules: Rules) -> Rules:
    """The same game, written so that rules which play alike are equal."""
    rules = replace(rules, head_start=0)
    if rules.opening <= rules.bank_minimum:
        rules = replace(rules, opening=0)
    if not rules.farkle_penalty:
        rules = replace(rules, farkle_streak=1, score_floor=0)
    if rules.rounds:
        rounds = min(rules.rounds, MOST_ROUNDS)
        return replace(rules, rounds=rounds, target=0, ending="instant", score_floor=0)
    return rules


def _unit(rules: Rules) -> int:
    unit = gcd(point_step(rules), rules.farkle_penalty)
    if rules.farkle_penalty and rules.ending != "instant":
        # Hitting the floor wipes out a score's odd points, which would have settled a tie.
        return gcd(unit, rules.score_floor, rules.head_start)
    return unit


def grid_for(rules: Rules, players: Sequence[Player]) -> Grid:
    """The grid for a game in which the players stand so, or in which they will."""
    plain = essentials(rules)
    if rules.rounds:
        return Grid(plain, point_step(rules))
    grid = Grid(plain, _unit(rules))
    if plain.opening:  # a player who has not opened is rarely far above their starting score
        room = rules.head_start + _UNOPENED_ROOM
        if any(player.score > room and not player.opened for player in players):
            room = rules.target
        above = max(steps(rules.target - room, grid.unit) - 1, 0)
        grid = replace(grid, unopened=grid.size - above)
    if len(players) == 2 and grid.chased:
        first, second = ((player.score - rules.target) % grid.unit for player in players)
        grid = replace(grid, edge=(first > second) - (first < second))
    return grid


def starting_grid(rules: Rules, players: int = 2, loadouts: Loadouts = FAIR) -> Grid:
    return grid_for(rules, [Player("", rules.head_start if n else 0) for n in range(players)])


def holds_exactly(rules: Rules, players: Sequence[Player], stake: int = 0) -> bool:
    """Is this a solved position? Odd points that no game could have scored may blur a tie."""
    if len(players) != 2 or rules.rounds:
        return False
    if rules.ending == "instant":
        return True
    scores = [player.score for player in players if rules.farkle_penalty]
    return not any(points % _unit(rules) for points in (stake, *scores))


@dataclass(frozen=True, slots=True)
class Estimate:
    positions: int  # at the start of a turn
    stakes: int  # the most in one turn
    seconds: float  # on one core, roughly
    bytes: int


def estimate(grid: Grid) -> Estimate:
    rules = grid.rules
    richest = max(hand.points for hand in hands(rules.scoring).values())
    longest = steps(max(30_000, 3 * richest), grid.step)  # about twice as far as a turn can get
    if rules.rounds:
        positions = 2 * rules.rounds * grid.modes**2 * 2 * longest
        return Estimate(
            positions, longest, positions * longest / 5 * _SECONDS_A_STAKE, 16 * positions
        )
    race, past = min(grid.size // grid.stride, longest), longest if grid.chased else 0
    positions = grid.sides * (grid.streaks * (grid.size + grid.unopened)) ** 2
    passes = 5 if rules.farkle_penalty else 2
    seconds = positions * (race / 2 + past / 5) * passes * _SECONDS_A_STAKE
    cells = grid.sides * grid.modes**2 * grid.size * (grid.size + past * grid.stride // 2)
    return Estimate(positions, race + past, seconds, 32 * cells)


def _duration(seconds: float) -> str:
    for name, length in (("years", 31_557_600), ("days", 86_400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:,.0f} {name}"
    return f"{max(seconds, 2):.0f} seconds"


def check(grid: Grid) -> None:
    """Raises BadInput, with the estimate, if the game is too large to solve."""
    cost, rules = estimate(grid), grid.rules
    if cost.seconds <= MOST_SECONDS and cost.bytes <= MOST_BYTES and cost.stakes <= MOST_STAKES:
        return
    if grid.unit < 25:
        advice = f"Scores here go in steps of {grid.unit}: use rounder numbers"
    elif rules.rounds:
        advice = "Shorten farkle_streak, or pay less for the best hands"
    elif -rules.score_floor > rules.target:
        advice = "Raise score_floor"
    else:
        advice = "Lower the target or farkle_streak" if grid.streaks > 3 else "Lower the target"
    raise BadInput(
        f"These rules are too large to solve: {cost.positions:,} positions with up to "
        f"{cost.stakes:,} stakes each would take about {_duration(cost.seconds)} and "
        f"{steps(cost.bytes, 1 << 20):,} MB. The limits are {MOST_STAKES:,} stakes, "
        f"{_duration(MOST_SECONDS)} and {MOST_BYTES >> 20:,} MB. {advice}."
    )
