"""`farkle simulate`: who wins, by how much, and whether that is more than luck."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import redirect_stdout
from math import ceil

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai.api.bot_games import matches_for, outcome
from ai.selfplay.match import Match
from ai.simulator.run import Run, simulate
from ai.simulator.significance import Estimate
from ai.simulator.summary import Simulation, is_level
from ai.simulator.sweep import family
from farkle.game.table import USUAL_BOT
from farkle.rooms.bot_spec import without_none
from farkle.rulebook.dice import Badge, Loadout
from farkle.rulebook.odds import point_step
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.text import percent, plural, printable
from tui.analysis.shared import (
    STYLES,
    approximation,
    dice_lines,
    headline,
    over_cell,
    over_column,
    sheet_rows,
    with_margin,
)
from tui.console.charts import Bins, bar, room
from tui.console.output import Output, grid, heading, write_csv
from tui.console.theme import Look

USUAL_BOTS = (USUAL_BOT, "threshold:300")
_BINS = 14


def report(
    out: Output,
    rules: Rules,
    *,
    bots: Sequence[str] = (),
    games: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    over: int | None = None,
    sweep: str | None = None,
    fixed_seats: bool = False,
    scheduler: str | None = None,
    loadouts: Sequence[Loadout] = (),
    badges: tuple[Badge | None, ...] = (),
    csv: bool = False,
) -> None:
    matches = matches_for(rules, _lineups(rules, bots, sweep), seed, fixed_seats, loadouts, badges)
    with redirect_stdout(sys.stderr):  # a bot's prints must not spoil the report
        run = simulate(
            matches, games, jobs=jobs, scheduler=scheduler, stages=out.progress, warn=out.warn
        )
    if sweep is not None:
        from tui.analysis.sweep import answer

        answer(out, matches, run, over, csv=csv)
        return
    found = outcome(matches[0], run, over)
    if csv:
        write_csv(sheet_rows(found, found.games, found.seed))
    else:
        page = _page(matches[0], run, over, found, out.look, out.console.width)
        out.answer(found.to_dict(), lambda: Group(*page))


def _lineups(rules: Rules, bots: Sequence[str], sweep: str | None) -> list[tuple[str, ...]]:
    named = tuple(without_none(bots))
    if sweep is None:
        return [named if bots else USUAL_BOTS]
    rivals = named if bots or rules.rounds else USUAL_BOTS[:1]
    return [(member, *rivals) for member in family(sweep)]


def _labels(match: Match) -> list[str]:
    """Seats are numbered where they stay put, or where the names alone would not do."""
    names = [printable(name) for name in match.bots]
    if len(names) > 1 and (match.fixed_seats or len(set(names)) < len(names)):
        return [f"{name} #{n}" for n, name in enumerate(names, 1)]
    return names


def _wins(match: Match, found: Simulation, look: Look, width: int) -> Table:
    labels = _labels(match)
    rates = [record.likely_wins for record in found.players]
    table = grid(look, "Bot", ">Wins", ">Likely range", "")
    cells = room(width, max(map(len, labels)) + 32)
    for bot in sorted(range(len(labels)), key=lambda bot: -rates[bot].value):
        rate = rates[bot]
        drawn = bar(look, rate.value / max(each.value for each in rates), cells, STYLES[bot])
        table.add_row(labels[bot], percent(rate.value, 2), _between(rate), drawn)
    return table


def _between(rate: Estimate) -> str:
    return f"{percent(rate.low, 2)} to {percent(rate.high, 2)}"


def _verdicts(match: Match, found: Simulation) -> Iterator[Text]:
    if is_level(match):
        yield Text("These are the same bot, taking turns to start, so any gap is luck.")
        return
    labels, gaps = _labels(match), found.gaps
    # Tell only each bot's smallest significant lead: its larger leads follow from that.
    narrowest = {gap.ahead: gap for gap in reversed(gaps) if gap.real}
    for gap in {gap.behind: gap for gap in reversed(narrowest.values())}.values():
        beats = f"{labels[gap.ahead]} beats {labels[gap.behind]} by {percent(gap.size, 2)}."
        only = f" Luck could explain only {percent(gap.luck, 2)} of that."
        yield Text.assemble((beats, "good"), only)
    neighbours = reversed({gap.ahead: gap for gap in reversed(gaps)}.values())
    close = [gap for gap in neighbours if not gap.real]
    pairs = "; ".join(f"{labels[gap.ahead]} and {labels[gap.behind]}" for gap in close)
    if close:
        luck = min(max(gap.luck for gap in close), 1)
        words = f"{pairs}. Luck could explain a gap of {percent(luck, 2)}; try more --games."
        yield Text.assemble(("Too close to call: ", "warning"), words)
    if match.fixed_seats:
        yield Text("The order never changed, so part of a gap may come from going first.", "faint")


def _scores(match: Match, found: Simulation, over: int | None, look: Look) -> Table:
    table = grid(look, "Final scores", ">Lowest", ">Average", ">Highest", *over_column(over))
    for label, record in zip(_labels(match), found.players, strict=True):
        score, mean = record.score, with_margin(record.likely_score, look, 1)
        table.add_row(label, f"{score.min:,}", mean, f"{score.max:,}", *over_cell(record.over))
    if exact := found.exact:
        table.add_row(
            "Exactly", "", f"{exact.mean:,.2f}", "", *over_cell(exact.over), style="faint"
        )
    return table


def _histogram(
    first: str, bins: Bins, series: dict[str, list[float]], look: Look, width: int, skip: int = 0
) -> Table:
    """A column of bars for each series, with its figures where there is room or no bars."""
    labels = [bins.label(place) for place in range(len(bins.starts))]
    cells = (width - max(map(len, [first, *labels]))) // len(series) - 3
    figures = look.plain or cells >= 16
    tallest, table = max(map(max, series.values())), grid(look, first, *series)
    for place, label in enumerate(labels):
        row = []
        for style, shares in zip(STYLES[skip:], series.values(), strict=False):
            figure = f"{percent(shares[place], 1):>6} " if figures else ""
            drawn = bar(look, shares[place] / tallest, room(cells, len(figure)), style)
            row.append(Text.assemble(figure, drawn))
        table.add_row(label, *row)
    return table


def _spread(match: Match, found: Simulation, look: Look, width: int) -> Iterator[RenderableType]:
    """A histogram of the final scores, or of the rounds that a lone bot took to its target."""
    if len(match.bots) == 1 and not match.rules.rounds:
        rounds = found.by_rounds
        bins = Bins(rounds, _BINS, origin=1)
        yield from ("", _histogram("Rounds", bins, {"Games": bins.shares(rounds)}, look, width))
        return
    step, labels = point_step(match.rules), _labels(match)
    finals = [Counter(record.final_scores) for record in found.players]
    unit = 1 if any(score % step for scores in finals for score in scores) else step
    bins = Bins(sum(finals[1:], finals[0]), _BINS, unit)
    series = list(zip(labels, map(bins.shares, finals), strict=True))
    fit = max((width - len("10,000 to 10,950")) // (max(map(len, labels)) + 3), 1)
    abreast = ceil(len(series) / ceil(len(series) / fit))
    for first in range(0, len(series), abreast):
        some = dict(series[first : first + abreast])
        yield from ("", _histogram("Final score", bins, some, look, width, first))


def _page(
    match: Match, run: Run, over: int | None, found: Simulation, look: Look, width: int
) -> Iterator[RenderableType]:
    alone = len(match.bots) == 1
    yield heading(f"{plural(found.games, 'game')}{' alone' if alone else ''}: {title(match.rules)}")
    if not alone:
        yield from _verdicts(match, found)
        yield from ("", _wins(match, found, look, width))
    yield from ("", _scores(match, found, over, look))
    yield from _spread(match, found, look, width)
    if not match.rules.rounds:
        rounds = with_margin(found.players[0].likely_rounds, look, 2)
        how = "finished" if match.rules.scoring.winning_hands else "reached the target"
        yield from ("", Text(f"On average someone {how} in round {rounds}."))
    yield Text()
    yield from dice_lines(_labels(match), match.loadouts, match.rules)
    yield from headline(match, run)
    yield from approximation(match)
