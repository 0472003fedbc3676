"""The rules in force, in words. It is made from the rules, so it can't disagree with play."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import Group, RenderableType
from rich.text import Text

from farkle.game.notation import spell_dice
from farkle.rulebook.odds import throws
from farkle.rulebook.rules import ALIASES, PRESETS, Rules, title
from farkle.rulebook.scoring import FACES, Dice, alike_points, hands, score
from farkle.storage.rules_file import to_toml
from farkle.words.narration import dice_count
from tui.console.output import Output, grid, heading
from tui.console.theme import Look

_ABOUT = {
    "classic": "the default, and the dice game of Kingdom Come: Deliverance",
    "party": "big hands: three pairs, two triples, flat four of a kind",
    "box": "the boxed game: 500 to open, three 1s pay 300",
    "facebook": "300 to bank, and three farkles in a row cost 500",
    "zilch": "like facebook, and a first throw of nothing pays 500",
    "greed": "five dice, 300 to open",
    "minimal": "only 1s, 5s and three of a kind",
}
_ENDINGS = {
    "instant": "The first to bank {:,} wins.",
    "last-turn": "Once someone has {:,}, everyone else gets one last turn.",
    "finish-round": "Once someone has {:,}, the round is played out.",
}


def report(out: Output, rules: Rules) -> None:
    every = (dice for count in range(1, rules.dice + 1) for dice, _ in throws(count))
    keeps = {spell_dice(dice): paid.points for dice in every if (paid := score(rules, dice))}
    out.answer(
        {"rules": asdict(rules), "keeps": keeps},
        lambda: Group(heading(f"Farkle, {title(rules)}"), Text(), rule_book(rules, out.look)),
    )


def export(rules: Rules) -> None:
    print(to_toml(rules), end="")


def list_presets(out: Output) -> None:
    table = grid(out.look, "Preset", ">Target", "What marks it out")
    for name, rules in PRESETS.items():
        table.add_row(Text(name, "prompt"), f"{rules.target:,}", about(name))
    aliases = " ".join(f"{alias} is another name for {name}." for alias, name in ALIASES.items())
    footer = Text(f"{aliases} See one with: farkle rules --rules box", "faint")
    out.answer(
        {"presets": {name: asdict(rules) for name, rules in PRESETS.items()}, "aliases": ALIASES},
        lambda: Group(table, Text(), footer),
    )


def about(preset: str) -> str:
    return _ABOUT[preset]


def rule_book(rules: Rules, look: Look) -> RenderableType:
    alike = grid(look, "Alike", *(f">{face}s" for face in FACES))
    for count in range(3, rules.dice + 1):
        # What the dice really pay, which for four 1s may be a triple and a single.
        paid = [score(rules, (face,) * count) for face in FACES]
        if any(alike_points(rules.scoring, face, count) for face in FACES):
            cells = [Text(f"{each.points:,}" if each else "-", "points") for each in paid]
            alike.add_row(f"{count} of a kind", *cells)
    others = grid(look, "Hand", "Such as", ">Points")
    for name, dice, points in _other_hands(rules):
        others.add_row(name, spell_dice(dice), Text(f"{points:,}", "points"))
    tables = [part for table in (others, alike) if table.row_count for part in (table, Text())]
    return Group(*tables, *map(Text, _how_to_play(rules)))


def _other_hands(rules: Rules) -> list[tuple[str, Dice, int]]:
    """One example of each hand that is not three or more alike."""
    found: dict[str, tuple[str, Dice, int]] = {}
    for dice, hand in hands(rules.scoring).items():
        if len(dice) <= rules.dice and (len(dice) == 1 or len(set(dice)) > 1):
            found[hand.name] = hand.name, dice, hand.points
    rows = sorted(found.values(), key=lambda row: (len(row[1]) > 1, len(row[1]) > 1 and row[2]))
    paid = ((dice, score(rules, dice)) for dice, _ in throws(rules.dice))
    nothing = (dice for dice, each in paid if each and each.parts[0].name == "no score")
    if rules.scoring.no_score and (example := next(nothing, None)):
        rows.append((f"nothing, with all {rules.dice} dice", example, rules.scoring.no_score))
    return rows


def _how_to_play(rules: Rules) -> Iterator[str]:
    yield f"Throw {dice_count(rules.dice)}, and set aside at least one that scores."
    yield "Then keep them and throw the rest, or bank and end your turn."
    yield "A throw with nothing that scores is a farkle: the turn's points are lost."
    yield f"When every die has scored (hot dice), you {rules.hot_dice} throw them all again."
    yield from _conditions(rules)


def _conditions(rules: Rules) -> Iterator[str]:
    if rules.opening > rules.bank_minimum:
        yield f"Your first bank must be {rules.opening:,} or more."
    if rules.bank_minimum:
        yield f"Every bank must be {rules.bank_minimum:,} or more."
    if rules.farkle_penalty:
        streak = rules.farkle_streak
        cause = f"{streak} farkles in a row cost" if streak > 1 else "A farkle costs"
        yield f"{cause} {rules.farkle_penalty:,}, down to a score of {rules.score_floor:,}."
    if rules.head_start:
        yield f"Everyone but the first player starts with {rules.head_start:,}."
    if rules.rounds:
        yield f"The highest score after round {rules.rounds} wins."
    else:
        yield _ENDINGS[rules.ending].format(rules.target)


def summary(rules: Rules) -> str:
    """What someone joining a table most needs to know."""
    special = [name for name, dice, _ in _other_hands(rules) if len(dice) > 1]
    scoring = [f"Also scoring: {', '.join(special)}."] if special else []
    hot = ["Hot dice must be thrown."] if rules.hot_dice == "must" else []
    return " ".join([*_conditions(rules), *hot, *scoring])
