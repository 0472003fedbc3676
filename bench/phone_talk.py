"""What the benchmarks' phones read of the page's messages, and what they say."""

import msgspec

from net.wire.protocol import VERSION


class _Preview(msgspec.Struct):
    command: str = ""


class _Pick(msgspec.Struct):
    risk: float
    keep: _Preview
    bank: _Preview


class View(msgspec.Struct):
    number: int
    round: int
    picks: list[_Pick]


class _Room(msgspec.Struct):
    game: str


class _Parts(msgspec.Struct):
    view: View | None = None
    room: _Room | None = None


class _Message(msgspec.Struct):
    type: str
    id: int = 0
    refusal: str = ""
    parts: _Parts | None = None


decode = msgspec.json.Decoder(_Message).decode


def hello(name, token, **more):
    return {"type": "hello", "version": VERSION, "name": name, "token": token, **more}


def move_in(view):
    """The first pick, which is banked if throwing on is risky or not allowed."""
    best = view.picks[0]
    return (best.risk > 0.3 and best.bank.command) or best.keep.command or best.bank.command
