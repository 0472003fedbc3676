"""`farkle odds`: the exact chances of a throw, and real throws beside them."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai.coaching.throw_odds import Risks, throw_odds
from ai.turn.throw_counts import Counts, Pattern, surprise
from farkle.rulebook.dice import Loadout, dice_names
from farkle.rulebook.presets import rules_called
from farkle.rulebook.rules import Rules
from farkle.rulebook.shapes import FACES
from farkle.statistics.fair_dice import SURPRISING, overall_p
from farkle.text import dice_count, percent, plural
from farkle.words.rule_card import further_risks
from tui.analysis.shared import badge_lines
from tui.console.charts import bar, one_in, room
from tui.console.output import Output, grid, heading
from tui.console.theme import Look

ByDice = dict[int, Counts]

_NAMES = {"3_alike": "three of a kind", "4_alike": "four of a kind", "5_alike": "five of a kind"}
_NAMES |= {"6_alike": "six of a kind", "straight": "straight 1-6"}


def report(
    out: Output,
    rules: Rules,
    *,
    check: int | None = None,
    seed: int | None = None,
    loadout: Loadout = (),
) -> None:
    with out.progress("Throwing") as progress:
        found = throw_odds(rules, loadout, check, seed, progress)
    by_count = found.dice.items()
    exact = {count: each.exact for count, each in by_count}
    thrown = {count: each.thrown for count, each in by_count if each.thrown}
    beside = {count: each.beside_triple for count, each in by_count if each.beside_triple}
    risks = {count: each.risks for count, each in by_count}
    dice = {count: each.safest for count, each in by_count}

    def page() -> Iterator[RenderableType]:
        look, width = out.look, out.console.width
        yield heading(f"The risk of a farkle under {rules_called(rules)}")
        yield from badge_lines(["you"], [loadout], rules)
        if loadout:
            yield from _by_dice_left(risks, look)
        else:
            rows = [(dice_count(n), "farkle", exact[n], thrown.get(n)) for n in exact]
            yield _chances("Throwing", rows, look, width)
        if beside:
            yield from (
                "",
                heading("With three of a kind set aside, which you can add to"),
                _beside(beside, look),
            )
        yield from map(Text, further_risks(rules))
        yield from _throws(dice, exact, thrown, look, width)

    out.answer(found.to_dict(), lambda: Group(*page()))


def _by_dice_left(risks: dict[int, Risks], look: Look) -> Iterator[RenderableType]:
    table = grid(look, "Throwing", ">At best", "With", ">At worst")
    for count, choices in risks.items():
        (least, dice), (most, _) = choices[0], choices[-1]
        names = dice_names(die.name for die in dice)
        table.add_row(dice_count(count), percent(least, 2), names, percent(most, 2))
    yield table


def _beside(risks: dict[int, dict[int, float]], look: Look) -> Table:
    table = grid(look, "Throwing", *(f">{face}s" for face in FACES))
    for count, by_face in risks.items():
        table.add_row(dice_count(count), *map(percent, by_face.values()))
    return table


def _events(found: Counts) -> dict[str, int]:
    named = (
        found.combinations | found.hands | {"toxic dice": found.toxic, "a winning hand": found.wins}
    )
    hands = {_NAMES.get(key, key.replace("_", " ")): ways for key, ways in named.items()}
    return {
        "farkle": found.farkles,
        "can't bank": found.no_bank,
        "hot dice": found.hot_dice,
        **hands,
    }


def _chances(
    first: str, rows: list[tuple[str, str, Counts, Counts | None]], look: Look, width: int
) -> Table:
    """Each row is a label, the event, and its exact and thrown counts."""
    checked, fair = any(thrown for *_, thrown in rows), bool(rows[0][2].patterns)
    columns = [">Ways"] if fair else []
    columns += [">Chance", ">Thrown"] if checked else [">Chance"]
    table = grid(look, first, *columns, ">Odds", "")
    table.columns[0].min_width = len("four and a pair") if width >= 80 else None
    for label, event, exact, thrown in rows:
        ways = _events(exact)[event]
        chance, places = ways / exact.throws, 3 if checked else 2
        seen = [percent(_events(thrown).get(event, 0) / thrown.throws, places)] if thrown else []
        style = {"farkle": "bad", "hot dice": "hot"}.get(event, "points")
        drawn = bar(look, chance / (2 / 3), room(width, 54 + 11 * checked), style)
        counted = [f"{ways:,}"] if fair else []
        table.add_row(label, *counted, percent(chance, places), *seen, one_in(chance), drawn)
    return table


def _sum(pattern: Pattern | None, look: Look) -> str:
    if not pattern:
        return ""
    times = look.glyph("×", "x")
    return f"{pattern.arrangements:>3} {times} {pattern.assignments:>3} = {pattern.ways:>6,}"


def _patterns(found: Counts, look: Look, width: int) -> Table:
    table = grid(look, "Pattern", ">Ways", ">Chance", ">Farkles", "")
    table.columns[3].min_width = len("180 x 100 = 10,000") if width >= 80 else None
    for name, pattern in found.patterns.items():
        chance = pattern.ways / found.throws
        lost = Text(_sum(found.farkle_patterns.get(name), look), "bad")
        drawn = bar(look, chance, room(width, 63), "other")
        table.add_row(name, _sum(pattern, look), percent(chance, 2), lost, drawn)
    return table


def _verdict(exact: ByDice, thrown: ByDice) -> Text:
    surprises = [
        (surprise(_events(seen).get(event, 0), seen.throws, ways / exact[n].throws), event, n)
        for n, seen in thrown.items()
        for event, ways in _events(exact[n]).items()
        if ways
    ]
    done = f"Thrown {plural(thrown[max(thrown)].throws, 'time')} for each number of dice"
    if (overall := overall_p(p for p, _, _ in surprises)) is None:
        return Text(f"{done}: too few throws to tell if they match the exact chances.", "faint")
    if overall >= SURPRISING:
        return Text(f"{done}: the results match the exact chances, apart from normal luck.", "good")
    _, event, count = min(each for each in surprises if each[0] is not None)
    return Text(
        f"{done}: '{event}' with {dice_count(count)} is unusually far off. "
        f"Luck does that in about {one_in(SURPRISING)} checks.",
        "warning",
    )


def _throws(
    dice: dict[int, Loadout], exact: ByDice, thrown: ByDice, look: Look, width: int
) -> Iterator[RenderableType]:
    for count, found in exact.items():
        names = dice_names(die.name for die in dice[count])
        what = names or f"{found.throws:,} equally likely throws"
        yield from ("", heading(f"{dice_count(count)}: {what}"))
        events = [event for event, ways in _events(found).items() if ways or event == "farkle"]
        yield _chances("Shows", [(e, e, found, thrown.get(count)) for e in events], look, width)
        if count > 1 and found.patterns:
            yield from ("", _patterns(found, look, width))
    if dice[1]:
        first = "A joker counts towards every combination that it can make."
    else:
        first = (
            "Ways is how many different throws show it. In a pattern, dice with the same letter "
            f"match. Its ways are the orders that the letters can come in {look.glyph('×', 'x')} "
            "the numbers that they can stand for."
        )
    yield ""
    yield Text(
        f"{first} Hot dice means that every die scores. A throw can show two things at once, and "
        "combinations are counted even if they score nothing in these rules.",
        "faint",
    )
    if any(found.no_bank for found in exact.values()):
        yield Text(
            '"Can\'t bank" means that some dice score, but these rules make you throw again.',
            "faint",
        )
    if thrown:
        yield ""
        yield _verdict(exact, thrown)
