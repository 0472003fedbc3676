"""A sitting of drills, from someone's mistakes across all their saved games."""

from collections.abc import Iterator
from datetime import date

from rich.text import Text

import ai
from ai.coaching.drills import Drill, by_question, drills_in, mixed, played_by
from ai.coaching.lessons import costliest_habit
from ai.coaching.review import review
from farkle.errors import FarkleError
from farkle.game.table import Table
from farkle.statistics.selection import known_person, load_edits
from farkle.statistics.summaries import saved_digests
from farkle.storage import store
from farkle.text import one_line, plural
from tui.console.output import Output
from tui.solo.practice import DrillSource, deal, nothing_to_judge, nothing_to_practise, source_in
from tui.solo.progress import Progress, Tried, keep_progress, load_progress

SITTING = 10  # drills
_ENOUGH = 3 * SITTING  # to choose from; older games wait until these have been tried
_PLAY = 'To play a game, type "farkle ladder".'


def games_of(player: str | None, me: str, warn: store.Warn) -> Iterator[DrillSource]:
    """The latest first. With no `player`, for every person who sat at this keyboard.

    Of a game's copies it takes the latest, since finding the fullest would read every save.
    """
    edits = load_edits()
    seen = set(edits.forgotten)
    for path, table in store.games(warn):
        whose = player or (me if table.setup.kind == "network" else None)
        if (source := source_in(path, table, whose, edits)).seats and table.setup.id not in seen:
            seen.add(table.setup.id)
            yield source


def has_played(name: str) -> bool:
    games = games_of(name, name, lambda skipped: None)
    return any(played_by(game.table, game.seats) for game in games)


def _gathered(
    games: Iterator[DrillSource], progress: Progress, today: date, advance: ai.Progress
) -> tuple[list[list[Drill]], str]:
    """Each puzzle with its repeats, the worst first; and what to say if there are none."""
    found: list[Drill] = []
    unplayed: list[Table] = []
    new: set[str] = set()
    due = {tried.game for tried in progress.tried.values() if not tried.days_to_wait(today)}
    judged = 0
    for table, seats, on_auto in games:
        if len(new) >= _ENOUGH and not due:
            break
        if not played_by(table, seats):
            unplayed.append(table)
        elif len(new) < _ENOUGH or table.setup.id in due:
            judged += 1
            found += (drills := drills_in(table, review(table, advance), seats, on_auto))
            new |= {each.question for each in drills if each.key not in progress.mended}
            new -= progress.tried.keys()
        due.discard(table.setup.id)
    if judged:
        nothing = nothing_to_practise(f"you made no mistake in {plural(judged, 'game')}")
        return by_question(found), nothing
    return [], nothing_to_judge(unplayed) if unplayed else ""


def drill(out: Output, player: str | None, me: str, today: date) -> None:
    """The drills that are due again, and then new ones. Each comes back until it is learnt."""
    out, name = out.for_dialogue(), one_line(player or me)
    progress = load_progress(name)
    with out.progress("Going over your games") as advance:
        found, nothing = _gathered(games_of(player, me, out.warn), progress, today, advance)
    if not (found or nothing):
        if player and store.saves():
            edits = load_edits()
            known_person(player, edits, edits.applied(saved_digests(lambda skipped: None)))
        raise FarkleError(f"There is no saved game of yours yet. {_PLAY}")
    if not found:
        out.console.print(nothing)
        return
    keys = {alike[0].question: {each.key for each in alike} for alike in found}
    unlearnt = [worst for worst, *_ in found if keys[worst.question] - progress.mended]
    waits = {question: tried.days_to_wait(today) for question, tried in progress.tried.items()}
    again = [each for each in unlearnt if waits.get(each.question) == 0]
    new = [each for each in unlearnt if each.question not in waits]
    if not (sitting := (mixed(again) + mixed(new))[:SITTING]):
        out.console.print(_none_today([wait for wait in waits.values() if wait]))
        return
    out.console.print(Text(_opening(sitting), "good"))

    def answered(drill: Drill, right: bool) -> str:
        before = progress.tried.get(drill.question)
        tried = Tried(drill.game, today, (before.right + 1 if before else 1) if right else 0)

        def note(kept: Progress) -> None:
            kept.tried[drill.question] = tried
            if tried.learnt:
                del kept.tried[drill.question]
                kept.mended |= keys[drill.question]

        keep_progress(name, note, out.warn)
        if tried.learnt:
            return "You have learnt this one!"
        return f"This one comes back {_when(tried.days_to_wait(today))}."

    deal(out, sitting, answered)


def _when(days: int) -> str:
    return "tomorrow" if days == 1 else f"in {days} days"


def _none_today(waits: list[int]) -> str:
    if not waits:
        return f"You have learnt all your drills. New games bring new ones.\n{_PLAY}"
    return f"You have done today's drills. The next one comes back {_when(min(waits))}.\n{_PLAY}"


def _opening(sitting: list[Drill]) -> str:
    worst, _ = costliest_habit(each.mistake for each in sitting)
    return f'Try these again, from your own games. Type "quit" to stop.\nTip: {worst}.'
