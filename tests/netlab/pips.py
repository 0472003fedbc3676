"""Reads dice from a screenshot, as a player's eye does."""

import math

_PIP_WIDTH = 0.19  # of a die's
_RIM = 0.13  # where a die has rounded corners and badges, and no pips

# Each die that is wholly in sight: the face that it means to show, its ink, and where it is.
_DICE = """
return [...document.querySelectorAll(arguments[0])].flatMap((die) => {
  const { x, y, width } = die.getBoundingClientRect();
  const seen = (down) => die.contains(document.elementFromPoint(x + width / 2, y + down * width));
  const ink = getComputedStyle(die).color.match(/\\d+/g).slice(0, 3).map(Number);
  const box = [x, y, width].map((length) => length * devicePixelRatio);
  return width && seen(0.1) && seen(0.9) ? [[Number(die.dataset.face), ink, box]] : [];
})"""


def read_dice(browser, css, picture):
    """The faces that the page means to show, and those that it has drawn. Saves `picture`."""
    shot = browser.screenshot()
    shot.save(picture)
    dice = browser.run(_DICE, css)
    return [face for face, _, _ in dice], [_pips(shot, ink, *box) for _, ink, box in dice]


def _pips(shot, ink, left, top, width):
    """How many patches of ink there are, of about a pip's size."""
    inside = range(round(_RIM * width), round((1 - _RIM) * width))
    colours = {
        (x, y): shot.getpixel((round(left) + x, round(top) + y)) for x in inside for y in inside
    }
    distances = {spot: math.dist(colour, ink) for spot, colour in colours.items()}
    blank = sorted(distances.values())[len(distances) * 3 // 4]
    inked = {spot for spot, distance in distances.items() if distance < 0.4 * blank}
    pip = math.pi * (_PIP_WIDTH * width / 2) ** 2
    return sum(0.4 * pip < size < 1.5 * pip for size in _patch_sizes(inked))


def _patch_sizes(spots):
    while spots:
        patch = [spots.pop()]
        for x, y in patch:
            beside = spots & {(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)}
            spots -= beside
            patch += beside
        yield len(patch)
