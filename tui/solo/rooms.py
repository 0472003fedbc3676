"""What the rooms of the lessons, the ladder and the daily game share."""

from farkle.errors import IllegalAction
from farkle.game.history import Step
from farkle.rooms.local import LocalRoom


def check_just_again(target: int | None, first: str | None) -> None:
    """A game that is set for the player is played again as it was."""
    if target or first:
        raise IllegalAction('Here the target is fixed, and you start. Type just "again".')


class CountedRoom(LocalRoom):
    """Its result is kept, and counts only if the player made every move."""

    @property
    def _bot_moves(self) -> int:
        """How many of the player's choices were left to `auto`."""
        return sum(self._referee.bot_moves) if self._referee else 0

    def _moved(self, step: Step) -> None:
        super()._moved(step)
        if self.auto:  # so that it is known even if the program is killed
            self.remember()
