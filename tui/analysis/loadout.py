"""`farkle loadout`: the best dice to bring, of those that you own."""

from collections import Counter
from collections.abc import Iterator, Sequence

from rich.console import Group, RenderableType
from rich.text import Text

from ai.coaching.wording import approximate
from ai.loadouts.best import RankedLoadout, Ranking, best_loadouts
from ai.loadouts.inventory import every_die
from farkle.rulebook.badges import with_badges
from farkle.rulebook.dice import Badge, dice_names
from farkle.rulebook.in_force import left_out_of_points
from farkle.rulebook.presets import title
from farkle.rulebook.rules import Rules
from farkle.storage.catalogue import catalogue
from farkle.text import listed, percent, shell_words
from tui.analysis.shared import badge_lines
from tui.brought import is_kingdom_come, usual_bag
from tui.console.charts import figure_rows
from tui.console.output import Output, heading
from tui.console.theme import Look


def report(
    out: Output,
    rules: Rules,
    inventory: str,
    *,
    against: str | None,
    badges: Sequence[Badge | None],
    top: int,
    exhaustive: bool,
) -> None:
    with out.progress("Trying loadouts") as progress:
        found = best_loadouts(
            rules,
            inventory or usual_bag(rules),
            badges=badges,
            against=against,
            top=top,
            exhaustive=exhaustive or None,
            progress=progress,
        )
    out.answer(found.to_dict(), lambda: Group(*_lines(rules, found, badges, out.look)))


def _figures(row: RankedLoadout) -> dict[str, str]:
    """A loadout's figures, by column heading."""
    figures = {"Points": f"{row.expected:,.1f}", "Farkles": percent(row.farkle_rate, 1)}
    return figures if row.win is None else {"Wins": percent(row.win, 2), **figures}


def _notes(rules: Rules, found: Ranking) -> Iterator[Text]:
    shown, by_wins = len(found.loadouts), found.loadouts[0].win is not None
    if by_wins:
        yield Text(
            f"Wins: your chance if you go first. Only the {shown} with the most points were tried.",
            "faint",
        )
    yield Text(
        f"Points: your average turn with the best moves, counting up to {rules.target:,}.", "faint"
    )
    yield Text("Farkles: how often a turn scores nothing.", "faint")
    if left_out := left_out_of_points(rules):
        where = "Only Wins counts" if by_wins else "Add --against to count"
        yield Text(f"Points are for a single turn. {where} {listed(left_out)}.", "warning")
    if rules.rounds:
        advice = "A game of fixed rounds has no such limit. To raise it, give a higher TARGET."
        yield Text(advice, "warning")
    if found.estimated:
        yield Text(approximate(found.estimated), "warning")
    used = {die for row in found.loadouts for die in row.loadout}
    disputed = [each.die.name for each in catalogue(rules) if each.disputed and each.die in used]
    if disputed:
        yield Text(
            f'Players report different chances for {listed(disputed)}: see "farkle dice".', "faint"
        )


def _owned(rules: Rules, found: Ranking) -> str:
    if found.inventory == Counter(die.name for die in every_die(rules)):
        return f"{rules.dice} of every die"
    return dice_names(Counter(found.inventory).elements())


def _lines(
    rules: Rules, found: Ranking, badges: Sequence[Badge | None], look: Look
) -> Iterator[RenderableType]:
    yield Text.assemble("Best: ", (dice_names(found.loadouts[0].dice), "good"), ".")
    yield Text()
    yield heading(f"The best loadouts: {title(rules)}")
    yield Text(f"Your dice: {_owned(rules, found)}.")
    yield from badge_lines(["you", "your rival"], with_badges((), badges), rules)
    if not found.exact:
        yield Text(
            f"Best found in a quick search of {found.searched:,} of the {found.possible:,} "
            "loadouts. Add --exhaustive to try them all.",
            "warning",
        )
    elif found.searched > 1:
        yield Text(f"All {found.searched:,} different loadouts were tried.")
    else:
        yield Text("These dice are all fair, so there is only one loadout.")
    yield Text()
    rows = [(dice_names(row.dice), _figures(row)) for row in found.loadouts]
    yield from figure_rows("Dice", rows, look, ranked=True)
    yield Text()
    yield from _notes(rules, found)
    if is_kingdom_come(rules):
        command = shell_words("farkle", "config", "loadout", dice_names(found.loadouts[0].dice))
        yield Text(f"To play with the best from now on:\n{command}", "faint")
