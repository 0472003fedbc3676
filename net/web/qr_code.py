"""A page's QR code: as one short word to keep, and as the rows that every screen draws."""

from math import isqrt

import segno

_DIGITS = bytes.maketrans(b"\0\1", b"01")
_BORDER = 2  # it must be even: with a terminal's rows paired the other way, most gaps spoil a code


def qr_code(url: str, mask: int | None = 2) -> str:
    """Its modules as one hexadecimal number. The first is always dark, so none is lost."""
    # Most of it is a random secret, which one mask suits as well as another. With None, all eight
    # are tried, which takes five times as long.
    modules = b"".join(segno.make_qr(url, mask=mask).matrix)
    return f"{int(modules.translate(_DIGITS), 2):x}"


def rows_of(qr: str) -> list[str]:
    """With a border. 1 is dark."""
    modules = f"{int(qr, 16):b}"
    side = isqrt(len(modules))
    border, edge = ["0" * (side + 2 * _BORDER)] * _BORDER, "0" * _BORDER
    rows = (edge + modules[n : n + side] + edge for n in range(0, side**2, side))
    return [*border, *rows, *border]
