"""The shape of a solved game: which scores it tells apart, and what it costs to solve."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import gcd, prod

from farkle.errors import BadInput
from farkle.game.state import Player, new_game
from farkle.rulebook.banking import least_bank, opening_matters
from farkle.rulebook.dice import Loadout, all_ordinary, unnamed
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import MOST_POINTS, Rules
from farkle.rulebook.scoring import hands, rules_for

MOST_SECONDS = 600  # of one core
MOST_BYTES = 1 << 30
MOST_STAKES = 20_000  # in one turn's table
MOST_ROUNDS = 20  # earlier rounds are scaled from these

Loadouts = Sequence[Loadout]  # by seat
FAIR = ((), ())

_UNOPENED_ROOM = 1000  # above the start: enough to find the fair head start
_SECONDS_A_STAKE = 2e-8


def hold_to(seconds: int, size: int) -> None:
    """Lower the limits for the rest of this process, as a server must."""
    global MOST_SECONDS, MOST_BYTES
    MOST_SECONDS, MOST_BYTES = seconds, size


def ceil_div(points: int, step: int) -> int:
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
    tie_winner: int = 0  # of a tie in units, by odd points: +1 the first seat, -1 the second
    loadouts: tuple[Loadout, Loadout] = FAIR

    @property
    def step(self) -> int:
        return point_step(self.rules)

    @property
    def size(self) -> int:
        """The number of scores below the target."""
        return ceil_div(self.rules.target - self.rules.score_floor, self.unit)

    @property
    def stride(self) -> int:
        """The units in a step."""
        return self.step // self.unit

    @property
    def sides(self) -> int:
        """Two if it matters who sits first. A player's side is then their seat, and else 0."""
        rules, (first, second) = self.rules, self.loadouts
        alike = first == second and rules.ending != "finish-round" and rules.tie == "share"
        return 1 if alike and not self.tie_winner else 2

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

    @property
    def every_stake(self) -> bool:
        """Must stakes be followed all the way to the target, however unlikely they are?"""
        return self.rules.piggyback or self.rules.exact_finish

    def minimum(self, mode: int) -> int:
        return least_bank(self.rules, opened=mode < self.streaks)

    def least(self, mode: int) -> int:
        """The smallest bank, in steps."""
        return max(ceil_div(self.minimum(mode), self.step), 1)

    def answered(self, side: int) -> bool:
        """Does the rival get a turn after this side reaches the target?"""
        return self.chased and not (self.rules.ending == "finish-round" and side)

    def after_farkle(self, mode: int) -> tuple[int, int]:
        """The next mode, and the points that the farkle costs."""
        if (mode + 1) % self.streaks:
            return mode + 1, 0
        whole_score = self.rules.farkle_penalty == "all"  # which has a floor of 0
        return mode + 1 - self.streaks, MOST_POINTS if whole_score else self.rules.flat_penalty

    def mode_of(self, player: Player) -> int:
        unopened = self.rules.opening and not player.opened
        return player.farkles + (self.streaks if unopened else 0)


@lru_cache(maxsize=64)
def essentials(rules: Rules) -> Rules:
    """The same game, written so that rules which play alike are equal."""
    rules = replace(rules, head_start=0, catalogue="latest")
    if not opening_matters(rules) and not rules.piggyback:  # which waits for an opening
        rules = replace(rules, opening=0)
    if rules.farkle_penalty == "all":
        rules = replace(rules, score_floor=0)
    if not rules.farkle_penalty:
        rules = replace(rules, farkle_streak=1, score_floor=0)
    if rules.rounds:
        rounds = min(rules.rounds, MOST_ROUNDS)
        return replace(rules, rounds=rounds, target=0, ending="instant", score_floor=0)
    if rules.exact_finish or rules.ending == "instant":
        return replace(rules, ending="instant", tie="share")
    return rules


def _unit(rules: Rules) -> int:
    unit = gcd(point_step(rules), rules.flat_penalty)
    if rules.farkle_penalty and essentials(rules).ending != "instant":
        # Hitting the floor wipes out a score's odd points, which would have settled a tie.
        return gcd(unit, essentials(rules).score_floor, rules.head_start)
    return unit


def grid_for(rules: Rules, players: Sequence[Player], seats: tuple[int, int] = (0, -1)) -> Grid:
    """The grid for a game in which the players stand so, or will, with the dice of two seats."""
    plain = essentials(rules)
    first_dice, second_dice = (unnamed(players[seat].loadout) for seat in seats)
    if rules.rounds:
        return Grid(plain, point_step(rules), loadouts=(first_dice, second_dice))
    grid = Grid(plain, _unit(rules), loadouts=(first_dice, second_dice))
    if plain.opening:  # a player who has not opened is rarely far above their starting score
        room = rules.head_start + _UNOPENED_ROOM
        if any(player.score > room and not player.opened for player in players):
            room = rules.target
        above = max(ceil_div(rules.target - room, grid.unit) - 1, 0)
        grid = replace(grid, unopened=grid.size - above)
    if len(players) == 2 and grid.chased:
        first, second = ((player.score - rules.target) % grid.unit for player in players)
        grid = replace(grid, tie_winner=(first > second) - (first < second))
    return grid


