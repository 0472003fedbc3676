"""The people at this keyboard: what they hear from the room, and the moves that they make.

Both screens, full and plain, drive one of these, so they play the same game.
"""

import asyncio
from collections import deque
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial
from typing import Any

from rich.text import Text

from ai import SOLVING
from farkle.errors import FarkleError, IllegalAction
from farkle.game.actions import Decision, Entry, Keep
from farkle.game.history import Step
from farkle.game.refusals import GAME_OVER
from farkle.game.state import State
from farkle.game.table import USUAL_BOT, Table
from farkle.rooms.bot_runner import MakeBot, in_background
from farkle.rooms.commands import ThrowDice
from farkle.rooms.network import NetworkRoom
from farkle.rooms.room import NO_SEAT, NOT_STARTED, NewGame, News, Room, submit_unless_doubted
from farkle.rooms.status import RoomStatus
from farkle.rulebook.dice import all_ordinary
from farkle.text import printable
from farkle.words import narration
from farkle.words.line import Line, Role, line
from farkle.words.prompts import bot_plays, enters_scores
from farkle.words.view import View, view
from farkle.words.viewer import Viewer, viewer_of
from tui.console.output import by_quarters
from tui.console.prompts import Left
from tui.console.theme import Look, styled
from tui.session import lobby
from tui.session.coaching import Coach
from tui.session.narration import approximation, broken_records, lesson
from tui.session.screen import Screen, page_address, phones_page

RECORDS_PATIENCE = 3.0  # seconds that a game's ending waits for its records
LOGGED_LINES = 1000
LONGEST_TUMBLE = 0.45  # seconds


