"""A sitting of drills, from someone's mistakes across all their saved games."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rich.text import Text

import ai
from ai.coaching.drills import Drill, drills_in, played_by
from ai.coaching.lessons import habit
from ai.coaching.review import review
from farkle.errors import BadInput, FarkleError
from farkle.game.table import Table
from farkle.statistics.selection import load_edits
from farkle.storage import store
from farkle.text import quoted, same_name
from tui.console.charts import plural
from tui.console.output import Output
from tui.solo.practice import deal, nothing_to_judge
from tui.solo.progress import Progress, keep_progress, load_progress

SITTING = 10  # drills
_ENOUGH = 3 * SITTING  # to choose from; older games wait until these are answered rightly


class DrillSource(NamedTuple):
    table: Table
    seats: set[int]  # whose mistakes are wanted
    on_auto: set[int]


def games_of(player: str | None, me: str, warn: store.Warn) -> Iterator[DrillSource]:
    """The latest first. With no `player`, for every person who sat at this keyboard."""
    edits = load_edits()
    seen = set(edits.forgotten)

    def is_wanted(table: Table, seat: int) -> bool:
        name, bot = edits.name(table.seats[seat].name), table.seats[seat].bot
        if player or table.setup.kind == "network":
            return same_name(name, edits.name(player.strip() if player else me))
        return not bot

    for path, table in store.games(warn):
        seats = {seat for seat in range(len(table.seats)) if is_wanted(table, seat)}
        if seats and table.setup.id not in seen:
            seen.add(table.setup.id)
            yield DrillSource(
                table, seats, {n for n, moves in enumerate(store.bot_moves(path)) if moves}
            )


def has_played(name: str) -> bool:
    games = games_of(name, name, lambda skipped: None)
    return any(played_by(game.table, game.seats) for game in games)


def _gathered(
    games: Iterator[DrillSource], mended: set[str], advance: ai.Progress
) -> tuple[list[Drill], str]:
    """The mistakes, those still unlearnt and worst first; and what to say if there are none."""
    found: list[Drill] = []
    unplayed: list[Table] = []
    judged = 0
    for table, seats, on_auto in games:
        if not played_by(table, seats):
            unplayed.append(table)
            continue
        judged += 1
        found += drills_in(table, review(table, advance), seats, on_auto)
        if sum(drill.key not in mended for drill in found) >= _ENOUGH:
            break
    found.sort(key=lambda drill: (drill.key in mended, -drill.mistake.cost))
    if judged:
        return (
            found,
            f"There is nothing to practise: you made no mistake in {plural(judged, 'game')}.",
        )
    return found, nothing_to_judge(unplayed) if unplayed else ""


def drill(out: Output, player: str | None, me: str) -> None:
    """What is answered rightly goes to the back, so each sitting brings other mistakes."""
    out, name = out.for_dialogue(), player or me
    mended = load_progress(name).mended
    with out.progress("Going over your games") as advance:
        found, nothing = _gathered(games_of(player, me, out.warn), mended, advance)
    if not (found or nothing):
        if player and store.saves():
            raise BadInput(f"No saved game has a player called {quoted(player)}.")
        raise FarkleError("There is no saved game of yours yet. Start one with: farkle ladder")
    if not found:
        out.console.print(nothing)
        return
    fresh = [each for each in found if each.key not in mended]
    out.console.print(Text(_opening(fresh), "good"))

    def answered(drill: Drill, right: bool) -> None:
        def note(progress: Progress) -> None:
            (progress.mended.add if right else progress.mended.discard)(drill.key)

        keep_progress(name, note, out.warn)

    deal(out, (fresh or found)[:SITTING], answered)


def _opening(fresh: list[Drill]) -> str:
    if not fresh:
        return "You have mended every mistake so far. Here are the worst once more."
    costs = defaultdict[str, float](float)
    for each in fresh:
        costs[habit(each.mistake.played, each.mistake.best)] += each.mistake.cost
    worst = max(costs, key=costs.__getitem__)
    return f"These are from your own games. Above all, {worst}. Type quit to stop."
