"""What a room on this machine keeps beside its save."""

import msgspec

from farkle.rooms.tally import Tally
from farkle.storage import store
from farkle.storage.config import PACE


class Previous(msgspec.Struct, frozen=True):
    """The score sheet that `again` followed."""

    game: str
    save: str | None
    target_chosen: bool | None = None


class Undone(msgspec.Struct, frozen=True):
    """A rematch that `undo` took back. Its own undone entries are kept too, for `redo`."""

    record: str
    number: int  # of entries in the game before it, at that moment
    target_chosen: bool | None = None


class LocalFile(store.PrivateFile, omit_defaults=True, kw_only=True):
    """What `resume` restores."""

    pace: float = PACE
    tutor: bool = False
    tally: Tally = Tally()  # of the games before this one
    dated: bool = False
    target_chosen: bool | None = None  # see `NextRules`; None if the room was never told
    previous: Previous | None = None
    undone: tuple[Undone, ...] = ()  # the last is the one that followed this game
