"""What the commands that make no move do: they ask the coach, or the room."""

from farkle.errors import IllegalAction
from net.room import NetworkRoom
from tui.session import pages
from tui.session.session import Session


def network(session: Session) -> NetworkRoom:
    assert session.network  # the command's `place` has seen to it
    return session.network


def _allow_hints(session: Session) -> None:
    if not session.room.hints:
        raise IllegalAction("Hints are off at this table. The host can allow them: hints.")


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
    _allow_hints(session)
    session.coach.tutor = not session.coach.tutor
    session.say(f"The tutor is {'on' if session.coach.tutor else 'off'}.")
    session.changed()


async def review(session: Session, _: str) -> None:
    if not session.table.state.over and not session.room.hints:
        raise IllegalAction("The review is for after the game.")
    session.screen.show(pages.review(session, await session.coach.review(session.table)))
