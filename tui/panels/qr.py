"""A QR code for a phone's camera, drawn with characters.

A terminal fills a cell's whole background, but its characters leave a gap between lines that are
set apart. So the code is made of backgrounds, as far as there is room.
"""

from functools import lru_cache

from rich.text import Text

from tui.console.theme import Look

# Light is the reverse of dark, so that the code is still drawn where colour is off.
_DARK = "color(231) on color(16)"
_LIGHT = f"reverse {_DARK}"
_HALVES = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}  # by upper and lower; 1 is dark
# Rows of a game's screen that a page can't use. The present layout can't say, since they change
# with the window.
_AROUND = 7
_UNWRAPPED = 60  # with fewer columns, those rows are more

Modules = list[tuple[int, ...]]


@lru_cache(maxsize=8)
def qr_lines(url: str, look: Look, width: int, height: int) -> list[Text]:
    """The surest drawing that fits, or no lines if none does."""
    for lines in _drawings(url, look):
        if lines[0].cell_len <= width and len(lines) <= height:
            return lines
    return []


def qr_or_why_not(url: str, look: Look, width: int, height: int) -> list[Text]:
    if lines := qr_lines(url, look, width, height):
        return lines
    if not (drawings := _drawings(url, look)):
        return [Text("A QR code can't be drawn in plain ASCII.", "warning")]
    smallest = drawings[-1]
    size = f"{max(smallest[0].cell_len + 2, _UNWRAPPED)} by {len(smallest) + _AROUND}"
    return [
        Text("The QR code does not fit.", "warning"),
        Text(f"Make the window {size},", "warning"),
        Text("or type the address.", "warning"),
    ]


@lru_cache(maxsize=2)
def _drawings(url: str, look: Look) -> list[list[Text]]:
    """Those that this terminal can show, the largest first."""
    from net.web.qr_code import qr_code, rows_of

    rows = [tuple(map(int, row)) for row in rows_of(qr_code(url, mask=None))]
    if look.plain and not look.backgrounds:
        return [] if look.ascii else [_in_characters(rows)]
    if look.ascii:
        return [_in_spaces(rows)]
    if look.plain:  # the larger one would scroll off the top of most windows
        return [_in_half_cells(rows)]
    return [_in_spaces(rows), _in_half_cells(rows)]


def _in_spaces(rows: Modules) -> list[Text]:
    return [Text.assemble(*(("  ", _DARK if dark else _LIGHT) for dark in row)) for row in rows]


def _in_half_cells(rows: Modules) -> list[Text]:
    """The gaps above and below a half block show its background. Where it can, that takes the
    colour of the module above, so as to make no stripe. This reads up to a line height of 1.35."""

    def cell(above: int, upper: int, lower: int) -> tuple[str, str]:
        ground = lower if lower == above else upper
        block = " " if upper == lower else "▄" if ground == upper else "▀"
        return block, _DARK if ground else _LIGHT

    return [Text.assemble(*(cell(*each) for each in line)) for line in _cells(rows)]


def _in_characters(rows: Modules) -> list[Text]:
    """For a pipe or a dumb terminal. The light modules are drawn, as on a dark screen."""
    return [Text("".join(_HALVES[up, low] for _, up, low in line)) for line in _cells(rows)]


def _cells(rows: Modules) -> list[list[tuple[int, ...]]]:
    """Two rows to a line: for each cell, the module above it, and then its own two."""
    light = (0,) * len(rows)
    padded = [light, *rows, light]  # a code has an odd number of rows
    return [list(zip(*padded[top : top + 3], strict=True)) for top in range(0, len(rows), 2)]
