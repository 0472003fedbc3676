"""The shape of a solved game: which scores it tells apart, and what it costs to solve."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import gcd, prod
from typing import Any

from ai.compute.rounding import bank_steps, ceil_div
from farkle.errors import BadInput
from farkle.game.state import Player, nameless_game
from farkle.rulebook.arithmetic import next_streak, penalty_due, replies
from farkle.rulebook.badges import head_start, starting_score
from farkle.rulebook.banking import least_bank, opening_has_effect, pits_in_play
from farkle.rulebook.dice import Loadout, all_ordinary, kinds, unnamed
from farkle.rulebook.odds import point_step, richest_hand
from farkle.rulebook.rules import MOST_POINTS, Rules
from farkle.rulebook.scores import score_offsets, score_step, without_history
from farkle.rulebook.scoring import possible_sets, rules_for
from farkle.text import duration

MOST_STAKES = 20_000  # in one turn's table
MOST_SEATS = 4
MOST_ROUNDS = 20  # earlier rounds are scaled from these
NEVER = 1e-8  # a stake that is reached less often than this is taken to be out of reach

Loadouts = Sequence[Loadout]  # by seat
FAIR = ((), ())

_UNOPENED_ROOM = 1000  # above the start: enough to find the fair head start
_SECONDS_A_STAKE = 2e-8


@dataclass(slots=True)
class Limits:
    seconds: int  # of one core
    bytes: int


LIMITS = Limits(600, 1 << 30)


def hold_to(seconds: int, size: int) -> None:
    """Lower the limits for the rest of this process, as a server must."""
    LIMITS.seconds, LIMITS.bytes = seconds, size


def by_the_score(rules: Rules) -> bool:
    """Does a score matter in itself, and not only by how far it is from the target?"""
    return bool(rules.pits) or rules.bumps


@dataclass(frozen=True, slots=True)
class Grid:
    """Two scores are the same here if they need equally many units to reach the target.

    A player's mode is their farkle streak, plus `streaks` if they have not opened.
    """

    rules: Rules  # with every key that makes no difference at its default
    unit: int
    unopened: int = 0  # how many of the lowest scores are solved for a player yet to open
    tie_winner: int = 0  # of a tie in units, by odd points: +1 the first seat, -1 the second
    loadouts: tuple[Loadout, ...] = FAIR  # one for each seat

    @property
    def seats(self) -> int:
        return len(self.loadouts)

    @property
    def shares(self) -> int:
        """How many chances a position holds. Of two players, one has what the other has not."""
        return 1 if self.seats == 2 else self.seats

    @property
    def step(self) -> int:
        return point_step(self.rules)

    @property
    def size(self) -> int:
        """The number of scores below the target. It keeps the floor if a penalty is left out."""
        return ceil_div(self.rules.target - self.rules.score_floor, self.unit)

    @property
    def stride(self) -> int:
        """The units in a step."""
        return self.step // self.unit

    @property
    def sides(self) -> int:
        """The seats, if it matters who sits first. A player's side is then their seat, else 0."""
        alike = self.rules.ending != "finish-round" and self.rules.tie == "share"
        return 1 if alike and len(set(self.loadouts)) == 1 and not self.tie_winner else self.seats

    @property
    def streaks(self) -> int:
        return self.rules.farkle_streak

    @property
    def modes(self) -> int:
        return self.streaks * (2 if self.rules.opening else 1)

    @property
    def rows(self) -> int:
        """In a game to a target: one for each way that the mover's rivals can stand."""
        return int(self.sides * self.standings ** (self.seats - 1))

    @property
    def standings(self) -> int:
        """How many pairs of a mode and a score a player may have."""
        return self.streaks * (self.size + self.unopened)

    @property
    def falls(self) -> bool:
        """Can a score go down?"""
        return bool(self.rules.farkle_penalty) or self.rules.bumps

    @property
    def has_last_round(self) -> bool:
        """Can more than one player have a last turn to come?"""
        return self.chased and self.seats > 2

    @property
    def chased(self) -> bool:
        """Does a last turn ever have a score to beat?"""
        return self.rules.has_last_turns

    @property
    def every_stake(self) -> bool:
        """Must stakes be followed all the way to the target, however unlikely they are?"""
        return self.rules.piggyback or self.rules.exact_finish

    def minimum(self, mode: int) -> int:
        """The smallest bank outside any pit, in points."""
        return least_bank(self.rules, opened=self.opened(mode))

    def least(self, mode: int) -> int:
        """The same in steps."""
        return bank_steps(self.minimum(mode), self.step)

    def to_come(self, side: int) -> int:
        """How many rivals get a turn after this side reaches the target."""
        return int(replies(self.rules, side, self.seats, -1, False))

    def mode(self, farkles: Any, opened: Any) -> Any:
        """This and the next three also take arrays."""
        return farkles + (opened == 0) * (self.modes - self.streaks)

    def opened(self, mode: Any) -> Any:
        """Has such a player opened, or no need to? Then they may piggyback."""
        return mode < self.streaks

    def farkles(self, mode: Any) -> Any:
        return mode % self.streaks

    def after_farkle(self, mode: Any) -> tuple[Any, Any]:
        """The next mode, and whether the farkle brings the penalty."""
        farkles = self.farkles(mode)
        return mode - farkles + next_streak(self.rules, farkles), penalty_due(self.rules, farkles)


