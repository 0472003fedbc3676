"""The answers to `?`, `hint`, `odds`, `rules`, `scores`, `dice`, `log`, `who` and `review`."""

from typing import TYPE_CHECKING

from rich.console import Group
from rich.text import Text

from farkle.game import refusals
from farkle.game.engine import legal_actions
from farkle.game.notation import spell
from farkle.game.state import State
from farkle.rulebook.odds import farkle_chance
from farkle.text import dice_count, percent
from farkle.words import narration
from farkle.words.preview import answers, picks
from farkle.words.standings import tell_places, tell_tally
from farkle.words.viewer import viewer_of
from tui.console.charts import bar
from tui.console.theme import styled
from tui.panels.score_sheet import whole_sheet
from tui.prompt.companion import how_to_follow
from tui.session import lobby
from tui.session.coaching import marked
from tui.session.screen import Page, phones_page
from tui.session.session import Session

if TYPE_CHECKING:
    from ai.coaching.advice import Advice
    from ai.coaching.review import Review

HINTED_MOVES = 3


def deciding(session: Session) -> State:
    return refusals.deciding(session.table.state)


def choices(session: Session) -> Page:
    state = deciding(session)
    if state.offer:
        return Page(
            "Your choices", lambda _: Group(*(styled(each.line) for each in answers(state))), True
        )
    # Of picks that differ only in the letters of dice that are alike, the engine lists one.
    by_move = {pick.move.command: pick for pick in picks(state)}
    listed = {move: by_move[move] for move in map(spell, legal_actions(state)) if move in by_move}
    pad = 0 if session.look.plain else max(map(len, listed)) + 1
    lines = [
        Text.assemble(
            (f"{move + ':':<{pad}}", "prompt"),
            (f" {pick.points:>{5 if pad else 0},}", "points"),
            f" points{pick.move.outcome}",
        )
        for move, pick in listed.items()
    ]
    return Page("Your choices", lambda width: Group(*lines), fleeting=True)


def hint(session: Session, advice: "Advice") -> Page:
    lines = []
    for rank, move in enumerate(advice.distinct[:HINTED_MOVES], 1):
        win = "" if move.win is None else f"wins {percent(move.win, 1)} of games, "
        turns = "" if move.turns is None else f"{move.turns:.2f} turns to go, "
        about = f" {win}{turns}averages {move.expected:,.0f} points this turn"
        lines.append(
            Text.assemble(f"{rank}. ", (f"{spell(move.action) + ':':<17}", "prompt"), about)
        )
    lines.append(Text(advice.explanation))
    if session.companion and session.look.plain:  # the full screen says it above the prompt
        lines.append(Text(how_to_follow(session.table.state, advice.moves[0].action)))
    return Page(marked("Hint", advice), lambda width: Group(*lines), fleeting=True, advises=True)


def odds(session: Session) -> Page:
    from farkle.words.rule_card import further_risks

    rules, look = session.room.status.rules, session.look
    lines = []
    if any(player.loadout or player.badge for player in session.view.players):
        lines.append(
            Text('These are for ordinary dice. Type "?" for the risk with your own.', "faint")
        )
    for count in range(rules.dice, 0, -1):
        risk = farkle_chance(rules, count)
        words = f"{dice_count(count) + ':':<7} {percent(risk):>4} "
        lines.append(Text.assemble(words, bar(look, risk, 24, "bad")))
    lines += [Text(words, "faint") for words in further_risks(rules)]
    return Page("The risk of a farkle", lambda width: Group(*lines))


def rules(session: Session) -> Page:
    from farkle.words.rule_card import card_for
    from tui.reports.rules import rule_book

    shown, joker, badges = card_for(session.room.table, session.room.status)
    return Page("Rules", lambda width: rule_book(shown, session.look, joker, badges))


def scores(session: Session) -> Page:
    table = session.table
    told = tell_places(table.state) + tell_tally(table.state, viewer_of(session.room).tally)
    notes = [Text(each.plain) for each in told]
    return Page(
        "Scores",
        lambda width: Group(whole_sheet(table, session.look, width), *notes),
        from_end=True,
    )


def dice(session: Session) -> Page:
    state = session.table.state
    words = narration.result(state) if state.over else narration.tell_dice(state)
    words = "\n".join([words, *narration.tell_brought(state)])
    return Page("Dice", lambda width: Text(words), fleeting=True)


def log(session: Session) -> Page:
    told = list(session.log)
    return Page("Log", lambda width: Group(*told), from_end=True)


def who(session: Session) -> Page:
    network = session.network
    assert network
    return Page(
        "Who is here",
        lambda width: Group(
            *lobby.ways_in(network.status, network.page_url), *lobby.roll_call(network)
        ),
    )


def qr(session: Session) -> Page:
    return phones_page(session.room.page_url or "", session.look)


def review(session: Session, found: "Review") -> Page:
    from tui.reports.review import render

    return Page("Review", lambda width: render(found, session.look, width, session.status.mine))