class Session:
    """One sitting in a room: it keeps the log and the view, and runs the screen beside the game."""

    def __init__(
        self,
        room: Room,
        look: Look,
        coach: Coach,
        make_bot: MakeBot,
        screen: Callable[["Session"], Screen],
        *,
        newcomer: bool = False,
        usual_bot: str = USUAL_BOT,
        at_terminal: bool = False,  # a person is there to be asked, and not a script
        bell: bool = True,
    ) -> None:
        self.room = room
        self.network = room if isinstance(room, NetworkRoom) else None
        self.look = look
        self.coach = coach
        self.usual_bot = usual_bot
        self.at_terminal = room.own_throws = at_terminal
        self.shaking = False  # a person's own throw is on its way
        self.records: tuple[str, ...] | None = ()  # None while they are being looked up
        self.entering = asyncio.Lock()
        self.log: deque[Text] = deque(maxlen=LOGGED_LINES)
        self.finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._warned: set[str] = set()  # what needs asking for twice, and has been once
        self._bell, self._rung_for = bell, ("", 0)
        self._page_url: str | None = None
        self._solved_so_far = by_quarters(f"{SOLVING}, just this once", self._tell_of_solve)
        self._newcomer = newcomer
        self._changed = asyncio.Event()
        self._tasks = asyncio.TaskGroup()
        self._view: View | None = None
        self._status: RoomStatus | None = None
        self.screen = screen(self)
        room.listen(self._hear)
        coach.on_progress(self._solving)

    @property
    def auto(self) -> bool:
        return self.room.auto

    @property
    def tumble(self) -> float:
        """The seconds for which dice tumble before they fall."""
        return min(LONGEST_TUMBLE, self.status.pace / 2)

    @property
    def status(self) -> RoomStatus:
        """The room's status, for drawing. It is kept until the next change, as `view` is: a frame
        reads it about ten times, and a host takes 0.04 ms to build it."""
        self._status = self._status or self.room.status
        return self._status

    @property
    def view(self) -> View:
        """Worked out once for each change, however often it is drawn."""
        self._view = self._view or view(self.status.rules, self.room.table, self._viewer())
        return self._view

    def _viewer(self) -> Viewer:
        viewer, coach = viewer_of(self.room), self.coach
        return replace(
            viewer,
            controls="typing" if self.look.plain else "keys",
            auto=self.auto,
            bare_dice=self.companion,
            status=replace(viewer.status, to_throw=self.status.to_throw and not self.shaking),
            records=self.records or (),
            chances=coach.chances if coach.live else (),
        )

    @property
    def table(self) -> Table:
        if self.room.table is None:
            raise IllegalAction(NOT_STARTED)
        return self.room.table

    @property
    def real_dice(self) -> bool:
        return self.room.table is not None and enters_scores(self.table, self.status)

    @property
    def companion(self) -> bool:
        """Is the tutor advising on each throw of real dice?"""
        return self.coach.tutor and self.real_dice

    @property
    def over(self) -> bool:
        return self.room.table is not None and self.table.state.over

    @property
    def my_move(self) -> bool:
        """Is the table waiting for something to be typed here?"""
        return self.view.my_move

    @property
    def awaiting_dice(self) -> bool:
        """Will the table want a move from here, but not yet?"""
        status = self.status
        paused_here = status.paused and status.in_charge
        waiting = self.view.phase in ("wait", "lobby")
        return bool(status.mine) and waiting and not (self.auto or paused_here)

    def state_to_move(self) -> State:
        """The state, if a move can be made here now; otherwise raises the reason."""
        state = self.table.state
        if state.over:
            raise IllegalAction(f"{GAME_OVER} {self.view.status.plain}")
        if not self.room.status.mine:
            raise IllegalAction(NO_SEAT)
        if self.view.phase in ("wait", "throw"):
            raise IllegalAction(self.view.status.plain)
        return state

    async def play(self, entry: Entry) -> None:
        table, coach = self.table, self.coach
        number, state = table.number, table.state
        if isinstance(entry, Keep) and state.which and not entry.which:
            await coach.choose_dice(state)
            entry = coach.lettered(state, entry)
        for_tutor = isinstance(entry, Decision)
        may_ask = self.room.status.hints if for_tutor else self.at_terminal

        async def doubts() -> str | None:
            return await coach.doubt(state, entry) if may_ask else None

        doubt = await submit_unless_doubted(self.room, entry, (table.setup.id, number), doubts())
        if doubt and for_tutor:
            self.say(doubt, "warning")
        elif doubt:
            self.refuse(doubt)

    async def throw(self) -> None:
        """A person's own first throw. The dice tumble for a moment before they fall."""
        if self.view.phase == "throw":
            self.shaking = True
            self.changed()
            await asyncio.sleep(self.tumble)
            self.shaking = False
            self.changed()
        self.room.obey(ThrowDice())

    def say(self, text: str, role: Role = "") -> None:
        self._log(line(printable(text), role))

    def refuse(self, reason: str) -> None:
        """Said to this keyboard alone, and no part of the game's story."""
        self.screen.refuse(Text(printable(reason), "warning"))

    def set_auto(self, on: bool) -> None:
        if self.room.table and not self.room.status.mine:
            self.room.auto = False  # it may have been turned on in the lobby
            raise IllegalAction(NO_SEAT)
        mode = self.room.status.mode
        cost = mode.cost_of_auto if on and mode and not self.over else ""
        if cost and self._warn_first("auto", f'{cost} Type "auto" again if you mean it.'):
            return
        self.room.auto = on
        self.say(bot_plays(typing=True) if on else "You are playing.")
        self.changed()

    def changed(self, status: RoomStatus | None = None) -> None:
        """`status` is the room's, if the caller has just read it."""
        self._view, self._status = None, status
        self._changed.set()
        self._changed = asyncio.Event()
        self.screen.refresh()

    async def until(self, ready: Callable[[], bool]) -> None:
        while not ready():
            await self._changed.wait()

    def spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """Run something beside the screen. If it fails, the game closes with that failure."""
        return self._tasks.create_task(work)

    def quit(self) -> None:
        """A person asks to leave. A host whose guests could go on is first offered a handover."""
        heirs = self.room.status.lobby.heirs  # only the host knows of any
        if heirs and not self.over:
            offer = f'The game stops if you go. To let it go on, type "handover {heirs[0]}".'
            if self._warn_first("quit", f"{offer} Or quit again, and resume it later."):
                return
        self.leave()

    def leave(self) -> None:
        if not self.finished.done():
            self.finished.set_result(None)

    async def run(self, *, until_done: bool = False) -> None:
        """Until someone leaves or something fails; or, if asked, until a replay has ended."""

        async def run_room() -> None:
            await self.room.run()
            if until_done:
                self.leave()

        try:
            async with self._tasks:
                for work in run_room, self._keep_up, self._count_records, self.screen.run:
                    self.spawn(work())
                await self.finished
                raise Left  # which cancels the others
        except ExceptionGroup as ended:
            if not isinstance(first := ended.exceptions[0], Left):
                raise first from None

    def _warn_first(self, topic: str, warning: str) -> bool:
        """True if the warning was given, which is once, and never to a script."""
        if topic in self._warned or not self.at_terminal:
            return False
        self._warned.add(topic)
        self.refuse(warning)
        return True

    def _log(self, *lines: Line) -> None:
        for text in map(styled, lines):
            self.log.append(text)
            self.screen.say(text)

    def _hear(self, news: News) -> None:
        status = self._status = self.room.status
        if isinstance(news, NewGame):
            self._welcome(news.table)
        else:
            self._log(*narration.tell(news, self.room.table, status.mine))
        self.coach.live &= status.hints
        if isinstance(news, Step) and news.after.over and not news.before.over and status.mine:
            self.records = None
            if self.auto and self.at_terminal:  # a rematch is theirs to play
                self.room.auto = False
        self.changed(status)
        if self._bell and self.network and self.room.table:
            self._ring(self.room.table)
        if self.room.page_url != self._page_url:
            self._page_url = self.room.page_url
            self._invite_phones()

    @property
    def shows_new_page(self) -> bool:
        """A lobby draws the code itself, and a network game is not to be covered by it unasked."""
        return self.look.plain or not self.network

    def _invite_phones(self) -> None:
        if not (url := self._page_url) or self.status.lobby.link:  # which is shown with the codes
            return
        if self.shows_new_page:
            # It gives way to the sheet at the first entry, since nobody may be here to close it.
            self.screen.show(replace(phones_page(url, self.look), fleeting=True))
        elif self.room.table:
            self.say(
                f'{page_address(url).plain}  Type "qr" for the code that phones scan.', "banner"
            )

    def _welcome(self, table: Table) -> None:
        self.records, status = (), self.room.status
        story, now = narration.retell(table, status.mine)
        self.log += map(styled, story)  # not said, but `log` can read it back
        self._log(*now)
        if status.mode:
            self.say(status.mode.opening, "prompt")
        if (self.network or self.at_terminal) and (own := lobby.if_house_rules(table.state.rules)):
            self.say(own, "faint")
        for seat in table.seats:
            if words := approximation(seat, table.state):
                self.say(words)
        if (self._newcomer and self.room.status.mine) or (self.real_dice and not table.moves):
            self._newcomer = False
            self._log(*lesson(table, keys=not self.look.plain, tutor=self.coach.tutor))
        if self.coach.tutor and not self.room.status.hints:
            self.say("Hints are off at this table, so the tutor is silent.", "warning")

    def _solving(self) -> None:
        self._solved_so_far(self.coach.solving)
        self.screen.refresh()

    def _tell_of_solve(self, words: str) -> None:
        """For the screens that have no bar: plain ones, and the guests'."""
        if self.network and self.room.status.hosting:
            self.network.announce(words)
        elif self.look.plain:
            self.say(words, "faint")

    def _ring(self, table: Table) -> None:
        turn = table.setup.id, self.view.my_turn
        if self.view.my_turn and turn != self._rung_for:
            self.screen.bell()
        self._rung_for = turn

    async def _keep_up(self) -> None:
        """Works out ahead what the screen will want: the best of equal faces, win chances, and
        the tables for a hint, which are slow only with a loadout."""
        coach = self.coach

        def due() -> Callable[[State], Coroutine[Any, Any, None]] | None:
            state = self.room.table and self.table.state
            if state and state.which and state is not coach.chosen_for and self.my_move:
                return coach.choose_dice
            if state and coach.live and state is not coach.charted:
                return coach.chart
            if state and state is not coach.prepared_for and self._may_want_a_slow_hint(state):
                return partial(coach.prepare, self.room.status.mine)
            return None

        while True:
            while (work := due()) is None:
                await self._changed.wait()
            try:
                await work(self.table.state)
            except FarkleError as error:
                coach.live = False
                self.say(str(error), "warning")
            self.changed()

    def _may_want_a_slow_hint(self, state: State) -> bool:
        playing = self.at_terminal and not (self.auto or state.over)
        loaded = not all_ordinary(each.loadout for each in state.players)
        return playing and loaded and bool(self.status.mine) and self.status.hints

    async def _count_records(self) -> None:
        """Records are shown with a game's ending. If many old saves must be read first, the
        ending does not wait, and any records are told when they are known."""
        one_at_a_time = asyncio.Lock()
        while True:
            await self.until(lambda: self.records is None)
            table, found = self.table, asyncio.Future[list[str]]()
            copy = table.snapshot()  # it may be undone meanwhile
            self.spawn(self._look_up_records(copy, found, one_at_a_time))
            await asyncio.wait([found], timeout=RECORDS_PATIENCE)
            too_late = found.cancel()
            self.records = tuple(found.result()) if self.table is table and not too_late else ()
            self.changed()

    async def _look_up_records(
        self,
        copy: Callable[[], Table],
        found: asyncio.Future[list[str]],
        one_at_a_time: asyncio.Lock,
    ) -> None:
        table, save = self.table, self.room.status.saved_at
        async with one_at_a_time:
            game = await in_background(copy)
            records = await in_background(partial(broken_records, game, save))
        if not found.cancelled():
            found.set_result(records)
        elif table.moves == game.moves:
            for record in records:
                self.say(record, "hot")
