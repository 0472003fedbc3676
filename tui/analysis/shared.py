"""What the reports on simulated games have in common."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from math import isinf
from typing import TYPE_CHECKING, Any

from rich.text import Text

from farkle.rulebook.dice import Loadout
from tui.console.theme import Look

if TYPE_CHECKING:  # `solve` has no need of the simulator
    from ai.selfplay.match import Match, Tally
    from ai.simulator.run import Run
    from ai.simulator.significance import Estimate

STYLES = ("prompt", "points", "good", "chat", "other", "hot", "banner", "faint")  # by bot


def player_data(match: Match, tally: Tally, bot: int, over: int | None) -> dict[str, Any]:
    from ai.simulator.summary import bot_record

    return bot_record(match, tally, bot, over).to_dict()


def dice_lines(names: Sequence[str], loadouts: Sequence[Loadout]) -> Iterator[Text]:
    for name, loadout in zip(names, loadouts, strict=False):
        counts = Counter(die.name for die in loadout)
        if dice := [f"{die} x{n}" if n > 1 else die for die, n in counts.items()]:
            yield Text(f"{name} throws: {', '.join(dice)}.")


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
    if "perfect" in match.kinds:
        from ai.players.perfect import is_exact

        if not is_exact(match.rules, len(match.bots), match.loadouts):
            yield Text("Here perfect is an approximation: it is exact for two players to a target.")
