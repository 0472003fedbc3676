"""The badges of Kingdom Come: Deliverance II that are always on, and how they meet at a table."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

from farkle.errors import BadInput
from farkle.rulebook.dice import Badge, Die, Loadout, badge_of, wearing
from farkle.rulebook.odds import point_step
from farkle.rulebook.rules import Dice, Rules
from farkle.text import did_you_mean, listed, quoted, without_apostrophes, yes_or_no

TIERS = ("tin", "silver", "gold")
TIN, SILVER, GOLD = range(len(TIERS))


def _doubling(face: int, triple: int) -> tuple[tuple[Dice, int], ...]:
    return tuple(((face,) * (3 + more), triple << more) for more in range(4))


BADGES = {
    badge.name: badge
    for badge in (
        Badge("cut", TIN, hands=(((3, 5), 200),)),
        Badge("gallows", SILVER, hands=(((4, 5, 6), 400),)),
        Badge("eye", GOLD, hands=(((1, 3, 5), 500),)),
        Badge("emperor", GOLD, hands=_doubling(1, 3000)),
        Badge("tyche", GOLD, hands=_doubling(6, 1200)),
        *(Badge(f"{tier}-headstart", n, head_start=5 << n) for n, tier in enumerate(TIERS)),
        *(Badge(f"{tier}-defence", n, defends=True) for n, tier in enumerate(TIERS)),
    )
}
_ALSO = {"carpenter": "cut", "executioner": "gallows", "priest": "eye", "defense": "defence"}
_FILLER = ("badge", "of", "the", "advantage")


def _choice() -> str:
    single = [name for name in BADGES if name.partition("-")[0] not in TIERS]
    tiered = [name.removeprefix("tin-") for name in BADGES if name.startswith("tin-")]
    tiers = listed([f"{tier}-" for tier in TIERS], "or")
    return f"You can use: {listed(single)}, and {listed(tiered)} with {tiers} before them."


def badge_named(typed: str) -> Badge | None:
    """By its name here or in the game, such as `cut` or `Carpenter's badge`. None for `none`."""
    found = re.findall(r"[^\W_]+", without_apostrophes(typed[:200].casefold()))
    tiers = [word for word in found if word in TIERS]
    name = "".join(word for word in found if word not in (*TIERS, *_FILLER))
    name = name if name in BADGES else name.removesuffix("s")
    name = _ALSO.get(name, name)
    if not typed.strip() or (yes_or_no(name) is False and not tiers):
        return None
    if badge := BADGES.get(name):
        if tiers not in ([], [TIERS[badge.tier]]):
            raise BadInput(f"The {badge.title} badge comes only in {TIERS[badge.tier]}.")
        return badge
    if f"tin-{name}" in BADGES:
        if len(tiers) != 1:
            raise BadInput(f"Say which one: tin-{name}, silver-{name} or gold-{name}.")
        return BADGES[f"{tiers[0]}-{name}"]
    advice = did_you_mean("-".join(found), [*BADGES, *_ALSO], 0.7) or _choice()
    raise BadInput(f"This farkle has no badge called {quoted(typed)}. {advice}")


def wearing_named(dice: Iterable[Die], badge: str | None) -> Loadout:
    """These dice, with the badge that a save or a message names."""
    return wearing(dice, BADGES.get(badge or ""))


def with_badges(
    loadouts: Sequence[Loadout], badges: Sequence[Badge | None], own: Sequence[Loadout] = ()
) -> list[Loadout]:
    """Each seat's dice with its badge. Any list may stop short, and a seat that is past the end of
    `loadouts` keeps its `own` dice. If given, `own` has every seat's, and no list may be longer."""
    if own:
        check_one_each(loadouts, len(own))
        check_one_each(badges, len(own), "badges")
    every = [*loadouts, *own[len(loadouts) :]]
    for seat, badge in enumerate(badges):
        if badge:
            every += [()] * (seat + 1 - len(every))
            every[seat] = wearing(every[seat], badge)
    return every


def check_one_each(brought: Sequence[Any], seats: int, what: str = "", *, advice: str = "") -> None:
    """Raises BadInput if there are more loadouts or badges than seats. Unless `what` says which
    they are, they are loadouts, of which the last may be there only for its badge."""
    if len(brought) > seats:
        what = what or ("badges" if badge_of(brought[-1]) else "loadouts")
        raise BadInput(f"There are {len(brought)} {what}, and only {seats} to play them.{advice}")


def at_one_table(loadouts: Sequence[Loadout]) -> list[Loadout]:
    """A defence cancels every other kind of badge of its tier or a lower one."""
    badges = [badge_of(loadout) for loadout in loadouts]
    guard = max((badge.tier for badge in badges if badge and badge.defends), default=-1)
    return [
        wearing(loadout, replace(badge, cancelled=True))
        if badge and not badge.defends and badge.tier <= guard
        else loadout
        for loadout, badge in zip(loadouts, badges, strict=True)
    ]


def head_start(rules: Rules, loadout: Loadout) -> int:
    """The points that a seat's badge starts it on. An exact finish must stay within reach."""
    badge = badge_of(loadout)
    if not badge or badge.cancelled:
        return 0
    points = rules.target * badge.head_start // 100
    return points - points % point_step(rules) if rules.exact_finish else points


def starting_score(rules: Rules, loadout: Loadout, *, first: bool) -> int:
    return (0 if first else rules.head_start) + head_start(rules, loadout)