@lru_cache(maxsize=64)
def essentials(rules: Rules) -> Rules:
    """The same game, written so that rules which play alike are equal.

    That drops more than the settings that `check_effect` refuses a user.
    """
    rules = replace(without_history(rules), head_start=0, catalogue="latest")
    rules = replace(rules, pits=pits_in_play(rules), score_floor=rules.lowest_score)
    if not opening_has_effect(rules):
        rules = replace(rules, opening=0)
    if not rules.farkle_penalty:
        rules = replace(rules, farkle_streak=1)
    if rules.rounds:
        rounds = min(rules.rounds, MOST_ROUNDS)
        return replace(rules, rounds=rounds, target=0, ending="instant")
    if not rules.has_last_turns:
        return replace(rules, ending="instant", tie="share")
    return replace(rules, tie="share") if rules.bumps else rules  # which leaves nobody level


def _highest_start(rules: Rules, players: Sequence[Player]) -> int:
    return max(starting_score(rules, player.loadout, first=False) for player in players)


def _counts_odd_points(plain: Rules, seats: int) -> bool:
    """Must every score be a whole number of units?

    Otherwise only its distance from the target counts, and a player's odd points never change.
    """
    # Hitting the floor wipes out a score's odd points, which would have settled a tie.
    ties = plain.has_last_turns and (bool(plain.farkle_penalty) or seats > 2)
    return ties or by_the_score(plain)


def _unit(rules: Rules, players: Sequence[Player], seats: int) -> int:
    plain = essentials(rules)
    unit = score_step(plain)
    if not _counts_odd_points(plain, seats):
        return unit
    starts = (head_start(rules, player.loadout) for player in players)
    return gcd(unit, *score_offsets(plain).values(), rules.head_start, *starts)


def grid_for(rules: Rules, players: Sequence[Player], seats: Sequence[int] = (0, -1)) -> Grid:
    """The grid for a game in which the players stand so, or will, between some of the seats."""
    plain, loadouts = essentials(rules), tuple(unnamed(players[seat].loadout) for seat in seats)
    if rules.rounds:
        return Grid(plain, point_step(rules), loadouts=loadouts)
    grid = Grid(plain, _unit(rules, players, len(seats)), loadouts=loadouts)
    if plain.opening:  # a player who has not opened is rarely far above their starting score
        room = _highest_start(rules, players) + _UNOPENED_ROOM * (len(seats) == 2)
        if any(player.score > room and not player.opened for player in players):
            room = rules.target
        above = max(ceil_div(rules.target - room, grid.unit) - 1, 0)
        grid = replace(grid, unopened=grid.size - above)
    if len(players) == 2 and grid.chased and not by_the_score(plain):
        first, second = ((player.score - rules.target) % grid.unit for player in players)
        grid = replace(grid, tie_winner=(first > second) - (first < second))
    return grid


def starting_grid(rules: Rules, players: int = 2, loadouts: Loadouts = FAIR) -> Grid:
    return grid_for(rules, nameless_game(rules, players, loadouts[:players]).players)


def has_kingmakers(rules: Rules, players: int) -> bool:
    """Can a move that hardly matters to the mover matter so much to the rivals that the solution is
    only an estimate? A bump can; and so can a bank that is forced on one who has lost."""
    forced = rules.throws and rules.piggyback and rules.has_last_turns
    return players > 2 and bool(rules.bumps or forced)


def holds_points(rules: Rules, players: Sequence[Player], stake: int) -> bool:
    """Has a game to a target's grid a place for these very points? Odd points that no game could
    have scored may blur a tie."""
    plain, step, scores = essentials(rules), point_step(rules), [each.score for each in players]
    if (rules.piggyback or rules.bumps) and stake % step:
        return False
    if rules.exact_finish:
        return not any(points % step for points in (stake, *scores))
    if _counts_odd_points(plain, len(players)):
        return not any(points % _unit(rules, players, len(players)) for points in (stake, *scores))
    return not (rules.has_last_turns and stake % step)


@dataclass(frozen=True, slots=True)
class SolveCost:
    positions: int  # at the start of a turn
    stakes: int  # the most in one turn
    seconds: float  # on one core, roughly
    bytes: int


def effort(grid: Grid) -> float:
    """Roughly how many times more keeps a stake has to weigh than with fair dice and no sets."""

    def of_dice(loadout: Loadout) -> float:
        nodes = prod(count + 1 for count in Counter(kinds(loadout)).values())
        jokers = sum(die.has_joker for die in loadout)
        return float(max(nodes / 7, 1) ** 1.9 * 1.45**jokers)

    of_sets = 2 if grid.rules.add_to_triple else 1
    layers = max(grid.rules.throws, 1)
    return layers * of_sets * sum(map(of_dice, grid.loadouts)) / grid.seats


