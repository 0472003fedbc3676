"""What dice are worth: the hands of a rule set, and the best way to split dice into them."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import combinations
from types import MappingProxyType
from typing import TypeVar

from farkle.rulebook.arithmetic import fits, forced_order, keep_order
from farkle.rulebook.confirming import to_confirm
from farkle.rulebook.dice import (
    JOKER,
    Badge,
    Loadout,
    badge_of,
    check_at_most_six,
    is_face,
    spell_dice,
    stand_ins,
)
from farkle.rulebook.rules import Dice, Rules, Scoring, check_rules
from farkle.rulebook.shapes import ALIKE, FACES, SHAPES, parts_of
from farkle.text import NUMBER_WORDS, must_be

Sets = tuple[tuple[int, int], ...]  # (face, count) of three or more alike that may still grow

_NONE: frozenset[Dice] = frozenset()


@dataclass(frozen=True, slots=True)
class Hand:
    name: str
    dice: Dice
    points: int
    wins: bool = field(default=False, repr=False)
    stands_for: Dice = field(default=(), repr=False)  # the faces, if any of the dice is a joker


@dataclass(frozen=True, slots=True)
class Score:
    points: int
    parts: tuple[Hand, ...]
    wins: bool = field(default=False, repr=False)  # setting these dice aside wins the game at once


Held = TypeVar("Held")  # some dice: a count, a tuple or bits

_SETS = [(), *(((face, count),) for face in FACES for count in (3, 4, 5))]


def score(rules: Rules, dice: Dice, sets: Sets = ()) -> Score | None:
    """The most that these dice pay when set aside together, or None unless every one scores.

    Under `add_to_triple`, give a state's `sets`, since the dice may add to those.
    """
    check_rules(rules)
    if not (isinstance(dice, Iterable) and all(map(is_face, given := list(dice)))):
        raise must_be("dice", "faces from 1 to 6, like (1, 1, 5)", repr(dice))
    check_at_most_six(len(given))
    faces = [face if face is JOKER else int(face) for face in given]
    if sets not in _SETS:
        raise must_be("sets", "a state's sets, like ((4, 3),)", repr(sets))
    return worth(rules, tuple(sorted(faces)), sets)


@lru_cache(maxsize=1 << 14)
def worth(rules: Rules, dice: Dice, sets: Sets = ()) -> Score | None:
    """`score`, for sorted dice that may also add to these sets. Toxic dice never score."""
    if not dice or is_toxic(rules, dice):
        return None
    scoring = rules.scoring
    if scoring.no_score and len(dice) == rules.dice and not any(_fitting(scoring, dice)):
        return Score(scoring.no_score, (Hand("no score", dice, scoring.no_score),))
    splits = [_best_partition(scoring, dice)]
    for hand in _additions(scoring, dice, sets):
        splits.append(_with(hand, _best_partition(scoring, without(dice, hand.dice))))
    return _best(splits)


@lru_cache(maxsize=1 << 14)
def keeps(
    rules: Rules, throw: Dice, sets: Sets = (), points_to_go: int | None = None
) -> Mapping[Dice, Score]:
    """Every legal keep from a throw: the one that pays most first, and on a tie the fewest dice.

    `points_to_go` is what may still be scored under an exact finish. A keep that wins is first.
    """
    scored = sorted(
        _scoring_keeps(rules, throw, sets, points_to_go),
        key=lambda k: (not k[1].wins, -keep_order(k[1].points, len(throw) - len(k[0])), k[0]),
    )
    if rules.keep_all and scored:
        orders = [forced_order(p.wins, p.points, len(throw) - len(dice)) for dice, p in scored]
        scored = [scored[orders.index(max(orders))]]
    return MappingProxyType(dict(scored))


def possible_sets(rules: Rules, dice_left: int) -> list[Sets]:
    """Those that may be growing, with so many dice left to throw. The first is none."""
    most = rules.dice - dice_left if rules.add_to_triple else 0
    return [sets for sets in _SETS if all(count <= most for _, count in sets)]


def unforced(rules: Rules, *, exact: bool) -> Rules:
    """The rules under which to list every keep that may be due; these very ones, if they do.

    Under an `exact` finish the keep that pays most may not fit, so the others are needed too.
    """
    return replace(rules, keep_all=False) if rules.keep_all and exact else rules


def rules_for(rules: Rules, loadout: Loadout) -> Rules:
    """The rules as one seat plays them: the table's, with any hands that its badge pays."""
    badge = badge_of(loadout)
    return _with_badge(rules, badge) if badge and not badge.cancelled else rules


@lru_cache(maxsize=256)
def _with_badge(rules: Rules, badge: Badge) -> Rules:
    """A badge never lowers what dice pay, so applying it twice is the same as once."""
    raised = {
        dice: pays
        for dice, pays in badge.hands
        if len(dice) <= rules.dice and not is_toxic(rules, dice)
        if not (paid := worth(rules, dice)) or (paid.points < pays and not paid.wins)
    }
    own = (*rules.scoring.hands, *raised.items())
    return replace(rules, scoring=replace(rules.scoring, hands=own)) if raised else rules


