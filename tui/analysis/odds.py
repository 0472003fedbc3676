"""`farkle odds`: the exact chances of a throw, and real throws beside them."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai.points.throw_counts import Counts, Pattern, exact_counts, surprise, thrown_counts
from ai.points.turn import counts
from farkle.rulebook.rules import Rules, preset_name
from tui.console.charts import bar, one_in, percent, plural, room
from tui.console.output import Output, grid, heading
from tui.console.theme import Look

ByDice = dict[int, Counts]

_SURPRISING = 0.01  # luck strays so far in about this share of whole checks
_NAMES = {"3_alike": "three alike", "4_alike": "four alike", "5_alike": "five alike"}
_NAMES |= {"6_alike": "six alike", "straight": "straight 1-6"}
_CHECKED = ("throws", "farkles", "hot_dice", "combinations", "hands")


def report(out: Output, rules: Rules, *, check: int | None = None, seed: int | None = None) -> None:
    exact = {count: exact_counts(rules, count) for count in reversed(counts(rules))}
    data = {str(count): asdict(found) for count, found in exact.items()}
    thrown: ByDice = {}
    if check:
        with out.progress("Throwing") as progress:
            for count in exact:

                def advance(share: float) -> None:
                    progress((len(thrown) + share) / len(exact))

                thrown[count] = thrown_counts(rules, count, check, seed, advance)
                data[str(count)]["check"] = {key: getattr(thrown[count], key) for key in _CHECKED}
    width = out.console.width
    out.answer({"dice": data}, lambda: Group(*_page(rules, exact, thrown, out.look, width)))


def _events(found: Counts) -> dict[str, int]:
    named = found.combinations | found.hands
    hands = {_NAMES.get(key, key.replace("_", " ")): ways for key, ways in named.items()}
    return {"farkle": found.farkles, "hot dice": found.hot_dice, **hands}


def _chances(
    first: str, rows: list[tuple[str, str, Counts, Counts | None]], look: Look, width: int
) -> Table:
    """Each row is a label, the event, and its exact and thrown counts."""
    checked = any(thrown for *_, thrown in rows)
    table = grid(look, first, ">Ways", ">Chance", *[">Thrown"] * checked, ">Odds", "")
    table.columns[0].min_width = len("four and a pair") if width >= 80 else None
    for label, event, exact, thrown in rows:
        ways = _events(exact)[event]
        chance, places = ways / exact.throws, 3 if checked else 2
        seen = [percent(_events(thrown).get(event, 0) / thrown.throws, places)] if thrown else []
        style = {"farkle": "bad", "hot dice": "hot"}.get(event, "points")
        drawn = bar(look, chance / (2 / 3), room(width, 54 + 11 * checked), style)
        table.add_row(label, f"{ways:,}", percent(chance, places), *seen, one_in(chance), drawn)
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
        table.add_row(name, _sum(pattern, look), percent(chance), lost, drawn)
    return table


def _verdict(exact: ByDice, thrown: ByDice) -> Text:
    surprises = [
        (surprise(_events(seen).get(event, 0), seen.throws, ways / exact[n].throws), event, n)
        for n, seen in thrown.items()
        for event, ways in _events(exact[n]).items()
        if ways
    ]
    least, event, count = min(surprises)
    done = f"Thrown {plural(thrown[count].throws, 'time')} for each number of dice"
    if least * len(surprises) >= _SURPRISING:
        return Text(f"{done}: every count is as close to the exact one as luck allows.", "good")
    return Text(
        f"{done}: '{event}' with {plural(count, 'die', 'dice')} is unusually far off. "
        f"Luck does that in about {one_in(_SURPRISING)} checks.",
        "warning",
    )


def _page(
    rules: Rules, exact: ByDice, thrown: ByDice, look: Look, width: int
) -> Iterator[RenderableType]:
    yield heading(f"The risk of a farkle under {preset_name(rules) or 'house'} rules")
    risks = [(plural(n, "die", "dice"), "farkle", exact[n], thrown.get(n)) for n in exact]
    yield _chances("Throwing", risks, look, width)
    for count, found in exact.items():
        yield ""
        yield heading(f"{plural(count, 'die', 'dice')}: {found.throws:,} equally likely throws")
        events = [event for event, ways in _events(found).items() if ways or event == "farkle"]
        yield _chances("Shows", [(e, e, found, thrown.get(count)) for e in events], look, width)
        if count > 1:
            yield ""
            yield _patterns(found, look, width)
    yield ""
    yield Text(
        f"A pattern's ways are the arrangements of its letters {look.glyph('×', 'x')} the "
        "assignments of faces to them. Hot dice means that every die scores. A throw can show "
        "two things at once, and combinations are counted whether or not these rules pay them.",
        "faint",
    )
    if thrown:
        yield ""
        yield _verdict(exact, thrown)
