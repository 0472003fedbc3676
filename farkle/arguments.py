"""The public calls' arguments: taken in any form that has one meaning, or refused by name."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from farkle.game import state
from farkle.rulebook.badges import badge_named, check_one_each
from farkle.rulebook.dice import Badge, Die, Loadout, is_face, spell_dice, wearing
from farkle.rulebook.playable import playable_together, playable_with
from farkle.rulebook.rules import Rules
from farkle.storage.rules_file import load_rules
from farkle.text import must_be, whole

AnyRules = Rules | str | os.PathLike[str]
AnyDice = str | Die | Iterable[str | Die]
AnyBadge = str | None


def as_list(name: str, given: Any) -> list[Any]:
    if isinstance(given, (str, Mapping)) or not isinstance(given, Iterable):
        raise must_be(name, "a list", given)
    return list(given)


def as_rules(rules: AnyRules) -> Rules:
    return rules if isinstance(rules, Rules) else load_rules(rules)


def as_dice(name: str, given: Any) -> AnyDice:
    if given is not None and not isinstance(given, (Die, Iterable)):
        raise must_be(name, 'text like "weighted x2, lucky", or a list of names and dice', given)
    return "" if given is None else given


def as_badges(rules: Rules, given: Iterable[AnyBadge], seats: int) -> tuple[Badge | None, ...]:
    listed = as_list("badges", given)
    check_one_each(listed, seats, "badges")
    if not all(isinstance(name, AnyBadge) for name in listed):
        raise must_be("A badge", 'a name like "eye", or None', given)
    badges = tuple(badge_named(name or "") for name in listed)
    for badge in badges:
        playable_with(rules, wearing((), badge))
    return badges


def as_loadouts(
    rules: Rules, given: Iterable[AnyDice], seats: int, badges: Iterable[AnyBadge] = ()
) -> tuple[Loadout, ...]:
    """Each seat's dice, with its badge."""
    dice = _dice_by_seat(rules, given, seats)
    return tuple(playable_together(rules, dice, as_badges(rules, badges, seats)))


def _dice_by_seat(rules: Rules, given: Iterable[AnyDice], seats: int) -> tuple[Loadout, ...]:
    if not (listed := as_list("loadouts", given)):
        return ()
    check_one_each(listed, seats, "loadouts")
    from farkle.storage.catalogue import parse_loadout  # which `import farkle` need not wait for

    return tuple(parse_loadout(as_dice("each of loadouts", dice), rules) for dice in listed)


def as_scores(given: Iterable[int]) -> list[int]:
    return [whole("each of scores", score) for score in as_list("scores", given)]


def as_typed(name: str, given: str | Iterable[int | None]) -> str:
    """Faces as they would be typed. None is a die of a loadout that is set aside."""
    if isinstance(given, str):
        return given

    def mark(face: Any) -> str:
        if face is None:
            return "-"
        if not is_face(face):
            raise must_be(f"each of {name}", "a face from 1 to 6, or JOKER", face)
        return spell_dice((int(face),))

    return " ".join(map(mark, as_list(name, given)))


def new_game(
    rules: AnyRules,
    names: Iterable[str],
    *,
    scores: Iterable[int] | None = None,
    loadouts: Iterable[AnyDice] = (),
    badges: Iterable[AnyBadge] = (),
) -> state.State:
    """The first player is about to throw. Whoever is given a score other than 0 has opened."""
    rules, seated = as_rules(rules), list(names) if isinstance(names, Iterable) else [None]
    if not all(isinstance(name, str) for name in seated):
        raise must_be("names", "a list like ['Ann', 'Bob']", names)
    return state.new_game(
        rules,
        list(map(str, seated)),
        scores=None if scores is None else as_scores(scores),
        loadouts=as_loadouts(rules, loadouts, len(seated), badges),
    )
