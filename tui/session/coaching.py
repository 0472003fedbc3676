"""The coach beside a game: the tutor, the live win chances, and the solver's progress.

The solver is imported and run in the background, so the screen and the network stay live.
"""

import asyncio
from collections.abc import Awaitable, Callable, Collection
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, TypeVar

from ai.coaching.unlikely import points_claimed, unlikely
from farkle.errors import FarkleError
from farkle.game.actions import Decision, Entry, Keep, Total
from farkle.game.notation import spell
from farkle.game.state import State, options
from farkle.game.table import Table
from farkle.rooms.bot_runner import in_background
from farkle.rooms.room import Room
from farkle.text import percent
from farkle.words.preview import preview

if TYPE_CHECKING:
    from ai.coaching.advice import Advice
    from ai.coaching.review import Review

T = TypeVar("T")

_MOST_DOUBTED = 16  # senders remembered; a phone is a new one each time that it connects


def marked(heading: str, advice: "Advice") -> str:
    """A hint's heading, which says if the advice is only an estimate."""
    return heading if advice.exact else f"{heading} (approximate)"


class Coach:
    """Asks the solver on a session's behalf, and remembers what the tutor has warned of."""

    def __init__(self, *, tutor: bool = False) -> None:
        self.tutor = tutor
        self.live = False  # show win chances as the game goes
        self.charted: State | None = None
        self.chances: tuple[float, ...] = ()
        self.exact = True
        self.solving: float | None = None  # the share done
        self.chosen_for: State | None = None
        self.prepared_for: State | None = None
        # Where a total is checked.
        self.check_total: Callable[[Callable[[], str | None]], Awaitable[str | None]] = (
            in_background
        )
        self.hinted: State | None = None  # the last position for which a hint was due
        self._advised: tuple[State, Advice] | None = None
        self._preparing = asyncio.Lock()
        self._best_dice: dict[Entry, Entry] = {}  # from a keep of faces to a keep of letters
        self._doubted: dict[object, tuple[State, Entry]] = {}  # by sender, the oldest first
        self._progressed: Callable[[], object] = lambda: None

    def on_progress(self, listener: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()
        self._progressed = lambda: loop.is_closed() or loop.call_soon_threadsafe(listener)

    def progress(self, share: float) -> None:
        """Called from the solver's thread."""
        self.solving = share if share < 1 else None
        self._progressed()

    async def advice(self, state: State) -> "Advice":
        def work() -> "Advice":
            from ai.coaching.advice import advice

            return advice(state, self.progress)

        async with self._preparing:  # or the same tables would be worked out twice at once
            if not (self._advised and self._advised[0] is state):
                self._advised = state, await self._solved(work)
            return self._advised[1]

    def hints_unasked(self, room: Room) -> bool:
        """Is a hint due by itself? Beside real dice, the tutor gives one at each choice."""
        table = room.table
        return bool(self.tutor and room.keeps_score and table and table.state.phase == "choice")

    def ranking(self, state: State) -> list[Decision]:
        """The moves, best first, if advice on this position has been worked out."""
        known = self._advised and self._advised[0] is state and self._advised[1]
        return [move.action for move in known.moves] if known else []

    def shown(self, state: State) -> list[Decision]:
        """The same, but only if the player has been given it."""
        return self.ranking(state) if self.hinted is state else []

    async def prepare(self, seats: Collection[int], state: State) -> None:
        """Gets ready for a hint to any of these seats, while they are still looking at the dice."""

        def work() -> None:
            from ai.coaching.advice import prepare_advice

            with suppress(FarkleError):  # a hint will say what is wrong
                prepare_advice(state, seats)

        async with self._preparing:
            await in_background(work)
        self.prepared_for = state

    async def review(self, table: Table) -> "Review":
        copy = table.snapshot()  # the game may move on meanwhile

        def work() -> "Review":
            from ai.coaching.review import review

            return review(copy(), self.progress)

        return await self._solved(work)

    async def chart(self, state: State) -> None:
        def work() -> tuple[tuple[float, ...], bool]:
            from ai.chances.everyone import win_chances
            from ai.chances.exactness import why_not_exact
            from ai.chances.fetch import prepare

            if not state.over:
                prepare(state, self.progress)
            exact = why_not_exact(state) is None
            return win_chances(state, self.progress), exact

        self.chances, self.exact = await self._solved(work)
        self.charted = state

    def chance_in_words(self, chance: float, places: int = 0, *, short: bool = False) -> str:
        """One of `chances`, marked if it is an estimate."""
        about = "" if self.exact else "~" if short else "about "
        return percent(chance, places, about)

    async def choose_dice(self, state: State) -> None:
        """For each keep from a loadout, finds which of equal faces leave the best dice."""

        def work() -> dict[Entry, Entry]:
            from ai.turn.choices import best_dice

            with suppress(FarkleError):  # the engine has a plainer rule of its own
                return {Keep(dice): best_dice(state, Keep(dice)) for dice in options(state)}
            return {}

        if self.chosen_for is not state:
            self._best_dice, self.chosen_for = await in_background(work), state

    def lettered(self, state: State, entry: Entry) -> Entry:
        return self._best_dice.get(entry, entry) if self.chosen_for is state else entry

    async def doubt(self, state: State, entry: Entry, sender: object = None) -> str | None:
        """Questions a total that is more likely a slip, or a move that the tutor is against.
        Either goes through if its sender repeats it."""
        if self._doubted.get(sender) == (state, entry):
            return None
        if words := await self._query(state, entry) or await self._objection(state, entry):
            others = [each for each in self._doubted.items() if each[0] != sender]
            self._doubted = dict([*others, (sender, (state, entry))][-_MOST_DOUBTED:])
        return words

    async def _query(self, state: State, entry: Entry) -> str | None:
        if not (points := points_claimed(state, entry)):
            return None
        if not (doubt := await self.check_total(partial(unlikely, state, points))):
            return None
        if isinstance(entry, Total) and state.stake:
            return f"{entry.points:,} is {points:,} more than was at stake. {doubt}"
        return doubt

    async def _objection(self, state: State, entry: Entry) -> str | None:
        if not (self.tutor and isinstance(entry, Decision) and preview(state, entry).command):
            return None
        try:
            advice = await self.advice(state)
        except FarkleError as error:
            self.tutor = False
            return f"The tutor can't help here, and is now off. {error}"
        from ai.coaching.advice import costly, why_not

        if not (price := costly(advice, entry)):
            return None
        return (
            f"Tutor: {spell(entry)} costs {price}. Better is {spell(advice.moves[0].action)}. "
            f"{why_not(state, advice, entry)} Choose again, or repeat your move to play it."
        )

    async def _solved(self, work: Callable[[], T]) -> T:
        try:
            return await in_background(work)
        finally:
            self.solving = None
