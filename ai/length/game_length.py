"""What `farkle length --json` prints, and `length` returns."""

from collections.abc import Iterable
from dataclasses import field
from numbers import Real
from typing import Any

from ai import BOARD_TURN_SECONDS, DICE_TURN_SECONDS, PLAYING, Stages
from ai.length.board import board_lengths, play_board
from ai.length.board_file import load_board
from ai.length.forecast import Forecast, Sample, forecast
from ai.length.markov import Lengths
from ai.selfplay.match import Match
from ai.simulator import significance
from ai.simulator.summary import interval
from farkle.errors import BadInput
from farkle.results import Result
from farkle.text import must_be

LONGEST_TURN = 86_400  # seconds


class Rounds(Result):
    """Of the round in which someone first finishes."""

    mean: float
    median: int
    p95: int
    p99: int
    distribution: list[float]  # from round 1

    def rows(self) -> list[dict[str, Any]]:
        return [{"round": n, "chance": chance} for n, chance in enumerate(self.distribution, 1)]


class PlayedRounds(Rounds):
    games: int
    seed: int
    interval: list[float] | None  # of the mean
    likely_mean: significance.Estimate = field(repr=False)


class GameLength(Rounds):
    minutes: float
    minutes_p95: float
    turn_seconds: float
    exact: bool
    check: PlayedRounds | None
    forecast: Forecast = field(repr=False)


def farkle_length(
    match: Match,
    check: int | None,
    turn_seconds: float | None,
    stages: Stages,
    keep_partial: bool = True,
) -> GameLength:
    found = forecast(match, check, stages, keep_partial)
    return _result(found, turn_seconds or DICE_TURN_SECONDS, match.seed)


def board_length(
    source: str,
    players: int,
    check: int | None,
    seed: int,
    turn_seconds: float | None,
    stages: Stages,
    keep_partial: bool = True,
) -> GameLength:
    board = load_board(source)
    lengths = board_lengths(board, players)
    with stages(PLAYING) as progress:
        turns = play_board(board, players, check, seed, progress, keep_partial) if check else None
    sample = Sample(turns, players) if turns else None
    return _result(Forecast(lengths, sample=sample), turn_seconds or BOARD_TURN_SECONDS, seed)


def _rounds(lengths: Lengths) -> dict[str, Any]:
    shares = {"median": 0.5, "p95": 0.95, "p99": 0.99}
    done = {key: lengths.done_by(share) for key, share in shares.items()}
    return {"mean": lengths.mean, **done, "distribution": lengths.by_round.tolist()}


def _result(found: Forecast, seconds: float, seed: int) -> GameLength:
    played = None
    if sample := found.sample:
        mean = significance.mean(significance.in_rounds(sample.turns, sample.players))
        played = PlayedRounds(
            **_rounds(sample.lengths),
            games=sample.games,
            seed=seed,
            interval=interval(mean),
            likely_mean=mean,
        )
    return GameLength(
        **_rounds(found.lengths),
        minutes=found.mean_turns * seconds / 60,
        minutes_p95=found.turns_by(0.95) * seconds / 60,
        turn_seconds=seconds,
        exact=found.exact,
        check=played,
        forecast=found,
    )


def refuse_with_a_board(flag: str, given: Iterable[str]) -> None:
    """`given` names whichever of the rules, the bot, the dice and the badges were chosen."""
    for name in given:
        raise BadInput(f"{flag} takes no {name}: that is for Farkle.")


def as_turn_seconds(name: str, given: object) -> float:
    if not (isinstance(given, Real) and 0 < float(given) <= LONGEST_TURN):
        raise must_be(name, "more than 0, and no more than a day", given)
    return float(given)
