"""How a game will go: exactly where a chain can say, and by simulation otherwise."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ai.length.markov import Lengths, TooLong, observed
from ai.length.score_chain import exact_lengths, exact_scores
from ai.players.registry import built_in, make_bot
from ai.points.policy import Policy
from ai.selfplay.match import Match, as_played
from ai.simulator.run import check_bots, in_kernel, simulate
from farkle.rulebook.rules import Ending, Rules

_WHY = {
    "perfect": "its play depends on the other players' scores",
    "rookie": "it plays partly by chance",
    None: "its play may depend on the other players' scores",
}
_TOO_LARGE = "these rules are too long or too fine for the exact chain"
# How many points are scored, over all the games, in a simulation of a few seconds.
_POINTS_BY_KERNEL, _POINTS_BY_PLAN, _POINTS_BY_ENGINE = 10**10, 10**9, 3 * 10**7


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
    ending: Ending = "instant"
    sample: Sample | None = None  # the check, or else the source of the lengths
    why_simulated: str = ""

    @property
    def exact(self) -> bool:
        return not self.why_simulated

    def _turns(self) -> Lengths:
        """Whole games in turns, the last turns included: as if each turn were a round."""
        rounds, seats = self.lengths.chances.shape
        if self.ending == "finish-round":
            turns = np.zeros((rounds, seats))
            turns[:, -1] = self.lengths.by_round
            return Lengths(turns.reshape(-1, 1))
        replies = np.zeros(seats - 1 if self.ending == "last-turn" else 0)
        return Lengths(np.append(replies, self.lengths.chances).reshape(-1, 1))

    @property
    def mean_turns(self) -> float:
        return self._turns().mean

    def turns_by(self, share: float) -> int:
        return self._turns().done_by(share)


def _enough_games(match: Match) -> int:
    points = _POINTS_BY_KERNEL if in_kernel(match) else _POINTS_BY_ENGINE
    if built_in(match.bots[0]) == "perfect":
        points = _POINTS_BY_PLAN
    games = points // (max(match.rules.target, 2000) * len(match.bots))
    return min(max(round(games, 1 - len(str(games))), 100), 1_000_000)


def forecast(
    rules: Rules,
    name: str,
    players: int,
    *,
    check: int | None = None,
    seed: int = 0,
    progress: Callable[[float], None] = lambda share: None,
) -> Forecast:
    match = Match(rules, (name,) * players, seed, fixed_seats=True)
    check_bots([match])
    bot, exact, why = make_bot(as_played(name, players)), None, ""
    if rules.rounds:
        exact = observed({rules.rounds * players: 1}, players)
    elif isinstance(bot, Policy):
        try:
            exact = exact_lengths(rules, bot, players)
        except TooLong:
            why = _TOO_LARGE
    else:
        why = _WHY[built_in(name)]
    ending: Ending = "instant" if rules.rounds else rules.ending
    if exact and not check:
        return Forecast(exact, ending)
    run = simulate([match], check or _enough_games(match), progress=progress)
    sample = Sample(run.tallies[0].turns, players)
    return Forecast(exact or sample.lengths, ending, sample, why)


def solitaire_scores(match: Match) -> dict[int, float] | None:
    """The exact chance of each score, if this is a policy alone over not too many rounds."""
    if len(match.bots) == 1 and match.rules.rounds and built_in(match.bots[0]):
        bot = make_bot(as_played(match.bots[0], 1))
        with suppress(TooLong):
            return exact_scores(match.rules, bot) if isinstance(bot, Policy) else None
    return None
