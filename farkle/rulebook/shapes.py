"""The dice that make up each well-known hand, whatever a rule set pays for it."""

from collections.abc import Iterable
from itertools import combinations, permutations

MOST_DICE = 6  # in a throw
FACES = (1, 2, 3, 4, 5, 6)
ALIKE = {count: f"{count} alike" for count in (6, 5, 4, 3)}

SHAPES: dict[tuple[int, ...], str] = {
    FACES: "straight",
    FACES[:5]: "low straight",
    FACES[1:]: "high straight",
    **{tuple(sorted(faces * 2)): "three pairs" for faces in combinations(FACES, 3)},
    **{tuple(sorted(faces * 3)): "two triples" for faces in combinations(FACES, 2)},
    **{
        tuple(sorted((many,) * count + (pair,) * 2)): name
        for many, pair in permutations(FACES, 2)
        for count, name in ((4, "four and a pair"), (3, "full house"))
    },
    **{(face,) * count: name for count, name in ALIKE.items() for face in FACES},
}


def parts_of(dice: tuple[int, ...]) -> Iterable[tuple[int, ...]]:
    """Each different pick of one or more of these sorted dice, the largest first."""
    return dict.fromkeys(part for n in range(len(dice), 0, -1) for part in combinations(dice, n))


def shapes_in(faces: tuple[int, ...]) -> set[str]:
    """Those that some or all of these dice make."""
    return {SHAPES[part] for part in parts_of(tuple(sorted(faces))) if part in SHAPES}
