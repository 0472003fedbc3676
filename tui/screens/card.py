"""The scoring card that stands beside the dice on a wide screen."""

from functools import lru_cache
from textwrap import wrap

from rich.text import Text

from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import FACES, hands, score
from tui.console.theme import Look
from tui.reports.rules import summary

CARD = 34  # columns


@lru_cache(maxsize=4)
def card(rules: Rules, look: Look, height: int) -> list[Text]:
    named = {hand.name: hand for hand in hands(rules.scoring).values()}.values()
    lines = [Text("What scores", "banner")]
    for hand in sorted(named, key=lambda hand: (len(hand.dice), hand.points)):
        if len(hand.dice) <= rules.dice and (len(hand.dice) == 1 or len(set(hand.dice)) > 1):
            lines.append(Text.assemble(f"{hand.name:<24}", (f"{hand.points:>8,}", "points")))
    counts = range(3, rules.dice + 1)
    lines += [Text(), Text("    " + "".join(f"{n} of".rjust(7) for n in counts), "faint")]
    for face in FACES:
        paid = (score(rules, (face,) * count) for count in counts)
        cells = "".join((f"{each.points:,}" if each else "-").rjust(7) for each in paid)
        lines.append(Text.assemble(f"{face}s  ", (cells, "points")))
    lines += [Text(), *(Text(words, "faint") for words in wrap(summary(rules), CARD - 1))]
    lines += [Text()] * (height - len(lines))
    return [Text.assemble((look.glyph("│ ", "| "), "faint"), line) for line in lines]
