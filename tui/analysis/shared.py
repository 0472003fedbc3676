"""What the reports on simulated games have in common."""

from collections.abc import Iterator
from math import isinf
from typing import Any

from rich.text import Text

from ai.players.registry import built_in
from ai.selfplay.match import Match, Tally
from ai.simulator import significance
from ai.simulator.run import Run
from ai.simulator.significance import Estimate
from tui.console.theme import Look

STYLES = ("prompt", "points", "good", "chat", "other", "hot", "banner", "faint")  # by bot


def interval(estimate: Estimate) -> list[float] | None:
    return None if isinf(estimate.margin) else [estimate.low, estimate.high]


def player_data(match: Match, tally: Tally, bot: int, over: int | None) -> dict[str, Any]:
    wins, scores = significance.win_rate(tally, bot), tally.scores[bot]
    mean = significance.mean(scores)
    return {
        "bot": match.bots[bot],
        "win_rate": wins.value,
        "interval": interval(wins),
        "score": {"min": min(scores), "mean": mean.value, "max": max(scores)},
        "score_interval": interval(mean),
        "over": None if over is None else significance.over(tally, bot, over).value,
        "rounds": significance.mean(significance.rounds(tally)).value,
    }


def with_margin(estimate: Estimate, look: Look, places: int) -> str:
    value = f"{estimate.value:,.{places}f}"
    if isinf(estimate.margin):
        return value
    return f"{value} {look.glyph('±', '+/-')} {estimate.margin:,.{places}f}"


def headline(match: Match, run: Run) -> Iterator[Text]:
    seats = (
        "" if len(match.bots) == 1 else "Seats fixed. " if match.fixed_seats else "Seats rotate. "
    )
    speed = f"{run.games_per_second:,.0f} games a second."
    yield Text(f"{seats}{speed} To repeat these games: --seed {match.seed}", "faint")
    if run.interrupted:
        yield Text("Stopped early: these are the games so far.", "warning")


def approximation(match: Match) -> Iterator[Text]:
    if "perfect" in map(built_in, match.bots) and len(match.bots) > 1:
        from ai.players.perfect import is_exact

        if not is_exact(match.rules, len(match.bots)):
            yield Text("Here perfect is an approximation: it is exact for two players to a target.")
