"""`farkle strategy`: a one-page cheat sheet."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Table
from rich.text import Text

from ai import SOLVING
from ai.coaching.cheat_sheet import ByCount, Closing, DiceLeft, Piggyback, Strategy, cheat_sheet
from ai.coaching.dilemmas import Dilemma
from farkle.rulebook.dice import Loadout, dice_names, spell_dice
from farkle.rulebook.presets import rules_called
from farkle.rulebook.rules import Rules
from farkle.text import dice_count, listed, percent
from tui.analysis.shared import dice_lines
from tui.console.charts import bar, room
from tui.console.output import Output, grid, heading
from tui.console.theme import Look

_MOST_ROWS = 12
_CLOSING_DICE = 4  # with more dice left than this, a bank near the target is very rare


def report(out: Output, rules: Rules, *, loadout: Loadout = (), cap: int | None = None) -> None:
    with out.progress(SOLVING) as progress:
        sheet = cheat_sheet(rules, progress, loadout=loadout, cap=cap)
    out.answer(sheet.to_dict(), lambda: Group(*_page(sheet, out.look, out.console.width)))


def _stake(least: int | None, cap: int | None = None) -> Text:
    otherwise = "the limit" if cap else "never"
    return Text(otherwise if least is None else f"{least:,}", "points")


def _left(count: int, of: int) -> str:
    return dice_count(count) + (" (hot)" if count == of else "")


def _banking(sheet: Strategy, look: Look, width: int) -> Table:
    table = grid(look, "Left to throw", ">Bank at", ">Simple rule", ">Farkle risk", "")
    rows = zip(sheet.bank_at, sheet.myopic, sheet.risks, strict=True)
    for count, (least, even, risk) in enumerate(rows, 1):
        table.add_row(
            _left(count, sheet.rules.dice),
            _stake(least, sheet.cap),
            "never" if even is None else f"{even:,.1f}",
            percent(risk, 1),
            bar(look, risk, room(width, 54), "bad"),
        )
    return table


def _by_throws(rows: list[ByCount], cap: int | None, look: Look) -> Iterator[RenderableType]:
    yield Text("The table above is for your first throw. As your throws run out, bank at:")
    counts = range(1, len(rows[0]) + 1)
    table = grid(look, ">Throws left", *(f">{dice_count(count)}" for count in counts))
    for left, row in reversed(list(enumerate(rows, 1))):
        table.add_row(str(left), *(_stake(least, cap) for least in row))
    yield table


def _which_dice(rows: list[DiceLeft], cap: int | None, look: Look) -> Table:
    table = grid(look, "Left to throw", ">Bank at", ">Farkle risk")
    for row in sorted(rows[:_MOST_ROWS], key=lambda row: (row.dice, row.sets)):
        dice = dice_names(row.names) or dice_count(row.dice)
        beside = f", adding to {spell_dice(row.sets)}" if row.sets else ""
        table.add_row(dice + beside, _stake(row.bank_at, cap), percent(row.farkle, 1))
    return table


def _fresh_dice(sheet: Strategy) -> str:
    worths = [f"{gain:,.0f} with {stake:,} so far" for stake, gain in sheet.hot_gains.items()]
    hot = (
        f" After hot dice, throwing again adds this much on average: {listed(worths)}."
        if worths
        else ""
    )
    return f"A new turn averages {sheet.expected:,.0f} points.{hot}"


def _keeping(dilemmas: list[Dilemma], look: Look) -> Table:
    table = grid(look, "Threw", "Could keep", "Keep only", ">Points so far", ">Gains", ">How often")
    for dilemma in dilemmas:
        low, high = dilemma.stakes
        table.add_row(
            dice_count(dilemma.dice) + (f", throw {dilemma.throw}" if dilemma.throw else ""),
            spell_dice(dilemma.most),
            Text(spell_dice(dilemma.keep), "prompt"),
            f"{low:,}" if low == high else f"{low:,} to {high:,}",
            Text(f"{dilemma.gain:,.0f}", "points"),
            percent(dilemma.share, 1),
        )
    return table


def _what_to_keep(sheet: Strategy, look: Look) -> Iterator[RenderableType]:
    if sheet.keep_first:
        order = ", then ".join(dice_names([name]) for name in sheet.keep_first)
        yield Text(f"When dice show the same number, first set aside {order}.")
    if sheet.dilemmas:
        yield Text("When you bank, take every scoring die. To throw again, often keep fewer:")
        yield _keeping(sheet.dilemmas, look)
    elif sheet.loadout and not sheet.rules.keep_all:
        yield Text('How many to keep depends on which dice show what: ask "farkle advise".')
    else:
        yield Text("Keep the dice that score the most.")


def _piggybacking(found: Piggyback, cap: int | None, look: Look) -> Iterator[RenderableType]:
    yield Text(
        "Piggyback when the last player banked this much or more. The next player can piggyback "
        "on you too, so use this table to decide when to bank."
    )
    table = grid(look, "Left to throw", ">Piggyback at", ">Bank at")
    for count, (take, bank) in enumerate(zip(found.take_at, found.bank_at, strict=True), 1):
        table.add_row(_left(count, len(found.take_at)), _stake(take), _stake(bank, cap))
    yield table


def _closing(rows: list[Closing], look: Look) -> Iterator[RenderableType]:
    yield Text(
        "To finish in the fewest turns, find what you need and how many dice are left. Bank if "
        "you have that many points this turn. If not, throw again."
    )
    counts = range(1, min(len(rows[0].bank_at), _CLOSING_DICE) + 1)
    columns = (f">{dice_count(count)}" for count in counts)
    table = grid(look, ">You need", ">Turns", ">In one turn", *columns)
    for row in rows:
        banks = map(_stake, row.bank_at[:_CLOSING_DICE])
        table.add_row(f"{row.needed:,}", f"{row.turns:.2f}", percent(row.this_turn, 0), *banks)
    yield table
    easiest = sorted(row.needed for row in sorted(rows, key=lambda row: row.turns)[:3])
    yield Text(
        f"It is easiest to finish when you need {listed([f'{n:,}' for n in easiest], 'or')}."
    )


def _page(sheet: Strategy, look: Look, width: int) -> Iterator[RenderableType]:
    rules, expected = sheet.rules, sheet.expected
    yield heading(f"How to play a turn under {rules_called(rules)}")
    yield from dice_lines(["you"], [sheet.loadout], rules)
    summary = Text.assemble(
        f"Counting up to {sheet.cap:,} a turn, best play averages "
        if sheet.cap
        else "Best play averages ",
        (f"{expected:,.1f} points", "points"),
        f" a turn, and {percent(sheet.farkle_rate, 1)} of turns end in a farkle.",
    )
    if rules.farkle_penalty and sheet.long_run is not None:
        summary.append(f" With the farkle penalty taken off, that is {sheet.long_run:,.1f} a turn.")
    if rules.throws == 1:
        yield Text("With only one throw there is little to choose: bank all that you can.")
        yield summary
        return
    yield from ("", heading("When to bank"))
    yield Text('Bank once your points this turn reach "Bank at". With fewer, throw again.')
    yield from (_banking(sheet, look, width), summary)
    yield Text(
        "The simple rule takes every scoring die, and looks only one throw ahead. It averages "
        f"{sheet.myopic_expected:,.1f}, which is {max(expected - sheet.myopic_expected, 0):,.1f} "
        "points a turn less."
    )
    if sheet.by_throws_left and len(sheet.by_throws_left) > 1:
        yield from ("", heading("It matters how many throws are left"))
        yield from _by_throws(sheet.by_throws_left, sheet.cap, look)
    if sheet.dice_left:
        varied = [row for row in sheet.dice_left if row.sets or sheet.keep_first]
        above = (
            "the dice most often left"
            if sheet.keep_first
            else "when you have no three of a kind to add to"
        )
        yield from ("", heading("It matters which dice"))
        yield from (
            Text(f"The table above is for {above}. These cases come up most:"),
            _which_dice(varied, sheet.cap, look),
        )
    if sheet.piggyback:
        yield from ("", heading("When to piggyback"))
        yield from _piggybacking(sheet.piggyback, sheet.cap, look)
    if sheet.finish:
        yield from ("", heading("How to hit the target exactly"), *_closing(sheet.finish, look))
    yield from ("", heading("What fresh dice are worth"), Text(_fresh_dice(sheet)))
    yield from ("", heading("What to keep"), *_what_to_keep(sheet, look))
    scope = 'This aims for the most points. Near the end of a game, ask "farkle advise".'
    yield from ("", Text(" ".join([scope, *sheet.notes]), "faint"))
