"""What is to be simulated, and what came of it."""

import secrets
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from ai.compute.arrays import Ints
from ai.players.perfect import plays_as_solved
from ai.players.registry import BUILT_IN, built_in, make_bot, needs_solution, plays_as
from farkle.errors import FarkleError
from farkle.game.state import Bot, State, nameless_game
from farkle.rooms.rivals import own_dice
from farkle.rulebook.dice import Badge, Loadout, badge_of
from farkle.rulebook.in_force import house_rules_in
from farkle.rulebook.playable import playable_together
from farkle.rulebook.rules import Rules, first_equal
from farkle.text import listed

# A game is given up after so many turns, or so many without a new highest score. A table refuses
# far sooner, by players/endless.py, but a game that is too long for people can still be measured.
MOST_TURNS = 250_000
MOST_IDLE_TURNS = 20_000


def idle_turns(turns: int, score: int, highest: int) -> int:
    """Without a new highest score, once the last of so many has ended on this score."""
    return turns * (score <= highest)


def gives_up(idle: int, turns: int) -> bool:
    return idle > MOST_IDLE_TURNS or turns > MOST_TURNS


def as_played(name: str, seats: int) -> str:
    return "solved" if built_in(name) == "perfect" and plays_as_solved(seats) else name


def seed_or_any(seed: int | None) -> int:
    """A run always has a seed, which its report gives, so that it can be repeated."""
    return secrets.randbelow(10**9) if seed is None else seed


def bot_seed(luck: Any, place: Any) -> Any:
    """For a bot that plays partly by chance, in one game or in an array of them."""
    return luck + 2 + place