def most_points(offered: Mapping[Dice, Score]) -> int:
    """What the best of these keeps pays; 0 if there are none."""
    return max((paid.points for paid in offered.values()), default=0)


def is_farkle(rules: Rules, throw: Dice, sets: Sets = (), points_to_go: int | None = None) -> bool:
    """Has the throw no legal keep? It stops at the first that it finds."""
    return not any(_scoring_keeps(rules, throw, sets, points_to_go))


def _scoring_keeps(
    rules: Rules, throw: Dice, sets: Sets, points_to_go: int | None
) -> Iterator[tuple[Dice, Score]]:
    if is_toxic(rules, throw):
        return
    # Convert to int: a throw of numpy's integers shares its cache entry with an ordinary one.
    faces = sorted(JOKER if face == JOKER else int(face) for face in throw)
    for size in range(1, len(faces) + 1):  # not `parts_of`: `is_farkle` stops at the first single
        for dice in dict.fromkeys(combinations(faces, size)):
            if not (paid := worth(rules, dice, sets)):
                continue
            lands = paid.points == points_to_go and may_land(rules, paid)
            if points_to_go is None or fits(paid.points, points_to_go, lands, paid.wins):
                yield dice, replace(paid, wins=True) if lands else paid


def may_land(rules: Rules, paid: Score) -> bool:
    return not why_no_landing(rules, paid)


def limits_landings(rules: Rules) -> bool:
    """Could `why_no_landing` bar any keep?"""
    return bool(rules.confirm)


def why_no_landing(rules: Rules, paid: Score) -> str | None:
    """Why this keep may not end an exact finish, though it pays just what is needed."""
    if paid.wins or not limits_landings(rules):
        return None
    if hand := unconfirmed(rules, paid):
        return (
            f"You can't finish with {hand}: you would have to throw again, and go past the target."
        )
    return None


def unconfirmed(rules: Rules, paid: Score) -> str | None:
    """The name of a hand in this keep after which `confirm` asks for another throw."""
    return to_confirm(rules.confirm, faces_of(paid)) if rules.confirm else None


def is_toxic(rules: Rules, throw: Dice) -> bool:
    toxic = rules.toxic
    return bool(toxic) and all(throw.count(face) >= toxic.count(face) for face in toxic)


def faces_of(paid: Score) -> Dice:
    """The dice that scored, with each joker as the face that it stands for."""
    return tuple(sorted(face for hand in paid.parts for face in hand.stands_for or hand.dice))


def sets_after(rules: Rules, sets: Sets, paid: Score) -> Sets:
    """The sets that may grow once these dice are set aside, unless they make hot dice."""
    if not rules.add_to_triple:
        return ()
    kept = Counter(faces_of(paid))
    before = dict(sets)
    return tuple(
        (face, before.get(face, 0) + kept[face])
        for face in FACES
        if face in before or kept[face] >= 3
    )


def left_after(left: Held, every: Held, sets: Sets = ()) -> tuple[Held, Sets]:
    """Which dice are thrown next, when a keep leaves these of `every` die, and which of the `sets`
    from `sets_after` may still grow. Hot dice start afresh."""
    return (left, sets) if left else (every, ())


def without(dice: Dice, taken: Dice) -> Dice:
    rest = list(dice)  # under a tenth of the time that subtracting Counters takes
    for face in taken:
        if face in rest:
            rest.remove(face)
    return tuple(rest)


def _triple(scoring: Scoring, face: int, *, own: bool = True) -> int:
    """What three of a face pay: as `scoring.hands` sets them, if it does and that counts."""
    pays = dict(scoring.hands).get((face,) * 3)
    if own and isinstance(pays, int):
        return pays
    return scoring.three_ones if face == 1 else 100 * face


def alike_points(scoring: Scoring, face: int, count: int) -> int:
    """What three to six of one face pay as a single hand, unless `scoring.hands` sets that one."""
    triple = _triple(scoring, face, own=not scoring.loose_hands)
    extra = count - 3
    if not extra:
        return triple
    if isinstance(scoring.alike, tuple):
        return scoring.alike[extra - 1]
    pays = {"double": triple << extra, "add": triple * (extra + 1), "flat": 1000 * extra, "none": 0}
    return pays[scoring.alike]


def _all_hands(scoring: Scoring) -> Iterator[tuple[str, Dice, int]]:
    for dice, shape in SHAPES.items():
        if shape in ALIKE.values():
            yield _own_name(dice), dice, alike_points(scoring, dice[0], len(dice))
        elif shape == "full house":
            yield shape, dice, _full_house(scoring, dice[2])  # the middle die is one of the three
        else:
            yield shape, dice, getattr(scoring, shape.replace(" a ", " ").replace(" ", "_"))
    for face, pays in ((1, scoring.single_one), (5, scoring.single_five)):
        yield _own_name((face,)), (face,), pays


def _full_house(scoring: Scoring, face: int) -> int:
    if not scoring.full_house_bonus:
        return scoring.full_house
    return max(scoring.full_house, _triple(scoring, face) + scoring.full_house_bonus)


