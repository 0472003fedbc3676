"""A line of text whose parts have roles. Each screen chooses what a role looks like."""

from typing import Literal

from msgspec import Struct

Role = Literal[
    "",
    "other",  # what someone else did
    "good",
    "bad",
    "hot",
    "points",
    "banner",
    "prompt",
    "warning",
    "chat",
    "faint",
    "bold",
]


class Span(Struct, frozen=True, gc=False):
    text: str
    role: Role = ""


class Line(Struct, frozen=True, gc=False):
    spans: tuple[Span, ...] = ()

    @property
    def plain(self) -> str:
        return "".join(span.text for span in self.spans)


def line(text: str, role: Role = "", *more: tuple[str, Role]) -> Line:
    if text and not more:
        return Line((Span(text, role),))
    return Line(tuple([Span(words, kind) for words, kind in ((text, role), *more) if words]))
