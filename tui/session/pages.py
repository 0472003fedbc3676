"""The answers to `?`, `hint`, `odds`, `rules`, `scores`, `dice`, `log`, `who` and `review`."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from farkle.errors import IllegalAction
from farkle.game.notation import spell, spell_dice
from farkle.game.state import State
from farkle.rulebook.odds import dice_after, farkle_chance
from farkle.rulebook.scoring import keeps
from farkle.words import narration
from tui.console.score_sheet import whole_sheet
from tui.reports.rules import rule_book
from tui.session import lobby
from tui.session.session import Page, Session

if TYPE_CHECKING:
    from ai.coaching.advice import Advice
    from ai.coaching.review import Review

HINTED_MOVES = 3
LOGGED_LINES = 1000


def deciding(session: Session) -> State:
    state = session.table.state
    if not state.showing:
        raise IllegalAction("The game is over." if state.over else "No dice are showing yet.")
    return state


def choices(session: Session) -> Page:
    state = deciding(session)
    rules, lines = state.rules, []
    options = keeps(rules, state.showing)
    pad = 0 if session.look.plain else max(map(len, options)) * 2
    for dice, paid in options.items():
        left = dice_after(rules, state.dice_left, len(dice))
        hot = " (hot dice)" if len(dice) == state.dice_left else ""
        then = f"{narration.dice_count(left)} left{hot}, {narration.risk(rules, left)} farkle risk"
        keep = f"keep {spell_dice(dice) + ':':<{pad}}"
        points = f" {paid.points:>{5 if pad else 0},}"
        lines.append(Text.assemble((keep, "prompt"), (points, "points"), f" points, {then}"))
    return Page("Your keeps", lambda width: Group(*lines), fleeting=True)


def hint(session: Session, advice: "Advice") -> Page:
    lines = []
    for rank, move in enumerate(advice.moves[:HINTED_MOVES], 1):
        win = "" if move.win is None else f"wins {move.win:.1%}, "
        about = f" {win}{move.expected:,.0f} points expected this turn"
        lines.append(
            Text.assemble(f"{rank}. ", (f"{spell(move.action) + ':':<17}", "prompt"), about)
        )
    title = "Hint" if advice.exact else "Hint (approximate)"
    return Page(title, lambda width: Group(*lines, Text(advice.why)), fleeting=True)


def odds(session: Session) -> Page:
    rules, look = session.room.rules, session.look
    lines = []
    for count in range(rules.dice, 0, -1):
        bar = "" if look.plain else look.bar(farkle_chance(rules, count), 24)
        words = f"{narration.dice_count(count) + ':':<7} {narration.risk(rules, count):>4} "
        lines.append(Text.assemble(words, (bar, "bad")))
    return Page("The risk of a farkle", lambda width: Group(*lines))


def rules(session: Session) -> Page:
    return Page("Rules", lambda width: rule_book(session.room.rules, session.look))


def scores(session: Session) -> Page:
    table = session.table
    return Page("Scores", lambda width: whole_sheet(table, session.look, width), from_end=True)


def dice(session: Session) -> Page:
    state = session.table.state
    words = narration.result(state) if state.over else narration.tell_dice(state)
    return Page("Dice", lambda width: Text(words), fleeting=True)


def log(session: Session) -> Page:
    told = session.log[-LOGGED_LINES:]
    return Page("Log", lambda width: Group(*told), from_end=True)


def who(session: Session) -> Page:
    network = session.network
    assert network
    return Page(
        "Who is here", lambda width: Group(*lobby.ways_in(network), *lobby.roll_call(network))
    )


def review(session: Session, found: "Review") -> Page:
    from tui.reports.review import render

    return Page("Review", lambda width: render(found, session.look, width))
