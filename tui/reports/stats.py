"""`farkle stats`: records, head-to-head, and the audit of the dice."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.rulebook.scoring import FACES
from farkle.statistics.careers import Career, Stats, gather
from farkle.statistics.error_rates import ErrorRate, error_rates
from farkle.statistics.fair_dice import Audit
from farkle.statistics.summaries import saved_digests
from tui.console.output import Output, grid, heading
from tui.console.theme import Look


def report(out: Output) -> None:
    stats, errors = gather(saved_digests(out.warn)), error_rates()
    audits = {"computer": stats.computer_dice, "real": stats.real_dice}
    data = {
        "games": stats.games,
        "unfinished": stats.unfinished,
        "players": [_player(stats, each, errors.get(key)) for key, each in stats.careers.items()],
        "dice": {
            kind: {**asdict(audit), "p_value": audit.p_value, "verdict": audit.verdict}
            for kind, audit in audits.items()
        },
    }
    out.answer(data, lambda: Group(*_report(stats, errors, out.look)))


def _meetings(stats: Stats, career: Career) -> Iterator[tuple[str, int, int, int]]:
    """Each rival, with the games finished ahead of them, behind them and level."""
    for key, ahead in career.ahead_of.items():
        rival = stats.careers[key]
        yield rival.name, ahead, rival.ahead_of[career.name.casefold()], career.level_with[key]


def _player(stats: Stats, career: Career, errors: ErrorRate | None) -> dict[str, Any]:
    keys = ("name", "games", "wins", "turns", "average_turn", "farkle_rate", "best_turn")
    return {
        **{key: getattr(career, key) for key in keys},
        "head_to_head": {
            rival: {"wins": ahead, "losses": behind, "ties": level}
            for rival, ahead, behind, level in _meetings(stats, career)
        },
        "reviewed_games": errors.games if errors else 0,
        "error_rate": _error_rate(errors),
    }


def _error_rate(errors: ErrorRate | None) -> float | None:
    return errors.per_decision if errors else None


def _report(stats: Stats, errors: Mapping[str, ErrorRate], look: Look) -> Iterator[RenderableType]:
    if not stats.careers:
        yield "There is no saved game yet. Start one with: farkle play"
        return
    more = f", and {stats.unfinished:,} unfinished" if stats.unfinished else ""
    yield heading(f"{stats.games:,} finished game{'s' * (stats.games != 1)}{more}")
    columns = (">Games", ">Wins", ">Avg turn", ">Farkles", ">Best turn", ">Error")
    table = grid(look, "Player", *columns)
    for key, career in stats.careers.items():
        rate = _error_rate(errors.get(key))
        table.add_row(
            Text(career.name, "bold"),
            f"{career.games:,}",
            f"{career.wins:,}",
            "-" if career.average_turn is None else f"{career.average_turn:,.0f}",
            "-" if career.farkle_rate is None else f"{career.farkle_rate:.0%}",
            f"{career.best_turn:,}",
            "-" if rate is None else f"{rate * 100:.2f}",
        )
    yield table
    yield Text("Error: points of win chance lost a decision, in games that you reviewed.", "faint")
    yield from _head_to_head(stats)
    for title, audit in (
        ("The computer's dice", stats.computer_dice),
        ("Real dice", stats.real_dice),
    ):
        if audit.throws:
            yield from _audit(title, audit, look)


def _head_to_head(stats: Stats) -> Iterator[Text]:
    if any(career.ahead_of for career in stats.careers.values()):
        yield heading("\nHead to head (games finished ahead - behind)")
    for career in stats.careers.values():
        met = sorted(_meetings(stats, career), key=lambda meeting: -sum(meeting[1:]))
        tallies = [f"{ahead}-{behind} against {rival}" for rival, ahead, behind, _ in met]
        if tallies:
            yield Text.assemble((career.name, "bold"), f": {', '.join(tallies)}")


def _audit(title: str, audit: Audit, look: Look) -> Iterator[RenderableType]:
    yield heading(f"\n{title}: {audit.throws:,} throw{'s' * (audit.throws != 1)}")
    table = grid(look, "", *(f">{face}s" for face in FACES), ">Farkles")
    seen, expected = (*audit.faces, audit.farkles), (*audit.expected_faces, audit.expected_farkles)
    table.add_row("Seen", *(f"{count:,}" for count in seen))
    table.add_row("Expected", *(f"{count:,.0f}" for count in expected))
    yield table
    if (p := audit.p_value) is None:
        yield Text(audit.verdict)
    else:
        odds = f"p = {p:.3f}" if p >= 0.001 else "p < 0.001"
        yield Text.assemble((audit.verdict, "good" if p >= 0.01 else "warning"), f" ({odds})")
