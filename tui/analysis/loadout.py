"""`farkle loadout`: the best dice to bring, of those that you own."""

from collections import Counter
from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.text import Text

from ai.loadouts.best import BETWEEN_TURNS, RankedLoadout, Ranking, best_loadouts
from farkle.rulebook.rules import Rules, title
from farkle.storage.catalogue import catalogue
from farkle.text import listed
from tui.console.output import Output, grid, heading
from tui.console.theme import Look


def report(
    out: Output, rules: Rules, inventory: str, *, against: str | None, top: int, exhaustive: bool
) -> None:
    with out.progress("Trying loadouts") as progress:
        ranking = best_loadouts(
            rules,
            inventory,
            against=against,
            top=top,
            exhaustive=exhaustive or None,
            progress=progress,
        )
    out.answer(ranking.to_dict(), lambda: Group(*_lines(rules, ranking, out.look)))


def _written(row: RankedLoadout) -> str:
    """As --loadout takes it."""
    counts = Counter(name.removesuffix(" die") for name in row.dice)
    return ", ".join(name if count == 1 else f"{name} x{count}" for name, count in counts.items())


def _figures(row: RankedLoadout) -> dict[str, str]:
    """By column heading."""
    figures = {"Points": f"{row.expected:,.1f}", "Farkles": f"{row.farkle_rate:.1%}"}
    return figures if row.win is None else {"Wins": f"{row.win:.2%}", **figures}


def _table(ranking: Ranking, look: Look) -> Iterator[RenderableType]:
    rows = [(_written(row), _figures(row)) for row in ranking.loadouts]
    if look.plain:
        for rank, (dice, figures) in enumerate(rows, 1):
            said = (f"{column.lower()} {figure}" for column, figure in figures.items())
            yield Text(f"{rank}. {dice}: {', '.join(said)}")
        return
    table = grid(look, ">", "Dice", *(f">{column}" for column in rows[0][1]))
    for rank, (dice, figures) in enumerate(rows, 1):
        table.add_row(str(rank), dice, *figures.values(), style="good" if rank == 1 else None)
    yield table


def _notes(rules: Rules, ranking: Ranking) -> Iterator[Text]:
    shown, by_wins = len(ranking.loadouts), ranking.loadouts[0].win is not None
    if by_wins:
        yield Text(f"Wins: your chance when you start, for the best {shown} by points.", "faint")
    yield Text(f"Points: the mean of a turn at best play, capped at {rules.target:,}.", "faint")
    yield Text("Farkles: the turns that end in one.", "faint")
    if left_out := [key for key in BETWEEN_TURNS if getattr(rules, key)]:
        where = "only the wins allow" if by_wins else "add --against to allow"
        yield Text(f"Points are for one turn alone: {where} for {listed(left_out)}.", "warning")
    if ranking.estimated:
        yield Text(f"Approximate: {ranking.estimated}.", "warning")
    used = {die for row in ranking.loadouts for die in row.loadout}
    disputed = [each.die.name for each in catalogue(rules) if each.disputed and each.die in used]
    if disputed:
        yield Text(f"Sources disagree on {listed(disputed)}: see farkle dice.", "faint")


def _lines(rules: Rules, ranking: Ranking, look: Look) -> Iterator[RenderableType]:
    yield heading(f"The best loadouts: {title(rules)}")
    if not ranking.exact:
        yield Text(
            f"Unproven: a search tried {ranking.searched:,} of the {ranking.possible:,} loadouts. "
            "Add --exhaustive to try them all.",
            "warning",
        )
    elif ranking.searched > 1:
        yield Text(f"All {ranking.searched:,} different loadouts were tried.")
    else:
        yield Text("These dice are all fair, so there is only one loadout.")
    yield Text()
    yield from _table(ranking, look)
    yield Text()
    yield from _notes(rules, ranking)
