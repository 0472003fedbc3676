"""`farkle simulate --sweep`: a family of bots, charted in order and ranked."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai.selfplay.match import Match
from ai.simulator import significance
from ai.simulator.run import Run
from ai.simulator.significance import Estimate
from ai.simulator.summary import BotRecord, bot_record
from farkle.rulebook.presets import title
from farkle.text import first_few, listed, plural, printable
from tui.analysis.shared import (
    approximation,
    dice_lines,
    headline,
    over_cell,
    over_column,
    sheet_rows,
    with_margin,
)
from tui.console.charts import bar, room
from tui.console.output import Output, grid, heading, write_csv
from tui.console.theme import Look


@dataclass(frozen=True, slots=True)
class Measure:
    name: str
    heading: str
    of: Callable[[BotRecord], Estimate]
    sign: int = 1  # -1 if less is better
    scale: int = 1
    places: int = 2


_WINS = Measure("win_rate", "Wins, %", lambda record: record.likely_wins, scale=100)
_SCORE = Measure("score", "Average score", lambda record: record.likely_score, places=1)
_ROUNDS = Measure("rounds", "Average rounds", lambda record: record.likely_rounds, -1)


@dataclass(frozen=True, slots=True)
class Variant:
    record: BotRecord
    games: int
    result: Estimate

    @property
    def name(self) -> str:
        return printable(self.record.bot)


def answer(
    out: Output, matches: list[Match], run: Run, over: int | None, *, csv: bool = False
) -> None:
    first = matches[0]
    measure = _WINS if len(first.bots) > 1 else _SCORE if first.rules.rounds else _ROUNDS
    played = zip(matches, run.tallies, strict=True)
    records = [
        (bot_record(match, tally, 0, over), tally.games) for match, tally in played if tally.games
    ]
    variants = [Variant(record, games, measure.of(record)) for record, games in records]
    ranked = sorted(variants, key=lambda variant: -measure.sign * variant.result.value)
    level = [
        ranked[n] for n in significance.level_with_best([variant.result for variant in ranked])
    ]
    games = min(variant.games for variant in variants)
    if csv:
        write_csv([sheet_rows(record, games, first.seed)[0] for record, games in records])
        return
    data = {
        "games": games,
        "games_per_second": run.games_per_second,
        "players": [variant.record.to_dict() for variant in ranked],
        "against": list(first.bots[1:]),
        "ranked_by": measure.name,
        "level_with_best": [variant.record.bot for variant in level],
        "seed": first.seed,
        "interrupted": run.interrupted,
    }

    def page() -> Iterator[RenderableType]:
        rivals = listed([printable(name) for name in first.bots[1:]])
        each = f"{'at least ' if run.interrupted else ''}{plural(games, 'game')} each"
        company = f"against {rivals}" if rivals else "alone"
        yield heading(f"{plural(len(variants), 'bot')} {company}, {each}: {title(first.rules)}")
        yield _verdict(ranked, level)
        yield from ("", _chart(variants, ranked, measure, over, out.look, out.console.width), "")
        if not out.look.plain:
            yield Text("The bars run from the worst result to the best.", "faint")
        yield from dice_lines(
            ["each", *map(printable, first.bots[1:])], first.loadouts, first.rules
        )
        yield from headline(first, run)
        yield from approximation(first)

    out.answer(data, lambda: Group(*page()))


def _chart(
    variants: list[Variant],
    ranked: list[Variant],
    measure: Measure,
    over: int | None,
    look: Look,
    width: int,
) -> Table:
    above = over_column(over)
    table = grid(look, "Bot", ">Rank", f">{measure.heading}", *above, "")
    best, worst = ranked[0].result.value, ranked[-1].result.value
    used = max(len(variant.name) for variant in variants) + 32 + 14 * len(above)
    ranks = {variant.name: rank for rank, variant in enumerate(ranked, 1)}
    for variant in variants:
        result, rank = variant.result, ranks[variant.name]
        scaled = Estimate(*(measure.scale * x for x in (result.value, result.low, result.high)))
        height = 0.04 + 0.96 * ((result.value - worst) / (best - worst) if best != worst else 1)
        table.add_row(
            Text(variant.name, "good" if rank == 1 else ""),
            str(rank),
            with_margin(scaled, look, measure.places),
            *over_cell(variant.record.over),
            bar(look, height, room(width, used), "good" if rank == 1 else "other"),
        )
    return table


def _verdict(ranked: list[Variant], level: list[Variant]) -> Text:
    best = Text.assemble(("Best: ", "good"), f"{ranked[0].name}.")
    if len(ranked) == 1:
        return best
    if not level:
        return best + f" Its lead over {ranked[1].name} is more than luck."
    names = first_few([variant.name for variant in level])
    return best + f" Too close to call against {names}: try more --games."
