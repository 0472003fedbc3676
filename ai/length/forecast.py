"""How a game will go: exactly where a chain can say, and by simulation otherwise."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import cast

import numpy as np

from ai import Stages, unwatched
from ai.length.markov import Lengths, TooLong, observed
from ai.length.score_chain import exact_lengths, exact_scores
from ai.players.policy import Policy
from ai.selfplay import by_engine
from ai.selfplay.match import Match
from ai.simulator.run import rough_turns, simulate, usual_games
from farkle.errors import FarkleError
from farkle.game.state import Bot
from farkle.game.table import USUAL_BOT
from farkle.rulebook.arithmetic import replies
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.rules import Rules
from farkle.text import listed

_TOO_LARGE = "these rules allow too many different scores to work out"
_FEWEST_GAMES = 100
_QUICK_TURNS = 6000


@dataclass(frozen=True, slots=True)
class Sample:
    turns: dict[int, int]  # how many games were decided in each turn
    players: int

    @property
    def games(self) -> int:
        return sum(self.turns.values())

    @property
    def lengths(self) -> Lengths:
        return observed(self.turns, self.players)


@dataclass(frozen=True, slots=True)
class Forecast:
    lengths: Lengths
    replies: tuple[int, ...] = ()  # by the seat that finishes first, the last turns that follow
    sample: Sample | None = None  # simulated games: a check on exact lengths, or their source
    why_simulated: str = ""
    whole_games: Lengths | None = None  # in turns, where the engine counted them

    @property
    def exact(self) -> bool:
        return not self.why_simulated

    def _turns(self) -> Lengths:
        """The lengths of whole games in turns, last turns included. Each is stored as a round."""
        if self.whole_games:
            return self.whole_games
        chances = self.lengths.chances
        ends = np.arange(chances.size).reshape(chances.shape) + (self.replies or 0)
        return Lengths(np.bincount(ends.ravel(), chances.ravel()).astype(float).reshape(-1, 1))

    @property
    def mean_turns(self) -> float:
        return self._turns().mean

    def turns_by(self, share: float) -> int:
        return self._turns().done_by(share)


def _replies(rules: Rules, players: int) -> tuple[int, ...]:
    """Empty for fixed rounds, whose lengths count every turn."""
    seats = () if rules.rounds else range(players)
    return tuple(replies(rules, seat, players, -1, False) for seat in seats)


def _why_no_chain(match: Match) -> str:
    """Empty if the chain knows the game, and until a last turn its bot plays without chance or a
    look at its rivals."""
    if unknown := match.unknown_to_chain:
        return f"the exact method does not cover {listed(unknown)}"
    if match.by_chance:
        return "this bot plays partly by chance"
    if isinstance(bot := match.bot(0), Policy) and not bot.reads(match.rules, ()):
        return ""
    depends = "depends" if match.needs_solution else "may depend"
    return f"this bot's play {depends} on the other players' scores"


def _exactly(match: Match) -> tuple[Lengths | None, str]:
    """The exact lengths; or None, and why they must be simulated."""
    rules, players, bot = match.rules, len(match.bots), match.bot(0)
    if rules.rounds and "tie" not in match.unknown_to_chain and not rules.scoring.winning_hands:
        return observed({rules.rounds * players: 1}, players), ""
    if why := _why_no_chain(match):
        return None, why
    try:
        return exact_lengths(rules, cast(Policy, bot), players), ""
    except TooLong:
        return None, _TOO_LARGE


def all_alike(
    rules: Rules,
    players: int,
    seed: int = 0,
    name: str | None = None,
    loadouts: Sequence[Loadout] = (),
    badges: tuple[Badge | None, ...] = (),
    function: Bot | None = None,
) -> Match:
    """The same bot in every seat, and the seats fixed. A name only labels a `function`."""
    names = (USUAL_BOT if name is None else name.strip(),) * players
    functions = {} if function is None else dict.fromkeys(range(players), function)
    return Match(rules, names, seed, True, tuple(loadouts), functions, badges)


def forecast(
    match: Match, check: int | None = None, stages: Stages = unwatched, keep_partial: bool = True
) -> Forecast:
    """For a match from `all_alike`."""
    rules, players = match.rules, len(match.bots)
    exact, why = _exactly(match)
    later = _replies(rules, players)
    if exact and not check:
        return Forecast(exact, later)
    # Fewer than it takes to tell bots apart, since more players make a game's length vary less.
    games = check or max(usual_games([match]) // players, _FEWEST_GAMES)
    tally = simulate([match], games, stages=stages, keep_partial=keep_partial).tallies[0]
    sample = Sample(tally.turns, players)
    whole = observed(tally.all_turns, 1) if why and tally.all_turns else None
    return Forecast(exact or sample.lengths, later, sample, why, whole)


def typical_rounds(rules: Rules, players: int = 2) -> float | None:
    """The mean length of a game, within a second or two and with no compiler. None if too long.

    It is exact where the chain can say, and otherwise from a few thousand turns. That is too slow
    for each key press, so the editor draws whole turns where it can: see by_totals.py.
    """
    match = all_alike(rules, players)
    if rough_turns(match) > _QUICK_TURNS:
        return None
    if exact := _exactly(match)[0]:
        return Forecast(exact, _replies(rules, players)).mean_turns / players
    turns = games = 0
    try:
        while turns < _QUICK_TURNS:
            whole = by_engine.play_games(match, range(games, games + 2)).all_turns
            turns, games = turns + int(whole.sum()), games + 2
    except FarkleError:  # the games can't end
        return None
    return turns / games / players


def solitaire_scores(match: Match) -> dict[int, float] | None:
    """The exact chance of each score, if this is a policy alone over not too many rounds."""
    alone = len(match.bots) == 1 and match.rules.rounds
    if alone and match.kinds[0] and not _why_no_chain(match):
        with suppress(TooLong):
            return exact_scores(match.rules, cast(Policy, match.bot(0)))
    return None
