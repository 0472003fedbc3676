"""`farkle strategy`: a one-page cheat sheet."""

from collections.abc import Iterator
from dataclasses import asdict

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai.coaching.cheat_sheet import Dilemma, Sheet, cheat_sheet
from ai.points.turn import counts
from farkle.game.notation import spell_dice
from farkle.rulebook.odds import farkle_chance
from farkle.rulebook.rules import Rules, preset_name
from farkle.text import listed
from tui.console.charts import bar, plural, room
from tui.console.output import Output, grid, heading
from tui.console.theme import Look

_DILEMMAS = 8
_HOT_STAKES = (500, 1000, 2000, 5000)


def report(out: Output, rules: Rules) -> None:
    with out.progress("Solving") as progress:
        sheet = cheat_sheet(rules, progress)
    data = {
        "expected": sheet.turn.expected,
        "farkle_rate": sheet.farkle_rate,
        "long_run": sheet.long_run,
        "bank_at": sheet.bank_at,
        "myopic": sheet.myopic,
        "myopic_expected": sheet.myopic_expected,
        "dilemmas": [asdict(dilemma) for dilemma in sheet.dilemmas[:_DILEMMAS]],
        "exact": sheet.exact,
    }
    out.answer(data, lambda: Group(*_page(rules, sheet, out.look, out.console.width)))


def _banking(rules: Rules, sheet: Sheet, look: Look, width: int) -> Table:
    table = grid(look, "Left to throw", ">Bank at", ">Myopic rule", ">Farkle risk", "")
    for count, least, even in zip(counts(rules), sheet.bank_at, sheet.myopic, strict=True):
        risk = farkle_chance(rules, count)
        table.add_row(
            plural(count, "die", "dice") + " (hot)" * (count == rules.dice),
            Text("never" if least is None else f"{least:,}", "points"),
            "never" if even is None else f"{even:,.1f}",
            f"{risk:.1%}",
            bar(look, risk, room(width, 54), "bad"),
        )
    return table


def _fresh_dice(rules: Rules, sheet: Sheet) -> str:
    gains = [(stake, sheet.turn.look_ahead(stake, rules.dice) - stake) for stake in _HOT_STAKES]
    worths = [f"{gain:+,.0f} on {stake:,}" for stake, gain in gains]
    return (
        f"With nothing at stake, {sheet.turn.expected:,.0f} points. "
        f"After hot dice, throwing on averages {listed(worths)}."
    )


def _keeping(dilemmas: list[Dilemma], look: Look) -> Table:
    table = grid(look, "Threw", "Could keep", "Keep only", ">With at stake", ">Gains", ">Turns")
    for dilemma in dilemmas:
        low, high = dilemma.stakes
        table.add_row(
            plural(dilemma.dice, "die", "dice"),
            spell_dice(dilemma.most),
            Text(spell_dice(dilemma.keep), "prompt"),
            f"{low:,}" if low == high else f"{low:,} to {high:,}",
            Text(f"{dilemma.gain:,.0f}", "points"),
            f"{dilemma.share:.1%}",
        )
    return table


def _small_print(rules: Rules, sheet: Sheet) -> str:
    notes = ["This is play for points. Near the end of a game, ask `farkle advise`."]
    if rules.opening > rules.bank_minimum:
        notes.append(f"Your first bank must be {rules.opening:,} or more.")
    if rules.farkle_penalty:
        notes.append("With the penalty looming, bank sooner.")
    if not sheet.exact:
        notes.append("These rules allow so many stakes that the figures are close, not exact.")
    return " ".join(notes)


def _page(rules: Rules, sheet: Sheet, look: Look, width: int) -> Iterator[RenderableType]:
    expected = sheet.turn.expected
    penalty = f" With the farkle penalty, the long run is {sheet.long_run:,.1f} a turn."
    yield heading(f"How to play a turn under {preset_name(rules) or 'house'} rules")
    yield Text.assemble(
        "Best play averages ",
        (f"{expected:,.1f} points", "points"),
        f" a turn, and {sheet.farkle_rate:.1%} of turns end in a farkle.",
        penalty if rules.farkle_penalty else "",
    )
    yield from ("", heading("When to bank"), _banking(rules, sheet, look, width))
    yield Text(
        "The myopic rule takes the most, and throws while the next throw alone gains more than "
        f"it risks. It averages {sheet.myopic_expected:,.1f}, "
        f"so it costs {max(expected - sheet.myopic_expected, 0):,.1f} points a turn."
    )
    yield from ("", heading("What fresh dice are worth"), Text(_fresh_dice(rules, sheet)))
    yield from ("", heading("What to keep"))
    if sheet.dilemmas:
        yield Text("When you bank, take the most. When you throw on, less is often more:")
        yield _keeping(sheet.dilemmas[:_DILEMMAS], look)
    else:
        yield Text("Take the keep that pays most.")
    yield from ("", Text(_small_print(rules, sheet), "faint"))
