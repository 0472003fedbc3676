"""A whole screen that a function draws, with prompt_toolkit's own controls floating over it.

prompt_toolkit copies and compares every cell in Python at each keystroke. Here a line's cells are
remembered, and rows that are as they were are kept from its renderer: that halves the time.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from prompt_toolkit.application import Application, get_app
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.layout import Float, FloatContainer, Layout, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent
from prompt_toolkit.output import ColorDepth
from rich.text import Text

from tui.console.painter import Painter, hurry_escape

_NARROWEST = 24  # a narrower terminal sees only the left of the picture

Placed = tuple[int, int, Text]  # a column, a row, and the line that starts there
Row = dict[int, Char]


@lru_cache(maxsize=512)
def _cells(fragments: tuple[Any, ...], column: int, width: int) -> Row:
    cells, last = Row(), None
    for style, text in fragments:
        for char in (Char(letter, style) for letter in text):
            if not char.width and last is not None:  # an accent, which joins its letter
                cells[last] = Char(cells[last].char + char.char, style)
            elif column + char.width <= width:
                cells[last := column] = char
                cells.update(dict.fromkeys(range(column + 1, column + char.width), Char("")))
            column += char.width
    return cells


def full_screen(
    painter: Painter,
    draw: Callable[[int, int], Iterable[Placed]],
    keys: KeyBindings,
    mouse: Callable[[MouseEvent], None] = lambda event: None,
    floats: Sequence[Float] = (),
    **options: Any,
) -> Application[Any]:
    """`draw` is given the width and the height. The first of any `floats` has the cursor."""
    picture = _Picture(painter, draw, mouse, list(floats))
    app = Application[Any](
        layout=Layout(picture, floats[0].content if floats else None),
        key_bindings=keys,
        full_screen=True,
        include_default_pygments_style=False,  # no source code is shown
        color_depth=None if painter.look.colour else ColorDepth.MONOCHROME,
        **options,
    )
    hurry_escape(app)
    return app


def from_row(top: int, lines: Iterable[Text], column: int = 0) -> Iterable[Placed]:
    return ((column, row, line) for row, line in enumerate(lines, top))


class _Undrawn(Window):
    def write_to_screen(self, *where: Any, **how: Any) -> None:
        pass


class _Picture(FloatContainer):
    def __init__(
        self,
        painter: Painter,
        draw: Callable[[int, int], Iterable[Placed]],
        mouse: Callable[[MouseEvent], None],
        floats: list[Float],
    ) -> None:
        super().__init__(_Undrawn(), floats)
        self._painter, self._draw, self._mouse = painter, draw, mouse
        self._drawn: Screen | None = None
        self._rows: dict[int, Row] = {}

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        *more: Any,
        **how: Any,
    ) -> None:
        width, height = write_position.width, write_position.height
        screen.height, screen.show_cursor = height, False  # a control that floats may show it
        for column, row, line in self._draw(max(width, _NARROWEST), height):
            if 0 <= row < height:
                fragments = tuple(self._painter.fragments(line))
                screen.data_buffer[row].update(_cells(fragments, column, width))
        mouse_handlers.set_mouse_handler_for_range(0, width, 0, height, self._mouse)
        super().write_to_screen(screen, mouse_handlers, write_position, *more, **how)
        screen.draw_all_floats()
        self._leave_out_unchanged(screen)

    def _leave_out_unchanged(self, screen: Screen) -> None:
        """Take unchanged rows out of both of the screens that the renderer is to compare."""
        rows = {y: dict(row) for y, row in screen.data_buffer.items()}
        if self._drawn and self._drawn is get_app().renderer.last_rendered_screen:
            self._drawn.data_buffer.clear()
            for y, before in self._rows.items():
                if rows.get(y) == before:
                    del screen.data_buffer[y]
                else:
                    self._drawn.data_buffer[y].update(before)
        self._drawn, self._rows = screen, rows
