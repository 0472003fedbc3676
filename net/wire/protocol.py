"""The messages that a host and a guest send each other. See docs/protocol.md.

A host and a guest must have the same VERSION. Within one, readers skip the fields and the kinds of
message that they don't know. Raise it for any other change, and for a new version of the saves.
"""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, field

from farkle.game.state import MOST_SEATS
from farkle.rooms.commands import Command, DiceText, kinds_of
from farkle.rooms.message import ChatText, Count, Message, Word
from farkle.rooms.status import Member, Wish
from farkle.rooms.tally import Tally
from farkle.rulebook.dice import Die
from farkle.storage.config import TOP_PORT
from net.wire import limits
from net.wire.codes import NONCE_BITS, PIN_BYTES, TOKEN_BYTES
from net.wire.options import HostOptions

VERSION = 2


def hex_of(size: int) -> Meta:
    """So many bytes, in hexadecimal."""
    return Meta(pattern=rf"\A[0-9a-f]{{{2 * size}}}\Z")


Seconds = Annotated[float, Meta(ge=0, le=1e9)]
Token = Annotated[str, hex_of(TOKEN_BYTES)]
Pin = Annotated[str, hex_of(PIN_BYTES)]  # of a certificate
Nonce = Annotated[int, Meta(ge=0, lt=1 << NONCE_BITS)]
CodeKind = Literal["room", "lobby"]
Share = Annotated[str, hex_of(33)]  # see exchange.py
Mac = Annotated[str, hex_of(32)]
Port = Annotated[int, Meta(ge=0, le=TOP_PORT)]
Proof = Annotated[str, Meta(max_length=1024)]  # see tls.prove
Page = Annotated[str, Meta(pattern=r"\Ahttp://[0-9.]+:[0-9]+/[!-~]{0,200}\Z")]
Point = tuple[Count, Count]  # in a night's play: when a game was dealt, and a number of its moves
BotMoves = Annotated[tuple[Count, ...], Meta(max_length=MOST_SEATS)]  # see `Referee.bot_moves`
PlainRules = dict[str, Any]
NoticeText = Annotated[str, Meta(max_length=limits.NOTICE_LENGTH)]


class Breach(Exception):
    """The other end broke the protocol. The text says how."""


class OutOfOrder(Breach):
    def __init__(self) -> None:
        super().__init__("a message out of order")


class Malformed(Breach):
    def __init__(self) -> None:
        super().__init__("a malformed message")


class OtherVersion(Breach):
    def __init__(self, version: int) -> None:
        super().__init__(f"protocol version {version}")
        self.version = version


# What a host keeps, on disk and with its guests, so that the table outlives it.


class SavedPerson(msgspec.Struct, omit_defaults=True):
    """The lasting part of a `Person`, in host/roster.py."""

    name: str
    token: Token | None = None  # never sent to a guest
    bot: str | None = None
    host: bool = False  # the table is on their computer
    left: bool = False  # quit or was removed, and so is not expected back
    pin: Pin | None = None
    watching: bool = False
    wants_seat: bool = True  # in the next game
    phone: bool = False
    loadout: tuple[Die, ...] = ()  # only the dice: they and the badge are chosen apart
    plays_as: str | None = None
    unclaimed: bool = False  # its token is lost, so its name is enough
    in_charge: bool = False  # a co-host
    with_code: bool = False  # came with a room code, a lobby ID, the QR code or an invite
    address: Word | None = None  # a phone's: its token is good only from there
    badge: Word | None = None

    @property
    def dealt_as(self) -> str:
        """Their name in the header of the latest game."""
        return self.plays_as or self.name


class Contact(msgspec.Struct, frozen=True):
    """Where someone's computer would host this table."""

    pin: Pin
    ip: Word
    port: Port


