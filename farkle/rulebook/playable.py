"""Which totals a turn can reach, and whether a game under some rules can end at all."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from farkle.errors import BadInput
from farkle.rulebook.badges import head_start
from farkle.rulebook.banking import least_bank, might_bank, opening_matters
from farkle.rulebook.dice import Badge, Loadout, badge_of, spell_dice, wearing
from farkle.rulebook.odds import dice_after, point_step, throw_chances, throw_classes, throws
from farkle.rulebook.rules import Rules, preset_name
from farkle.rulebook.scoring import (
    FACES,
    Sets,
    is_farkle,
    is_toxic,
    keeps,
    rules_for,
    sets_after,
    worth,
)

LONGEST_ODDS = 1000  # a minimum that fewer than 1 turn in this many can reach is refused
_FINEST_GRID = 400  # stakes tried when estimating those odds


class _Keep(NamedTuple):
    points: int
    size: int
    sets: Sets  # that it leaves
    banks: bool


class _Gains(NamedTuple):
    """Points to be had from some dice, without throwing any of them again after hot dice."""

    kept: frozenset[int]  # after any keep
    banked: frozenset[int]  # after a keep that may be banked
    hot: frozenset[int]  # with all of them used


@lru_cache(maxsize=512)
def _choices(rules: Rules, count: int, sets: Sets = ()) -> frozenset[_Keep]:
    """Every keep that so many dice can make."""
    return frozenset(
        _Keep(
            paid.points, size, sets_after(rules, sets, paid), might_bank(rules, dice, count - size)
        )
        for size in range(1, count + 1)
        for dice, _ in throws(size)
        if (paid := worth(rules, dice, sets)) and not paid.wins
    )


@lru_cache(maxsize=512)
def _one_pass(rules: Rules, count: int, sets: Sets = ()) -> _Gains:
    kept: set[int] = set()
    banked: set[int] = set()
    hot: set[int] = set()
    for points, size, grown, banks in _choices(rules, count, sets):
        kept.add(points)
        if banks:
            banked.add(points)
        if size == count:
            hot.add(points)
        else:
            later = _one_pass(rules, count - size, grown)
            kept.update(points + more for more in later.kept)
            banked.update(points + more for more in later.banked)
            hot.update(points + more for more in later.hot)
    return _Gains(frozenset(kept), frozenset(banked), frozenset(hot))


def might_bank_hot_dice(rules: Rules) -> bool:
    """Could hot dice be banked, if nobody knows which dice made them?"""
    counts = range(1, rules.dice + 1)
    return any(keep.banks and keep.size == n for n in counts for keep in _choices(rules, n))


@lru_cache(maxsize=4096)
def can_gain(
    rules: Rules, count: int, points: int, sets: Sets = (), *, to_win: bool = False
) -> bool:
    """Can a player about to throw so many dice go on to gain exactly these points, and bank?

    `to_win` is for an exact finish, which wins on any keep, even one that may not be banked.
    """
    first = _one_pass(rules, count, sets)
    if points in (first.kept if to_win else first.banked):
        return True
    step = point_step(rules)
    if points <= 0 or points % step:
        return False
    fresh = _one_pass(rules, rules.dice)
    # Bit n is set if n steps can be at stake with all the dice to throw.
    wanted = (2 << points // step) - 1
    stakes = sum(1 << n // step for n in first.hot) & wanted
    for gain in fresh.hot:
        while gain <= points:  # doubling covers any number of repeats
            stakes = (stakes | stakes << gain // step) & wanted
            gain *= 2
    endings = fresh.kept if to_win else fresh.banked
    return any(stakes >> (points - last) // step & 1 for last in endings if last <= points)


def _chance_of_reaching(rules: Rules, minimum: int) -> float:
    """The best chance of holding `minimum` in one turn; a little generous on a coarse grid."""
    step = max(point_step(rules), ceil(minimum / _FINEST_GRID))
    counts = range(1, rules.dice + 1)
    classes = {count: throw_classes(rules, count) for count in counts}
    chance: dict[tuple[int, int], float] = {}
    for short in range(1, ceil(minimum / step) + 1):
        for count in counts:
            ways = 0.0
            for kind in classes[count]:
                after = (
                    chance.get((short - ceil(points / step), dice_after(rules, count, size)), 1.0)
                    for points, size in kind.choices
                )
                ways += kind.ways * max(after, default=0.0)
            chance[short, count] = ways / 6**count
    return chance[ceil(minimum / step), rules.dice]


def _out_of_reach(rules: Rules, minimum: int) -> bool:
    """Is a minimum too unlikely? A few throws are tried first, which is far quicker."""
    chance = 0.0
    for dice, ways in throws(rules.dice):
        if any(paid.points >= minimum for paid in keeps(rules, dice).values()):
            chance += ways / 6**rules.dice
        if chance >= 1 / LONGEST_ODDS:
            return False
    return _chance_of_reaching(rules, minimum) < 1 / LONGEST_ODDS


def playable(rules: Rules) -> Rules:
    """The same rules, or BadInput if they contradict each other or a game could never end."""
    if fault := _fault(rules):
        raise BadInput(fault)
    return rules


@lru_cache(maxsize=64)
def _fault(rules: Rules) -> str | None:
    if rules.head_start >= rules.target and not rules.rounds:
        return f"head_start ({rules.head_start:,}) must be below the target."
    if preset_name(rules):  # presets are known to be playable
        return None
    return _contradiction(rules) or _endless(rules) or _no_exact_finish(rules)


def _contradiction(rules: Rules) -> str | None:
    if rules.exact_finish and rules.rounds:
        return "exact_finish needs a target to land on, and a game of fixed rounds has none."
    named = [("toxic", rules.toxic), *(("scoring.hands", dice) for dice, _ in rules.scoring.hands)]
    for key, dice in named:
        if len(dice) > rules.dice:
            return f"{key} names {spell_dice(dice)}, but only {rules.dice} dice are thrown."
    for dice, pays in rules.scoring.hands:
        if pays and is_toxic(rules, dice):
            return f"The hand {spell_dice(dice)} could never be kept: it holds the toxic dice."
    if rules.add_to_triple and not any(_adds_something(rules, face) for face in FACES):
        return (
            "add_to_triple would add nothing: under these rules four or more of a kind pay "
            "no more than their parts. Change scoring.alike."
        )
    return None


def _adds_something(rules: Rules, face: int) -> bool:
    more = ((face,) * count for count in range(1, rules.dice - 2))
    return any(worth(rules, dice, ((face, 3),)) != worth(rules, dice) for dice in more)


def _endless(rules: Rules) -> str | None:
    first_throws = [dice for dice, _ in throws(rules.dice)]
    hands = (worth(rules, dice) for n in range(1, rules.dice + 1) for dice, _ in throws(n))
    pays = any(paid and not paid.wins for paid in hands)
    if not pays or all(is_farkle(rules, dice) for dice in first_throws):
        return "Nothing scores under these rules, so a game could never end."
    if not _one_pass(rules, rules.dice).banked:
        return f"{_why_nothing_banks(rules)}, so a game could never end."
    if all(worth(rules, dice) for dice in first_throws):
        return "No throw can farkle under these rules, so a turn need never end."
    key = "opening" if opening_matters(rules) else "bank_minimum"
    minimum = least_bank(rules, opened=False)
    if minimum and _out_of_reach(rules, minimum):
        return (
            f"Fewer than 1 turn in {LONGEST_ODDS:,} can reach {key} = {minimum:,}, "
            f"so {'nobody would score' if rules.rounds else 'a game would never end'}. Lower it."
        )
    return None


def _why_nothing_banks(rules: Rules) -> str:
    all_hot = all(keep.size == rules.dice for keep in _choices(rules, rules.dice))
    if all_hot and rules.hot_dice == "must":
        return 'Every keep is hot dice, and hot_dice = "must" forbids banking those'
    return "No keep may be banked under these rules"


def _no_exact_finish(rules: Rules) -> str | None:
    """From any score that a player can have, there must be a way to land on the target."""
    if not rules.exact_finish:
        return None
    step = point_step(rules)
    given = {"target": rules.target, "head_start": rules.head_start}
    if rules.flat_penalty:
        given |= {"farkle_penalty": rules.flat_penalty, "score_floor": rules.score_floor}
    for key, points in given.items():
        if points % step:
            return (
                f"Under exact_finish, {key} must be a multiple of {step}, as every keep is, "
                "or a game could never end."
            )
    # From further off, a player can bank and come closer.
    furthest = min(rules.target, 2 * max(least_bank(rules, opened=False), step))
    for short in range(step, furthest + 1, step)[:_FINEST_GRID]:
        if not can_gain(rules, rules.dice, short, to_win=True):
            return (
                f"Under exact_finish, a player who is {short:,} short could never finish: "
                f"no turn makes exactly {short:,}."
            )
    return None


def _check_badge(rules: Rules, badge: Badge) -> None:
    alone = wearing((), badge)
    own, fault = rules_for(rules, alone), None
    if badge.head_start and rules.rounds:
        fault = "It gives a share of the target, and a game of fixed rounds has none."
    elif badge.head_start and rules.head_start + head_start(rules, alone) >= rules.target:
        fault = "With head_start too, its wearer would begin on the target."
    elif badge.hands and own == rules and not badge.cancelled:
        fault = "It would add nothing to what the dice pay."
    elif point_step(own) != point_step(rules):
        fault = f"It would change the steps of {point_step(rules):,} in which scores go."
    if fault := fault or _fault(own):
        raise BadInput(f"The {badge.title} badge can't be worn under these rules. {fault}")


@lru_cache(maxsize=64)
def playable_with(rules: Rules, loadout: Loadout) -> Loadout:
    """The same loadout, or BadInput if its owner could never score, stop or finish."""
    if badge := badge_of(loadout):
        _check_badge(rules, badge)
        rules = rules_for(rules, loadout)
    if not loadout:
        return loadout
    possible = throw_chances(loadout)
    if all(is_farkle(rules, dice) for dice in possible):
        raise BadInput("No throw of that loadout scores under these rules.")
    whole = [bool(worth(rules, dice)) for dice in possible]
    banks_hot_dice = any(might_bank(rules, dice, 0) for dice in possible)
    stops_at_target = rules.ending == "instant" and banks_hot_dice and not rules.rounds
    if all(whole) and not stops_at_target:
        raise BadInput("That loadout makes hot dice at every throw, so a turn need never end.")
    paid = (keep.points for dice in possible for keep in keeps(rules, dice).values())
    least = least_bank(rules, opened=False)
    if not any(whole) and max(paid) < least:
        raise BadInput(f"That loadout can't make hot dice, nor throw the {least:,} to bank.")
    may_tie = rules.rounds or (rules.ending != "instant" and not rules.exact_finish)
    offers = {frozenset(paid.points for paid in keeps(rules, dice).values()) for dice in possible}
    if may_tie and rules.tie == "play-off" and len(offers) == 1:
        raise BadInput("That loadout pays the same at every throw, so a play-off might never end.")
    step = point_step(rules)
    if rules.exact_finish and all(is_farkle(rules, dice, points_to_go=step) for dice in possible):
        raise BadInput(f"That loadout can't score {step} alone, so it might never finish exactly.")
    return loadout