@dataclass(frozen=True, slots=True)
class Match:
    """Numbered games between some bots. Unless seats are fixed, each game has the next first."""

    rules: Rules
    bots: tuple[str, ...]
    seed: int
    fixed_seats: bool = False
    loadouts: tuple[Loadout, ...] = ()  # by bot: its dice go with it from seat to seat
    # The bots that were given as functions, by their place in `bots`, which then only labels them.
    functions: Mapping[int, Bot] = field(default_factory=dict, hash=False)
    badges: tuple[Badge | None, ...] = ()  # by bot, to go with whichever dice it has
    # A user's bot may be edited between runs, so its answers are kept only for this one.
    run: int = field(default_factory=lambda: secrets.randbits(64), compare=False, repr=False)

    def __post_init__(self) -> None:
        """A rival who was given no dice brings its own."""
        bots = enumerate(self.bots)
        own = [() if n in self.functions else own_dice(bot, self.rules) for n, bot in bots]
        worn = playable_together(self.rules, self.loadouts, self.badges, own)
        object.__setattr__(self, "loadouts", tuple(worn))

    @property
    def kinds(self) -> list[str | None]:
        """Which built-in bot each is, or None for a user's own."""
        names = (as_played(name, len(self.bots)) for name in self.bots)
        return [None if n in self.functions else built_in(name) for n, name in enumerate(names)]

    @property
    def needs_solution(self) -> bool:
        return any(map(needs_solution, filter(None, self.kinds)))

    @property
    def by_chance(self) -> list[int]:
        """The places of the built-in bots whose moves depend on their seeds."""
        return [n for n, kind in enumerate(self.kinds) if kind and BUILT_IN[kind].random]

    @property
    def alike(self) -> list[int]:
        """For each bot, the place of the first that is the same bot with the same dice."""
        bots = enumerate(zip(map(plays_as, self.bots), self.start().players, strict=True))
        same = [(bot, id(self.functions.get(n)), each.loadout) for n, (bot, each) in bots]
        return [same.index(each) for each in same]

    @property
    def unknown_to_chain(self) -> list[str]:
        """What the exact chain of scores would ignore."""
        unknown = house_rules_in(self.rules)
        brought = {"loadouts": any(self.loadouts), "badges": any(map(badge_of, self.loadouts))}
        return [*unknown, *(word for word, given in brought.items() if given)]

    def start(self, first: int = 0) -> State:
        """A new game, with that bot in the first seat."""
        dice = [self.loadouts[n] for n in self._order(first)]
        return nameless_game(first_equal(self.rules), len(dice), dice)

    def _order(self, first: int) -> list[int]:
        """The bot in each seat."""
        return [(first + seat) % len(self.bots) for seat in range(len(self.bots))]

    def bot(self, place: int, luck: int = 0) -> Bot:
        """Raises BadInput. `luck` is the first word of a game's stream."""
        if place in self.functions:
            return self.functions[place]
        return make_bot(as_played(self.bots[place], len(self.bots)), seed=bot_seed(luck, place))

    def seating(self, games: range) -> Ints:
        """Which bot has each seat, in each game."""
        count = len(self.bots)
        orders = [self._order(0 if self.fixed_seats else game) for game in games[:count]]
        return np.tile(np.array(orders, np.int64), (len(games) // count + 1, 1))[: len(games)]

    def endless(self) -> FarkleError:
        return FarkleError(
            f"These games would almost never end: with {listed(list(dict.fromkeys(self.bots)))}, "
            f"one went {MOST_IDLE_TURNS:,} turns without a new highest score, or {MOST_TURNS:,} "
            "in all. Try a lower target or penalty, another bot, or fixed rounds."
        )


@dataclass(frozen=True, slots=True)
class Results:
    """A row for each game."""

    scores: Ints  # by seat
    turns: Ints  # the turn, from 1, in which the target was reached; or the last of fixed rounds
    winners: Ints  # bit n is set if seat n won or tied
    all_turns: Ints  # the last turns and any play-off included

    def __iter__(self) -> Iterator[Ints]:
        return iter((self.scores, self.turns))


def counted(values: Ints) -> Counter[int]:
    if len(values) > 1000 and values.max() - (least := values.min()) < 4 * len(values):
        times = np.bincount(values - least)  # quicker than sorting
        seen = np.flatnonzero(times > 0)
        distinct, times = seen + least, times[seen]
    else:
        distinct, times = np.unique(values, return_counts=True)
    return Counter(dict(zip(distinct.tolist(), times.tolist(), strict=True)))


@dataclass(frozen=True, slots=True)
class MatchCounts:
    """Whole-number counts, so that adding tallies in any order gives the very same sum."""

    scores: tuple[Counter[int], ...]  # for each bot, the games that ended on each score
    winners: Counter[int] = field(default_factory=Counter)  # bit n is set if bot n won or tied
    turns: Counter[int] = field(default_factory=Counter)  # as in Results
    all_turns: Counter[int] = field(default_factory=Counter, compare=False)

    @classmethod
    def empty(cls, match: Match) -> Self:
        return cls(tuple(Counter() for _ in match.bots))

    @classmethod
    def of(cls, results: Results, seating: Ints) -> Self:
        """`seating` repeats after as many games as there are bots, so only those are needed."""
        count, winners = seating.shape[1], Counter[int]()
        by_bot: list[list[Ints]] = [[] for _ in range(count)]
        for first, bots in enumerate(seating[:count].tolist()):
            for seat, bot in enumerate(bots):
                by_bot[bot].append(results.scores[first::count, seat])
            for won, games in counted(results.winners[first::count]).items():
                winners[sum((won >> seat & 1) << bot for seat, bot in enumerate(bots))] += games
        scores = tuple(counted(np.concatenate(parts)) for parts in by_bot)
        return cls(scores, winners, counted(results.turns), counted(results.all_turns))

    @property
    def games(self) -> int:
        return self.turns.total()

    def __add__(self, other: "MatchCounts") -> "MatchCounts":
        scores = tuple(a + b for a, b in zip(self.scores, other.scores, strict=True))
        winners, turns = self.winners + other.winners, self.turns + other.turns
        return MatchCounts(scores, winners, turns, self.all_turns + other.all_turns)
