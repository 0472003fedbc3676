"""A game alone whose result is kept, and counts only if the player made every move."""

from farkle.game.history import Step
from farkle.rooms.local import LocalRoom


class CountedRoom(LocalRoom):
    @property
    def _bot_moves(self) -> int:
        """How many of the player's choices were left to `auto`."""
        return sum(self._referee.bot_moves) if self._referee else 0

    def _moved(self, step: Step) -> None:
        super()._moved(step)
        if self.auto:  # so that it is known even if the program is killed
            self.remember()