def starting_grid(rules: Rules, players: int = 2, loadouts: Loadouts = FAIR) -> Grid:
    start = new_game(rules, [str(seat) for seat in range(players)], loadouts=loadouts[:players])
    return grid_for(rules, start.players)


def holds_exactly(rules: Rules, players: Sequence[Player], stake: int = 0) -> bool:
    """Is this a solved position? Odd points that no game could have scored may blur a tie."""
    if len(players) != 2 or rules.rounds:
        return False
    step = point_step(rules)
    if rules.piggyback and stake % step:
        return False
    if rules.exact_finish:
        return not any(points % step for points in (stake, *(player.score for player in players)))
    if rules.ending == "instant":
        return True
    scores = [player.score for player in players if rules.farkle_penalty]
    return not any(points % _unit(rules) for points in (stake, *scores))


@dataclass(frozen=True, slots=True)
class SolveCost:
    positions: int  # at the start of a turn
    stakes: int  # the most in one turn
    seconds: float  # on one core, roughly
    bytes: int


def effort(grid: Grid) -> float:
    """Roughly how many times more keeps a stake has to weigh than with fair dice and no sets."""

    def of_dice(loadout: Loadout) -> float:
        nodes = prod(count + 1 for count in Counter(die.weights for die in loadout).values())
        jokers = sum(bool(die.weights[-1]) for die in loadout)
        return float(max(nodes / 7, 1) ** 1.9 * 1.45**jokers)

    of_sets = 2 if grid.rules.add_to_triple else 1
    return of_sets * sum(map(of_dice, grid.loadouts)) / 2


def _offer_bytes(rules: Rules) -> int:
    """For one bank: what it is worth to take, for each number of dice and each set."""
    sets = 6 * (rules.dice - 3) * (rules.dice - 2) // 2 if rules.dice > 3 else 0
    return 4 * (rules.dice + (sets if rules.add_to_triple else 0)) if rules.piggyback else 0


def estimate(grid: Grid) -> SolveCost:
    rules, seconds_a_stake = grid.rules, _SECONDS_A_STAKE * effort(grid)
    every = (hands(rules_for(rules, loadout).scoring).values() for loadout in grid.loadouts)
    richest = max((hand.points for own in every for hand in own), default=0)
    longest = ceil_div(max(30_000, 3 * richest), grid.step)  # about twice as far as a turn can get
    if grid.chased and not all_ordinary(grid.loadouts):  # strong dice get much further
        from ai.turn.high_stakes import longest_turn

        far = max(longest_turn(rules, dice, 1e-8) for dice in grid.loadouts)
        longest = max(longest, ceil_div(int(min(far, MOST_POINTS)), grid.step))
    if rules.rounds:
        positions = 2 * rules.rounds * grid.modes**2 * 2 * longest
        offers = 2 * rules.rounds * grid.streaks * longest**2 * _offer_bytes(rules)
        seconds = positions * longest / 5 * seconds_a_stake
        return SolveCost(positions, longest, seconds, 16 * positions + offers)
    race, past = grid.size // grid.stride, longest if grid.chased else 0
    if not grid.every_stake:
        race = min(race, longest)
    positions = grid.sides * (grid.streaks * (grid.size + grid.unopened)) ** 2
    passes = 5 if rules.farkle_penalty else 2
    seconds = positions * (race / 2 + past / 5) * passes * seconds_a_stake
    cells = grid.sides * grid.modes**2 * grid.size * (grid.size + past * grid.stride // 2)
    offers = grid.sides * grid.streaks * grid.size**2 * race // 2 * _offer_bytes(rules)
    return SolveCost(positions, race + past, seconds, 32 * cells + offers)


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
    elif rules.rounds and (rules.piggyback or effort(grid) > 1):
        advice = "Play fewer rounds"
    elif rules.rounds:
        advice = "Shorten farkle_streak, or pay less for the best hands"
    elif -rules.score_floor > rules.target:
        advice = "Raise score_floor"
    else:
        advice = "Lower the target or farkle_streak" if grid.streaks > 3 else "Lower the target"
    raise BadInput(
        f"These rules are too large to solve: {cost.positions:,} positions with up to "
        f"{cost.stakes:,} stakes each would take about {_duration(cost.seconds)} and "
        f"{ceil_div(cost.bytes, 1 << 20):,} MB. The limits are {MOST_STAKES:,} stakes, "
        f"{_duration(MOST_SECONDS)} and {MOST_BYTES >> 20:,} MB. {advice}."
    )
