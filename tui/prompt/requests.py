"""What the commands that make no move do: they ask the coach, or the room."""

from farkle.errors import IllegalAction
from farkle.game.turn_order import has_a_rival
from farkle.rooms import commands
from farkle.rooms.room import Refresh
from farkle.words.viewer import viewer_of
from tui.phones import PageChoice, bot_to_add
from tui.prompt import pages
from tui.session.session import Session


def ask(kind: type[commands.Command], session: Session, typed: str) -> None:
    session.room.obey(kind.parse(typed, session.room.status))


def switch_off(kind: type[commands.Switch], session: Session, _: str) -> None:
    session.room.obey(kind.off(session.room.status))


def show_rules(session: Session, typed: str) -> None:
    if typed:
        raise IllegalAction(f'{commands.ChooseRules.not_here} Type just "rules" to see the rules.')
    session.screen.show(pages.rules(session))


def choose_rules(session: Session, typed: str) -> None:
    if typed:
        ask(commands.ChooseRules, session, typed)
    else:
        show_rules(session, typed)


def add_bot(session: Session, typed: str) -> None:
    bot = typed or bot_to_add(session.usual_bot, at_the_host=session.room.status.hosting)
    ask(commands.AddBot, session, bot)


async def phones(session: Session, _: str) -> None:
    """Show the code that phones scan. If no page is served yet, start one."""
    room = session.room
    if room.page_url is None:
        PageChoice(web=True).apply(room)
        room.tell(Refresh())  # `PhonePage` follows the room, and says so if it can't
        await session.until(lambda: bool(room.page_url) or room.web_port is None)
        if session.shows_new_page:
            return
    if room.page_url:
        session.screen.show(pages.qr(session))


async def take_over(session: Session, _: str) -> None:
    assert session.network  # `host` is a command only at a network table
    await session.network.take_over()


def _allow_hints(session: Session) -> None:
    way = (
        'The host can type "hints" to allow them.'
        if session.network
        else 'Type "review" after the game.'
    )
    session.room.status.check_hints(way)


async def hint(session: Session, _: str = "") -> None:
    _allow_hints(session)
    state = pages.deciding(session)
    session.coach.hinted = state
    advice = await session.coach.advice(state)
    if session.table.state is state:
        session.screen.show(pages.hint(session, advice))


def chances(session: Session, _: str) -> None:
    _allow_hints(session)
    if not has_a_rival(session.table.state):
        raise IllegalAction("Win chances need two or more players.")
    session.coach.live = not session.coach.live
    session.say(f"Win chances are {'on' if session.coach.live else 'off'}.")
    session.changed()


def tutor(session: Session, _: str) -> None:
    viewer = viewer_of(session.room)
    if viewer.in_charge and not viewer.status.hints:
        session.room.obey(commands.SetHints(on=True))
        session.coach.tutor = False
    else:
        _allow_hints(session)
    session.coach.tutor = not session.coach.tutor
    session.say(f"The tutor is {'on' if session.coach.tutor else 'off'}.")
    session.changed()


async def review(session: Session, _: str) -> None:
    if not session.table.state.over and not session.room.status.hints:
        raise IllegalAction("The review is for after the game.")
    session.screen.show(pages.review(session, await session.coach.review(session.table)))