def _offer_bytes(rules: Rules) -> int:
    """For one bank: what it is worth to take, for each number of dice and each set."""
    offers = range(1, rules.dice + 1) if rules.piggyback else ()
    return 4 * sum(len(possible_sets(rules, left)) for left in offers)


def _passes(grid: Grid) -> int:
    """Roughly the work of a position, in turns of a game for two."""
    if grid.seats == 2:
        return 40 if grid.rules.bumps else 5 if grid.rules.farkle_penalty else 2
    return 3 * grid.seats * (40 if grid.falls else 1) * (3 if grid.rules.piggyback else 1)


def offer_rows(grid: Grid) -> int:
    """Of the table of piggybacks: see `Slots`."""
    return (2 * grid.rules.rounds + 1) * grid.streaks if grid.rules.rounds else grid.rows


def estimate(grid: Grid) -> SolveCost:
    """How far a turn can get is only guessed. `within_reach` finds it, but needs numpy even for
    fair dice, and takes at least ten times as long."""
    rules, seconds_a_stake = grid.rules, _SECONDS_A_STAKE * effort(grid)
    richest = max(richest_hand(rules_for(rules, loadout)) for loadout in grid.loadouts)
    longest = ceil_div(max(30_000, 3 * richest), grid.step)  # about twice as far as a turn can get
    if grid.chased and not all_ordinary(grid.loadouts):  # strong dice get much further
        from ai.turn.high_stakes import longest_turn

        far = max(longest_turn(rules, dice, NEVER) for dice in grid.loadouts)
        longest = max(longest, ceil_div(int(min(far, MOST_POINTS)), grid.step))
    if rules.rounds:
        positions = 2 * rules.rounds * grid.modes**2 * 2 * longest
        offers = offer_rows(grid) * longest**2 * _offer_bytes(rules)
        seconds = positions * longest / 5 * seconds_a_stake
        return SolveCost(positions, longest, seconds, 16 * positions + offers)
    race, past = grid.size // grid.stride, longest if grid.chased else 0
    if not grid.every_stake:
        race = min(race, longest)
    rows = grid.rows
    positions = rows * grid.standings
    seconds = positions * (race / 2 + past / 5) * _passes(grid) * seconds_a_stake
    cells = rows * (grid.standings + past * grid.stride // 2)
    slots = race + past if grid.has_last_round else race // 2
    offers = offer_rows(grid) * grid.size * slots * _offer_bytes(rules) * grid.shares
    if grid.has_last_round:  # the turns of the last player but one
        turns = grid.sides * (grid.modes // grid.streaks) ** 2 * past * grid.stride * 2 * grid.size
        seconds += turns * past * grid.seats * seconds_a_stake
        offers += turns * grid.shares * (4 + 2 * grid.size * _offer_bytes(rules))
    size = 32 * cells + offers
    if grid.seats > 2:  # the table in floats, its copies as it is saved, and the order of turns
        size = 4 * grid.seats * (cells * (3 if grid.falls else 1) + 4 * positions) + 2 * offers
    return SolveCost(positions, race + past, seconds, size)


def _most_seats(grid: Grid) -> int:
    return 2 if grid.rules.rounds else 3 if grid.chased else MOST_SEATS


def fits(grid: Grid) -> bool:
    """Can this game be solved within the limits?"""
    if grid.seats > _most_seats(grid):
        return False
    cost = estimate(grid)
    return (
        cost.seconds <= LIMITS.seconds and cost.bytes <= LIMITS.bytes and cost.stakes <= MOST_STAKES
    )


def check(grid: Grid) -> None:
    """Raises BadInput, with the estimate, if the game is too large to solve."""
    if fits(grid):
        return
    if grid.seats > (most := _most_seats(grid)):
        raise BadInput(f"These rules can be solved for at most {most} players, not {grid.seats}.")
    cost, rules = estimate(grid), grid.rules
    if grid.unit < 25:
        advice = f"Scores here go in steps of {grid.unit}: use rounder numbers"
    elif rules.rounds and (rules.piggyback or effort(grid) > 1):
        advice = "Play fewer rounds"
    elif rules.rounds:
        advice = "Shorten farkle_streak, or give fewer points for the best hands"
    elif -rules.score_floor > rules.target:
        advice = "Raise score_floor"
    else:
        advice = "Lower the target or farkle_streak" if grid.streaks > 3 else "Lower the target"
    raise BadInput(
        f"These rules are too large to solve: {cost.positions:,} positions with up to "
        f"{cost.stakes:,} turn totals each would take about {duration(max(cost.seconds, 2))} and "
        f"{ceil_div(cost.bytes, 1 << 20):,} MB. The limits are {MOST_STAKES:,} turn totals, "
        f"{duration(LIMITS.seconds)} and {LIMITS.bytes >> 20:,} MB. {advice}."
    )