def is_single(hand: Hand) -> bool:
    """Is it one die that pays by itself, and so has no name but its face?"""
    return hand.name == _own_name(hand.dice[:1])


def _own_name(dice: Dice) -> str:
    if len(dice) == 1:
        return f"a {dice[0]}"
    if len(set(dice)) == 1:
        return f"{NUMBER_WORDS[len(dice)]} {dice[0]}s"
    return spell_dice(dice).replace(" ", "-")


@lru_cache(maxsize=64)
def hands(scoring: Scoring) -> Mapping[Dice, Hand]:
    """Every hand that pays or wins, by its dice."""
    usual = (Hand(name, dice, n) for name, dice, n in _all_hands(scoring))
    known = {hand.dice: hand for hand in usual}
    for dice, pays in scoring.hands:
        name = known[dice].name if dice in known else _own_name(dice)
        if pays == "win":  # it still puts on the sheet what its dice would have paid
            known[dice] = Hand(name, dice, _points(scoring.without_wins(), dice), wins=True)
        else:
            known[dice] = Hand(name, dice, pays)
    return {dice: hand for dice, hand in known.items() if hand.points or hand.wins}


def _fitting(scoring: Scoring, dice: Dice) -> Iterator[tuple[Hand, ...]]:
    """For each part of these dice that is a hand, largest first: the hands that it can be."""
    known = hands(scoring)
    for part in parts_of(dice):
        if part in known:
            yield (known[part],)
        elif JOKER in part and (made := _with_jokers(scoring, part)):
            yield made


@lru_cache(maxsize=1 << 12)
def _with_jokers(scoring: Scoring, dice: Dice) -> tuple[Hand, ...]:
    """The hands that these dice can stand for, best first. A joker needs three or more dice."""
    if len(dice) < 3:
        return ()
    made = list(filter(None, map(hands(scoring).get, stand_ins(dice))))
    made.sort(key=lambda hand: (hand.wins, hand.points), reverse=True)
    return tuple(replace(hand, dice=dice, stands_for=hand.dice) for hand in made)


def _additions(scoring: Scoring, dice: Dice, sets: Sets) -> Iterator[Hand]:
    """Dice that join a set bring it up to what it would have paid if thrown at once."""
    for face, count in sets:
        for more in range(dice.count(face), 0, -1):
            grown = count + more
            gain = _points(scoring, (face,) * grown) - _points(scoring, (face,) * count)
            if gain > 0:
                yield Hand(f"up to {_own_name((face,) * grown)}", (face,) * more, gain)


def _points(scoring: Scoring, dice: Dice) -> int:
    return _points_of(_best_partition(scoring, dice))


def _points_of(split: Score | None) -> int:
    return split.points if split else 0


@lru_cache(maxsize=64)
def below_their_split(scoring: Scoring) -> frozenset[Dice]:
    """The hands of one's own whose dice would pay more as smaller hands."""
    return frozenset(
        dice
        for dice, pays in scoring.hands
        if pays and pays != "win" and _points_of(_split(scoring, dice, _NONE, _NONE)) > pays
    )


def _best_partition(scoring: Scoring, dice: Dice) -> Score | None:
    """A hand of one's own pays what is written, so no parts may make up just that hand.

    Only those set below their best split need watching. A win at once comes before the rule.
    """
    best = _split(scoring, dice, _NONE, _NONE)
    if not best or best.wins or scoring.loose_hands or not (whole := below_their_split(scoring)):
        return best
    return _split(scoring, dice, whole, _NONE)


@lru_cache(maxsize=1 << 14)
def _split(
    scoring: Scoring, dice: Dice, whole: frozenset[Dice], begun: frozenset[Dice]
) -> Score | None:
    """The best split in which no two or more parts make up one of the hands that stay `whole`.

    `begun` has what the parts taken so far make up, in each choice that could become such a hand.
    """
    if not dice:
        return Score(0, ())
    splits = []
    for readings in _fitting(scoring, dice):
        rest = without(dice, readings[0].dice)
        for hand in readings if whole else readings[:1]:  # a joker's best hand may not be allowed
            faces = hand.stands_for or hand.dice
            joined = {tuple(sorted(part + faces)) for part in begun}
            if whole.isdisjoint(joined):
                now = _beginnings(whole) & {faces, *begun, *joined}
                splits.append(_with(hand, _split(scoring, rest, whole, now)))
    return _best(splits)


@lru_cache(maxsize=64)
def _beginnings(whole: frozenset[Dice]) -> frozenset[Dice]:
    return frozenset(part for dice in whole for part in parts_of(dice) if part != dice)


def _with(hand: Hand, rest: Score | None) -> Score | None:
    return rest and Score(hand.points + rest.points, (hand, *rest.parts), hand.wins or rest.wins)


def loose_hands_matter(scoring: Scoring) -> bool:
    """Would some dice be scored differently with `loose_hands` than without?"""
    strict, loose = replace(scoring, loose_hands=False), replace(scoring, loose_hands=True)
    return hands(strict) != hands(loose) or bool(below_their_split(strict))


def _best(splits: list[Score | None]) -> Score | None:
    return max(filter(None, splits), key=lambda split: (split.wins, split.points), default=None)