class RoomRecord(msgspec.Struct, omit_defaults=True, kw_only=True):
    """What a room carries from game to game."""

    rules: PlainRules | None = None  # of the next game
    target_chosen: bool | None = None  # see `NextRules`; None if the table was never told
    catalogue: Word | None = None  # only in a file from 1.1, which kept it beside the rules
    tally: Tally = Tally()
    dealt: Count = 0  # when the latest game was: it orders a room's games
    term: Count = 0  # when this host began: it orders a room's hosts
    first: Word | None = None  # who starts the first game
    loadouts: list[tuple[Die, ...]] = []  # for the next guests to sit down
    own_dice: dict[Word, tuple[Die, ...]] = {}  # by pin, for those who may come back
    badges: list[Word | None] = []  # these two go as the dice do
    own_badges: dict[Word, Word] = {}
    locked: bool = False
    paused: bool = False
    no_cohost: bool = False  # the last one was stood down, so none is appointed unasked
    barred: list[str] = []  # what is known of those who were removed
    after_kick: bool = False  # someone who was removed knows the codes, so newcomers ask
    wrong_codes: Count = 0
    passes: dict[Word, bool] = {}  # who may come back unasked, and whether each had a code
    contacts: Annotated[list[Contact], Meta(max_length=limits.CONTACTS)] = []

    def __post_init__(self) -> None:
        if self.rules is not None and self.catalogue:
            self.rules, self.catalogue = self.rules | {"catalogue": self.catalogue}, None


class Shared(msgspec.Struct, frozen=True, omit_defaults=True):
    """How far two computers have both had a copy. None stands for all of it, as with a guest's."""

    surely: Point = (0, 0)
    at_most: Point | None = None  # None: to its end


class Claim(msgspec.Struct, frozen=True):
    """As much about a copy as decides whether it wins: see host/copies.py."""

    game: Word | None
    dealt: Count
    have: Count
    shared: Shared | None


# From a guest, who may also send any of the commands in farkle/rooms/commands.py.


class Prove(Message, frozen=True):
    version: Count
    kind: CodeKind
    share: Share


class Confirm(Message, frozen=True):
    mac: Mac


class Hello(Message, frozen=True):
    version: Count
    name: str
    token: Token
    nonce: Count | None = None  # only ever one that this table has told the guest
    secret: Word | None = None
    watch: bool = False
    polite: bool = False  # don't displace a live connection that has this token
    game: Word | None = None  # the game that the guest has a copy of,
    have: Count = 0  # its number of moves,
    check: Count = 0  # and their checksum
    dealt: Count = 0
    shared: Shared | None = None
    proof: Proof | None = None
    port: Port | None = None  # on which it would host
    device: Word | None = None
    loadout: DiceText | None = None
    missed: Count = 0  # other tables at which the guest tried this one's room code
    wrong_codes: Count = 0  # as its last host counted them
    badge: Word | None = None


class Probe(Message, tag="look", frozen=True):
    version: Count
    proof: Proof | None = None  # these three come from another host of the same table
    port: Port | None = None
    seats: dict[Word, Token] = field(default_factory=dict)  # of the phones that it sends on


class Move(Message, frozen=True):
    game: Word
    number: Count
    move: Word
    auto: bool = False


class Pong(Message, frozen=True):
    id: Count


class Leave(Message, frozen=True):
    pass


class Copy(Message, frozen=True):
    header: str
    first: Count
    moves: tuple[Word, ...]
    tally: Tally | None = None  # these three go with the game, for a host that missed it
    pins: dict[Word, Pin] = field(default_factory=dict)  # by the names in its header
    bot_moves: BotMoves = ()


# From the host.


class Challenge(Message, frozen=True):
    share: Share


class Proved(Message, frozen=True):
    mac: Mac


