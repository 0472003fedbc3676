"""What these reports have in common."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from math import isinf
from typing import TYPE_CHECKING, Any

from rich.text import Text

from ai.players.registry import needs_solution, why_it_estimates
from farkle.game.state import State
from farkle.results import Result
from farkle.rulebook.badges import at_one_table
from farkle.rulebook.dice import Loadout, badge_of, dice_names
from farkle.rulebook.rules import Rules
from farkle.text import listed, percent, printable
from farkle.words.badges import tell_badges
from tui.console.theme import Look

if TYPE_CHECKING:  # most reports have no need of the simulator
    from ai.selfplay.match import Match
    from ai.simulator.run import Run
    from ai.simulator.significance import Estimate

STYLES = ("prompt", "points", "good", "chat", "other", "hot", "banner", "faint")  # by bot


def sheet_rows(result: Result, games: int, seed: int) -> list[dict[str, Any]]:
    """A simulation's rows for a spreadsheet, each with what it takes to repeat it."""
    return [{"games": games, "seed": seed} | row for row in result.rows()]


def over_column(over: int | None) -> list[str]:
    """The heading for --over, if it was given."""
    return [] if over is None else [f">Over {over:,}"]


def over_cell(share: float | None) -> list[str]:
    return [] if share is None else [percent(share, 3)]


def badge_lines(owners: Iterable[str], loadouts: Sequence[Loadout], rules: Rules) -> Iterator[Text]:
    worn = zip(owners, map(badge_of, at_one_table(loadouts)), strict=False)
    return map(Text, tell_badges(worn, rules))


def dice_lines(owners: Sequence[str], loadouts: Sequence[Loadout], rules: Rules) -> Iterator[Text]:
    """Each seat's own dice, and then the badges."""
    for owner, loadout in zip(owners, loadouts, strict=False):
        if loadout:
            yield Text(f"Dice for {owner}: {dice_names(die.name for die in loadout)}.")
    yield from badge_lines(owners, loadouts, rules)


def by_seat(state: State) -> Iterator[Text]:
    """`dice_lines` for players who have no names of their own."""
    seats = [f"seat {seat}" for seat in range(1, len(state.players) + 1)]
    return dice_lines(seats, [player.loadout for player in state.players], state.rules)


def scores_from_mover(state: State) -> list[int]:
    scores = [player.score for player in state.players]
    return scores[state.seat :] + scores[: state.seat]


def standing(state: State) -> str:
    """Such as `you have 500 and your rivals have 1,000 and 0`."""
    mine, *rivals = (f"{score:,}" for score in scores_from_mover(state))
    others = "your rivals have" if rivals[1:] else "your rival has"
    return f"you have {mine} and {others} {listed(rivals)}" if rivals else f"you have {mine}"


def with_margin(estimate: Estimate, look: Look, places: int) -> str:
    value = f"{estimate.value:,.{places}f}"
    if isinf(estimate.margin):
        return value
    return f"{value} {look.glyph('±', '+/-')} {estimate.margin:,.{places}f}"


def headline(match: Match, run: Run) -> Iterator[Text]:
    seats = (
        ""
        if len(match.bots) == 1
        else "Same order each game. "
        if match.fixed_seats
        else "Bots take turns to start. "
    )
    yield Text(f"{seats}Played {run.games_per_second:,.0f} games a second.", "faint")
    yield Text(f"To repeat these games: --seed {match.seed}", "faint")
    yield Text("The true figures are within the ranges shown, 95% of the time.", "faint")
    if run.interrupted:
        yield Text("Stopped early: these are the games so far.", "warning")


def approximation(match: Match) -> Iterator[Text]:
    if not (bot := next(filter(needs_solution, match.bots), None)):
        return
    if why := why_it_estimates(bot, match.start(0)):
        yield Text(f'Here the bot "{printable(bot)}" has to estimate: {why}.')
    elif not match.needs_solution:
        yield Text(f'With nobody to beat, the bot "{printable(bot)}" aims for the most points.')
