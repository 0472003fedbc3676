"""A QR code for a phone's camera, drawn with characters."""

from rich.text import Text

# The light modules are the ones drawn, so the code still reads on a dark screen with no colour.
_WHITE_ON_BLACK = "color(231) on color(16)"
_HALVES = {(0, 0): "█", (0, 1): "▀", (1, 0): "▄", (1, 1): " "}  # by upper and lower; 1 is dark
_BORDER = 2


def qr_lines(url: str) -> list[Text]:
    """Two rows of modules to a line. The page's address takes at most 33 columns and 17 lines."""
    import segno

    rows = list(segno.make_qr(url, error="L").matrix_iter(border=_BORDER))
    rows.append((0,) * len(rows))  # their number is odd
    return [
        Text("".join(_HALVES[pair] for pair in zip(upper, lower, strict=True)), _WHITE_ON_BLACK)
        for upper, lower in zip(rows[::2], rows[1::2], strict=True)
    ]
