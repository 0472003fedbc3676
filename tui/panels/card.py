"""The scoring card that stands beside the dice on a wide screen."""

from functools import lru_cache
from textwrap import wrap

from rich.text import Text

from farkle.rulebook.rules import Rules
from farkle.words.rule_card import rule_card
from tui.console.theme import Look
from tui.panels.score_sheet import fit


@lru_cache(maxsize=4)
def card(rules: Rules, joker: bool, badges: tuple[str, ...], look: Look, width: int) -> list[Text]:
    """At most `width` columns wide, after a rule down its left side. It is too narrow for the
    column for each face that `rule_book` has, so each face has a row, as on the page."""
    said, lines = rule_card(rules, joker, badges), [Text("What scores", "banner")]
    for row in said.hands:
        name = fit(row.name, width - 10, look)
        lines.append(Text.assemble(name, (row.pays.rjust(8), "points")))
    if said.alike:
        counts = "".join(f"{row.count} of".rjust(7) for row in said.alike)
        lines += [Text(), Text(f"    {counts}", "faint")]
        for face, pays in enumerate(zip(*(row.pays for row in said.alike), strict=True), 1):
            cells = "".join(each.rjust(7) for each in pays)
            lines.append(Text.assemble(f"{face}s  ", (cells, "points")))
    for condition in said.conditions:
        lines += [Text(), *(Text(words, "faint") for words in wrap(condition, width - 1))]
    return [Text.assemble((look.glyph("│ ", "| "), "faint"), line) for line in lines]
