"""`farkle stats` and `farkle forget`: records, head-to-head, skill, and the audit of the dice."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.rulebook.shapes import FACES
from farkle.statistics import selection
from farkle.statistics.careers import Career, Stats, gather
from farkle.statistics.fair_dice import Audit
from farkle.statistics.selection import Filter
from farkle.statistics.summaries import saved_digests
from farkle.storage import store
from farkle.storage.record import started
from farkle.storage.store import NO_SAVES
from farkle.text import name_key, percent, plural, same_name, shell_words
from farkle.words.narration import standings
from tui.console.output import Output, grid, heading
from tui.console.theme import Look
from tui.reports.skill import Reviewed, error_rate, in_percent, skill_charts

EVERY_GAME = Filter()


def report(out: Output, name: str | None = None, wanted: Filter = EVERY_GAME) -> None:
    """Everyone's record, or one player's, over the games that pass the filter."""
    edits = selection.load_edits()
    games = edits.applied(saved_digests(out.warn))
    if name is not None:
        name = selection.known_person(name, edits, games)
    nothing = "No saved game matches that." if games else NO_SAVES
    games = list(filter(wanted.passes, games))
    reviews = defaultdict[str, list[Reviewed]](list)
    for key, game, errors in selection.reviewed(games, edits, unsaved_too=wanted == EVERY_GAME):
        reviews[key].append(Reviewed(started(game.setup).date() if game else None, errors))
    if name is not None:
        games = [g for g in games if name_key(name) in map(name_key, selection.names_in([g]))]
    stats = gather(games)
    shown = {
        key: (career, reviews[key])
        for key, career in stats.careers.items()
        if name is None or key == name_key(name)
    }

    def draw() -> Iterator[RenderableType]:
        yield from _careers(stats, shown, out.look)
        yield from _head_to_head(stats, [career for career, _ in shown.values()])
        people = {each.name: seen for each, seen in shown.values() if name or each.person}
        yield from skill_charts(people, out.look, out.console.width)
        yield from _audit("The computer's dice", stats.computer_dice, out.look)
        yield from _audit("Real dice", stats.real_dice, out.look)

    audits = {"computer": stats.computer_dice, "real": stats.real_dice}
    data = {
        "games": stats.games,
        "unfinished": stats.unfinished,
        "players": [_player(stats, *player) for player in shown.values()],
        "dice": {
            kind: {**asdict(audit), "p_value": audit.p_value, "verdict": audit.verdict}
            for kind, audit in audits.items()
        },
    }
    out.answer(data, lambda: Group(*draw()) if games else nothing)


def merge(out: Output, old: str, new: str) -> None:
    old, new = selection.merge(old, new, saved_digests(out.warn))
    undo = shell_words("farkle", "stats", "--merge", old, old)
    told = f"{old}'s games now count as {new}'s. To undo that: {undo}"
    if same_name(old, new):
        told = f"{new}'s games are no longer counted as anyone else's."
    out.answer({"old": old, "new": new}, lambda: Text(told))


def forget(out: Output, path: Path, *, undo: bool) -> None:
    table = store.load(path, out.warn)
    selection.forget(table.setup.id, undo=undo)
    game = f"The game of {started(table.setup).date()} ({standings(table.state)})"
    again = shell_words("farkle", "forget", "--undo", str(path))
    told = "counts again." if undo else f"no longer counts. Its file is kept. To undo that: {again}"
    out.console.print(Text(f"{game} {told}"), soft_wrap=True)


def _meetings(stats: Stats, career: Career) -> Iterator[tuple[str, int, int, int]]:
    """Each rival, with the games finished ahead of them, behind them and level."""
    for key, ahead in career.ahead_of.items():
        rival = stats.careers[key]
        yield rival.name, ahead, rival.ahead_of[name_key(career.name)], career.level_with[key]


def _player(stats: Stats, career: Career, reviews: list[Reviewed]) -> dict[str, Any]:
    keys = ("name", "games", "wins", "turns", "average_turn", "farkle_rate", "best_turn")
    return {
        **{key: getattr(career, key) for key in keys},
        "head_to_head": {
            rival: {"wins": ahead, "losses": behind, "ties": level}
            for rival, ahead, behind, level in _meetings(stats, career)
        },
        "reviewed_games": len(reviews),
        "error_rate": error_rate(reviews) if reviews else None,
        "skill": [
            {
                "date": game.day.isoformat(),
                "decisions": game.errors.decisions,
                "error_rate": error_rate([game]),
            }
            for game in reviews
            if game.day
        ],
    }


def _careers(
    stats: Stats, shown: Mapping[str, tuple[Career, list[Reviewed]]], look: Look
) -> Iterator[RenderableType]:
    more = f", and {stats.unfinished:,} unfinished" if stats.unfinished else ""
    yield heading(plural(stats.games, "finished game") + more)
    columns = (">Games", ">Wins", ">Avg turn", ">Farkles", ">Best turn", ">Error")
    table = grid(look, "Player", *columns)
    for career, reviews in shown.values():
        table.add_row(
            Text(career.name, "bold"),
            f"{career.games:,}",
            f"{career.wins:,}",
            "-" if career.average_turn is None else f"{career.average_turn:,.0f}",
            "-" if career.farkle_rate is None else percent(career.farkle_rate, 0),
            f"{career.best_turn:,}",
            in_percent(error_rate(reviews)) if reviews else "-",
        )
    yield table
    yield Text(
        "Error: what your average choice cost in % chance of winning (reviewed games).", "faint"
    )


def _head_to_head(stats: Stats, careers: list[Career]) -> Iterator[Text]:
    if any(career.ahead_of for career in careers):
        yield heading("\nHead to head (wins-losses against each player)")
    for career in careers:
        met = sorted(_meetings(stats, career), key=lambda meeting: -sum(meeting[1:]))
        tallies = [f"{ahead}-{behind} against {rival}" for rival, ahead, behind, _ in met]
        if tallies:
            yield Text.assemble((career.name, "bold"), f": {', '.join(tallies)}")


def _audit(title: str, audit: Audit, look: Look) -> Iterator[RenderableType]:
    if not audit.throws:
        return
    yield heading(f"\n{title}: {plural(audit.throws, 'throw')}")
    faces = [f">{face}s" for face in FACES]
    table = grid(look, "Fair dice" if audit.weighted else "", *faces, ">Farkles")
    table.add_row("Seen", *_counts([*audit.faces, audit.farkles]))
    table.add_row("Expected", *_counts([*audit.expected_faces, audit.expected_farkles]))
    yield table
    if audit.weighted:
        table = grid(look, "Weighted dice", *faces, ">Jokers", ">p")
        for die in audit.weighted:
            p_value = "-" if die.faces_p is None else _p_is(die.faces_p).removeprefix("= ")
            table.add_row(Text(die.name), *_counts(die.faces), p_value)
            table.add_row("  expected", *_counts(die.expected_faces), style="faint")
        yield Group(Text(), table)
    if (p := audit.p_value) is None:
        yield Text(audit.verdict)
    else:
        yield Text.assemble(
            (audit.verdict, "good" if audit.looks_fair else "warning"), f" (p {_p_is(p)})"
        )


def _p_is(p: float) -> str:
    return f"= {p:.3f}" if p >= 0.001 else "< 0.001"


def _counts(counts: Iterable[float]) -> list[str]:
    return [f"{count:,.0f}" for count in counts]
