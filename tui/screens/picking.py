"""What the arrow keys and the mouse have chosen: some of the dice, or else a button."""

from collections.abc import Sequence

from farkle.game.actions import Bank, Decision, Keep
from farkle.words.preview import Pick, joined, pick_key
from farkle.words.throw import ShownDie, chosen
from farkle.words.view import View


class Picker:
    """Starts afresh with each throw. While there are no dice to pick, it walks the buttons."""

    def __init__(self, view: View) -> None:
        self._view = view
        self.dice: tuple[ShownDie, ...] = view.throw.dice if view.throw and view.picks else ()
        self.picked: set[int] = set()
        self._stops = [n for n, die in enumerate(self.dice) if die.mood == "scores"]
        self.cursor = self._stops[0] if self._stops else None
        self.button: str | None = None

    def suits(self, view: View) -> bool:
        return (view.phase, view.number) == (self._view.phase, self._view.number)

    @property
    def spelt(self) -> str:
        """The picked dice, as they would be typed."""
        return " ".join(self._key)

    @property
    def _key(self) -> str:
        return joined(self.dice[n].key for n in self.picked)

    @property
    def verb(self) -> str:
        """What Enter does with the picked dice: the same as the first button."""
        return self._view.buttons[0].command

    @property
    def pick(self) -> Pick | None:
        """None unless the picked dice all score."""
        return next((pick for pick in self._view.picks if pick.key == self._key), None)

    def step(self, by: int, buttons: list[str]) -> None:
        """To the next die that can score, round and round."""
        if self.cursor is not None:
            self.cursor = self._stops[(self._stops.index(self.cursor) + by) % len(self._stops)]
        elif self.button in buttons:
            self.button = buttons[(buttons.index(self.button) + by) % len(buttons)]
        else:
            self.button = buttons[0]

    def toggle(self, at: int | None) -> None:
        if at is not None and 0 <= at < len(self.dice):
            self.picked ^= {at}
            self.cursor = at if at in self._stops else self.cursor

    def next_pick(self, advised: Sequence[Decision] = ()) -> None:
        """Through every pick that scores, the `advised` ones first, and then none."""
        keys = [pick_key(move) for move in advised if isinstance(move, (Keep, Bank))]
        keys += [pick.key for pick in self._view.picks]
        picks = [None, *sorted(self._view.picks, key=lambda pick: keys.index(pick.key))]
        following = picks[(picks.index(self.pick) + 1) % len(picks)]
        self.picked = self.places(following.key if following else "")

    def places(self, key: str) -> set[int]:
        """Where the dice of a pick lie."""
        return {n for n, taken in enumerate(chosen(self.dice, key)) if taken}