class RollCall(Message, tag="lobby", frozen=True):
    members: Annotated[tuple[Member, ...], Meta(max_length=MOST_SEATS)]
    watchers: Annotated[tuple[Word, ...], Meta(max_length=limits.WATCHERS)] = ()
    seats: Count | None = None
    lobby_id: Word | None = None
    room_code: Word | None = None
    clock: Seconds | None = None
    host: Word | None = None
    waiting: Annotated[tuple[Word, ...], Meta(max_length=limits.WATCHERS)] = ()
    votes: Annotated[tuple[Word, ...], Meta(max_length=limits.CONNECTIONS)] = ()
    in_charge: Annotated[tuple[Word, ...], Meta(max_length=limits.CONNECTIONS)] = ()
    rules: PlainRules | None = None
    hints: bool | None = None
    locked: bool = False
    paused: bool = False
    tally: Tally | None = None
    link: NoticeText | None = None  # these two come only from a server: see `Lobby`
    kept: Count | None = None
    coming: Count = 0
    wishes: Annotated[tuple[Wish, ...], Meta(max_length=limits.CONNECTIONS)] = ()  # for co-hosts
    game: Word | None = None  # the latest, and by seat its players' present names
    dealt_in: Annotated[tuple[Word, ...], Meta(max_length=MOST_SEATS)] = ()


class Welcome(Message, frozen=True):
    version: Count
    name: Word
    rules: PlainRules
    heartbeat: Seconds
    timeout: Seconds
    pace: Seconds
    hints: bool
    lobby: RollCall
    nonce: Nonce | None = None  # like the codes in `lobby`, only for those who came with one


class _Worded(Message, frozen=True):
    """Its `text` is cut to fit, since a reader hangs up on one that is too long."""

    def __post_init__(self: Any) -> None:
        msgspec.structs.force_setattr(self, "text", self.text[: limits.NOTICE_LENGTH])


class Refused(_Worded, frozen=True):
    reason: Word
    version: Count | None = None
    text: NoticeText = ""
    asking: bool = False  # the host has been asked, and the answer will come on this connection
    rules: Word = ""  # these two are all that is shown until then
    players: Count = 0


class Summary(Message, frozen=True):
    host: Word  # empty, unless the table is open or the asker is known
    rules: Word
    players: Count
    started: bool
    term: Count | None = None  # from here on they answer another host of the same table
    heard: bool = False
    known: bool = False
    removed: bool = False
    claim: Claim | None = None
    page: Page | None = None


class GameStart(Message, tag="game", frozen=True):
    header: str
    first: Count  # the number of the move that comes next: 0, unless the guest's copy is good
    count: Annotated[int, Meta(ge=0, le=limits.GAME_LENGTH)]  # the moves made so far
    dealt: Count = 0


class Moves(Message, frozen=True):
    first: Count
    moves: tuple[Word, ...]
    clock: Seconds | None = None
    bot_moves: BotMoves = ()


class Rejected(_Worded, frozen=True):
    number: Count
    text: NoticeText


class Said(Message, frozen=True):
    name: Word
    text: ChatText


class Note(_Worded, frozen=True):
    text: NoticeText
    warning: bool = False


class Ping(Message, frozen=True):
    id: Count


class Bye(Message, frozen=True):
    stopped: bool = False  # by a signal or a failure, and not by the host's choice


class Named(Message, frozen=True):
    name: Word


class Backup(Message, frozen=True):
    nonce: Nonce | None  # only for those who came with a code
    options: HostOptions
    night: RoomRecord
    people: Annotated[tuple[SavedPerson, ...], Meta(max_length=limits.CONNECTIONS)]
    present: tuple[Pin, ...] = ()
    game: Word | None = None
    web_port: Port | None = None


class Fetch(Message, frozen=True):
    game: Word | None = None
    have: Count = 0
    check: Count = 0


class Offer(Message, frozen=True):
    pass


class Moved(Message, frozen=True):
    url: str
    name: Word
    token: Token
    watch: bool = False


class Handover(Message, frozen=True):
    pin: Pin
    name: Word


# What each end may send.

GUEST_MESSAGES: tuple[type[Message], ...] = (
    *(Prove, Confirm, Hello, Probe, Move, Pong, Leave, Copy),
    *kinds_of(Command),
)
HOST_MESSAGES: tuple[type[Message], ...] = (
    *(Welcome, Refused, Summary, RollCall, GameStart, Moves, Rejected, Said, Note, Ping, Bye),
    *(Named, Backup, Fetch, Offer, Handover, Challenge, Proved),
)
