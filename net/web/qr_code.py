"""A page's QR code: as one short word to keep, and as the rows that the page draws."""

from math import isqrt

import segno

_DIGITS = bytes.maketrans(b"\0\1", b"01")


def qr_code(url: str) -> str:
    """Its modules as one hexadecimal number. The first is always dark, so none is lost."""
    # Most of it is a random secret, which one mask suits as well as another. Trying all eight
    # takes five times as long.
    modules = b"".join(segno.make_qr(url, mask=2).matrix)
    return f"{int(modules.translate(_DIGITS), 2):x}"


def rows_of(qr: str) -> list[str]:
    """With a border. 1 is dark."""
    modules = f"{int(qr, 16):b}"
    side = isqrt(len(modules))
    border = ["0" * (side + 4)] * 2
    return [*border, *(f"00{modules[n : n + side]}00" for n in range(0, side**2, side)), *border]
