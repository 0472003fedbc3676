"""A line of text whose parts have roles. Each screen chooses what a role looks like."""

from dataclasses import dataclass
from typing import Literal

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


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    role: Role = ""


@dataclass(frozen=True, slots=True)
class Line:
    spans: tuple[Span, ...] = ()

    @property
    def plain(self) -> str:
        return "".join(span.text for span in self.spans)


def line(text: str, role: Role = "", *more: tuple[str, Role]) -> Line:
    parts = ((text, role), *more)
    return Line(tuple(Span(*part) for part in parts if part[0]))
