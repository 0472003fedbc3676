"""Which totals a turn can reach, and whether a game under some rules can end at all."""

from functools import lru_cache

from farkle.errors import BadInput
from farkle.rulebook.odds import Choice, dice_after, point_step, throw_classes, throws
from farkle.rulebook.rules import PRESETS, Rules, preset_name
from farkle.rulebook.scoring import score

LONGEST_ODDS = 1000  # a minimum that fewer than 1 turn in this many can reach is refused
_FINEST_GRID = 400  # stakes tried when estimating those odds


@lru_cache(maxsize=512)
def _choices(rules: Rules, count: int) -> frozenset[Choice]:
    """Every keep that some throw of so many dice allows."""
    sizes = range(1, count + 1)
    return frozenset(
        (paid.points, n) for n in sizes for dice, _ in throws(n) if (paid := score(rules, dice))
    )


@lru_cache(maxsize=512)
def _one_pass(rules: Rules, count: int) -> tuple[frozenset[int], frozenset[int]]:
    """Points to be had from so many dice: with some dice left over, and with all of them used."""
    stopped: set[int] = set()
    hot: set[int] = set()
    for points, size in _choices(rules, count):
        if size == count:
            hot.add(points)
        else:
            later_stopped, later_hot = _one_pass(rules, count - size)
            stopped.update(points + more for more in (0, *later_stopped))
            hot.update(points + more for more in later_hot)
    return frozenset(stopped), frozenset(hot)


def can_gain(rules: Rules, count: int, points: int) -> bool:
    """Can a player about to throw so many dice go on to gain exactly these points, and bank?"""
    stopped, hot = _one_pass(rules, count)
    if points in stopped:
        return True
    step = point_step(rules)
    if points <= 0 or points % step:
        return False
    fresh_stopped, fresh_hot = _one_pass(rules, rules.dice)
    # Bit n is set if n steps can be at stake with fresh dice in hand.
    wanted = (2 << points // step) - 1
    held = sum(1 << n // step for n in hot) & wanted
    for gain in fresh_hot:
        while gain <= points:  # doubling covers any number of repeats
            held = (held | held << gain // step) & wanted
            gain *= 2
    endings = fresh_stopped | {0} if rules.hot_dice == "may" else fresh_stopped
    return any(held >> (points - last) // step & 1 for last in endings if last <= points)


def _chance_of_reaching(rules: Rules, minimum: int) -> float:
    """The best chance of holding `minimum` in one turn; a little generous on a coarse grid."""
    step = max(point_step(rules), -(-minimum // _FINEST_GRID))
    counts = range(1, rules.dice + 1)
    classes = {count: throw_classes(rules, count) for count in counts}
    chance: dict[tuple[int, int], float] = {}
    for short in range(1, -(-minimum // step) + 1):
        for count in counts:
            ways = 0.0
            for kind in classes[count]:
                after = (
                    chance.get((short + points // -step, dice_after(rules, count, size)), 1.0)
                    for points, size in kind.choices
                )
                ways += kind.ways * max(after, default=0.0)
            chance[short, count] = ways / 6**count
    return chance[-(-minimum // step), rules.dice]


@lru_cache(maxsize=64)
def playable(rules: Rules) -> Rules:
    """The same rules, or BadInput if a game under them could never end."""
    if rules.head_start >= rules.target and not rules.rounds:
        raise BadInput(f"head_start ({rules.head_start:,}) must be below the target.")
    if preset_name(rules) in PRESETS:  # spares the usual game the work below
        return rules
    if not _choices(rules, rules.dice):
        raise BadInput("Nothing scores under these rules, so a game could never end.")
    if rules.hot_dice == "must" and not _one_pass(rules, rules.dice)[0]:
        raise BadInput(
            'Every keep is hot dice, and hot_dice = "must" forbids banking those, '
            "so a game could never end."
        )
    if all(score(rules, dice) for dice, _ in throws(rules.dice)):
        raise BadInput("No throw can farkle under these rules, so a turn need never end.")
    key = "opening" if rules.opening > rules.bank_minimum else "bank_minimum"
    minimum = max(rules.opening, rules.bank_minimum)
    if minimum and _chance_of_reaching(rules, minimum) < 1 / LONGEST_ODDS:
        raise BadInput(
            f"Fewer than 1 turn in {LONGEST_ODDS:,} can reach {key} = {minimum:,}, "
            f"so {'nobody would score' if rules.rounds else 'a game would never end'}. Lower it."
        )
    return rules
