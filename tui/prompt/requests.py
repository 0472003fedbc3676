"""What the commands that make no move do: they ask the coach, or the room."""

import re
from collections.abc import Sequence

from ai.players.endless import check_reachable
from ai.players.registry import needs_solution
from farkle.errors import BadInput, IllegalAction
from farkle.game.state import MOST_PLAYERS
from farkle.game.table import Seat
from farkle.rooms.network import NetworkRoom
from farkle.rulebook.rules import Rules
from farkle.storage.rules_file import load_rules
from farkle.text import LIKE_A_NUMBER, number
from tui.prompt import pages
from tui.session.session import Session


def network(session: Session) -> NetworkRoom:
    assert session.network  # the command's `place` has seen to it
    return session.network


def _allow_hints(session: Session) -> None:
    if not session.room.hints:
        why = (
            "The host allows them by typing hints."
            if session.network
            else "Type review afterwards."
        )
        raise IllegalAction(f"Hints are off at this table. {why}")


async def hint(session: Session, _: str = "") -> None:
    _allow_hints(session)
    state = pages.deciding(session)
    advice = await session.coach.advice(state)
    if session.table.state is state:
        session.screen.show(pages.hint(session, advice))


def chances(session: Session, _: str) -> None:
    _allow_hints(session)
    if len(session.table.state.players) == 1:
        raise IllegalAction("Win chances need a rival.")
    session.coach.live = not session.coach.live
    session.say(f"Win chances are {'on' if session.coach.live else 'off'}.")
    session.changed()


def tutor(session: Session, _: str) -> None:
    if session.room.host and not session.room.hints:
        session.room.host.set_hints(True)
        session.coach.tutor = False
    _allow_hints(session)
    session.coach.tutor = not session.coach.tutor
    session.say(f"The tutor is {'on' if session.coach.tutor else 'off'}.")
    session.changed()


async def review(session: Session, _: str) -> None:
    if not session.table.state.over and not session.room.hints:
        raise IllegalAction("The review is for after the game.")
    session.screen.show(pages.review(session, await session.coach.review(session.table)))


def again(session: Session, typed: str) -> None:
    """`again`, `again 5000`, `again Bob`, or both."""
    target, words = None, []
    for word in re.findall(rf"{LIKE_A_NUMBER}(?!\S)|\S+", typed):
        try:
            points = number(word)
        except BadInput:
            points = 0
        if points > MOST_PLAYERS:  # a smaller number is a seat, or part of a name
            target = points
        elif word.lower() not in ("to", "with", "first", "starts"):
            words.append(word)
    if target and session.over:
        check_game(load_rules(session.room.rules, target=target), session.table.seats)
    session.room.again(target, " ".join(words) or None)


def check_game(rules: Rules, seats: Sequence[Seat]) -> None:
    """Raises BadInput if this game could not end, or is too large for a bot that must solve it."""
    loadouts = [seat.loadout for seat in seats]
    check_reachable(rules, loadouts or [()])
    if any(seat.bot and needs_solution(seat.bot) for seat in seats):
        from ai.players.perfect import check_size

        check_size(rules, len(seats), loadouts)
