"""What a session asks of a screen, and the pages that it hands one."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from rich.console import RenderableType
from rich.text import Text

from farkle.frozen import Frozen
from tui.console.theme import Look
from tui.panels.qr import qr_or_why_not


class Page(Frozen):
    """An answer that is shown once and is no part of the game's story."""

    title: str
    draw: Callable[[int], RenderableType]  # for a width
    fleeting: bool = False  # true only of the dice now showing
    from_end: bool = False
    advises: bool = False  # it is a hint, which Enter may take
    # Drawn below, for the columns and rows that are left, since it is no use if it scrolls.
    picture: Callable[[int, int], list[Text]] | None = None


def labelled(way: str, code: str) -> Text:
    """A way to join, with what must be typed picked out."""
    return Text.assemble(f"{way}: ", (code, "banner"))


def page_address(url: str) -> Text:
    return labelled("Web", url)


def phones_page(url: str, look: Look) -> Page:
    address = page_address(url)
    return Page("Phones", lambda width: address, picture=partial(qr_or_why_not, url, look))


class Screen(Protocol):
    def say(self, line: Text) -> None: ...
    def refuse(self, line: Text) -> None: ...
    def show(self, page: Page) -> None: ...
    def refresh(self) -> None: ...
    def bell(self) -> None: ...
    async def run(self) -> None: ...
