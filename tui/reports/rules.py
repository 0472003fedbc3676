"""`farkle rules`: the rule card, the presets, and a rules file to edit."""

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.rulebook.dice import spell_dice
from farkle.rulebook.odds import scoring_keeps
from farkle.rulebook.plain import to_plain
from farkle.rulebook.presets import ALIASES, PRESETS, title
from farkle.rulebook.rules import Rules
from farkle.rulebook.shapes import FACES
from farkle.storage.rules_file import saved_rules, to_toml
from farkle.text import listed, printable
from farkle.words.rule_card import rule_card
from farkle.words.rule_sets import ABOUT
from tui.console.output import Output, grid, heading
from tui.console.theme import Look


def report(out: Output, rules: Rules) -> None:
    keeps = {spell_dice(dice): paid.points for dice, paid in scoring_keeps(rules, rules.dice)}
    out.answer(
        {"rules": to_plain(rules, every=True), "keeps": keeps},
        lambda: Group(heading(f"Farkle, {title(rules)}"), Text(), rule_book(rules, out.look)),
    )


def export(rules: Rules) -> None:
    print(to_toml(rules), end="")


def list_presets(out: Output) -> None:
    table = grid(out.look, "Preset", ">Target", "What is different")
    for name, rules in PRESETS.items():
        table.add_row(Text(name, "prompt"), f"{rules.target:,}", ABOUT[name])
    aliases = " ".join(f"{alias} is another name for {name}." for alias, name in ALIASES.items())
    footer = Text(f"{aliases} See one with: farkle rules box", "faint")
    presets = {name: to_plain(rules, every=True) for name, rules in PRESETS.items()}
    saved = saved_rules()
    own = f"Your own: {listed(saved)}." if saved else "Make your own with: farkle rules edit"
    out.answer(
        {"presets": presets, "aliases": ALIASES, "saved": saved},
        lambda: Group(table, Text(), Text(printable(own)), footer),
    )


def rule_book(
    rules: Rules, look: Look, joker: bool = False, badges: tuple[str, ...] = ()
) -> RenderableType:
    """The whole card, for a whole screen. `panels/card.py` and the page lay it out narrower."""
    card = rule_card(rules, joker, badges)
    others = grid(look, "Hand", "Such as", ">Points")
    for hand in card.hands:
        others.add_row(hand.name, spell_dice(hand.dice), Text(hand.pays, "points"))
    alike = grid(look, "Alike", *(f">{face}s" for face in FACES))
    for row in card.alike:
        alike.add_row(f"{row.count} of a kind", *(Text(pays, "points") for pays in row.pays))
    tables = [part for table in (others, alike) if table.row_count for part in (table, Text())]
    return Group(*tables, *map(Text, card.sentences))
