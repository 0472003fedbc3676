"""Whether a game under some rules can end at all."""

from collections.abc import Iterable, Sequence

from farkle.errors import BadInput
from farkle.rulebook.arithmetic import closes
from farkle.rulebook.badges import starting_score, with_badges
from farkle.rulebook.banking import (
    highest_minimum,
    is_enough,
    least_bank,
    limits_banks,
    may_bank,
    opening_matters,
    widest_pit,
)
from farkle.rulebook.dice import (
    Badge,
    Die,
    Loadout,
    all_ordinary,
    badge_of,
    loadout_of,
    spell_dice,
    wearing,
)
from farkle.rulebook.odds import point_step, scoring_keeps, throw_chances, throws
from farkle.rulebook.presets import preset_name
from farkle.rulebook.reach import FINEST_GRID, LONGEST_ODDS, ever_banks, out_of_reach
from farkle.rulebook.rules import Dice, Rules
from farkle.rulebook.scores import score_offsets
from farkle.rulebook.scoring import is_farkle, is_toxic, keeps, most_points, rules_for, worth
from farkle.rulebook.shapes import FACES
from farkle.rulebook.totals import always_hot, can_bank, can_gain
from farkle.rulebook.verdicts import Check, check_once


def playable(rules: Rules) -> Rules:
    """The same rules, or BadInput if they contradict each other or a game could never end."""
    if closes(rules, -1, rules.head_start):
        raise BadInput(f"head_start ({rules.head_start:,}) must be below the target.")
    if not preset_name(rules):  # presets are known to be playable
        check_once(_check_rules, rules)
    return rules


def _check_rules(rules: Rules) -> None:
    if fault := _contradiction(rules) or _endless(rules) or _no_exact_finish(rules):
        raise BadInput(fault)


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
    """By the odds of fair dice, which are quick to count. `_check_loadout` is for any others."""
    first_throws = [dice for dice, _ in throws(rules.dice)]
    pays = any(not paid.wins for _, paid in scoring_keeps(rules, rules.dice))
    if not pays or all(is_farkle(rules, dice) for dice in first_throws):
        return "Nothing scores under these rules, so a game could never end."
    if not can_bank(rules):
        return f"{_why_nothing_banks(rules)}, so a game could never end."
    if _hot_for_ever(rules, first_throws):
        return "No throw can farkle under these rules, so a turn need never end."
    # With no limit on throws, those who throw on may farkle, and so come apart.
    if rules.throws and _tied_for_ever(rules, first_throws):
        return "Every throw pays the same under these rules, so a play-off might never end."
    if limits_banks(rules) and out_of_reach(rules, 0):
        return (
            f"Fewer than 1 turn in {LONGEST_ODDS:,} can be banked under these rules, "
            "so a game would never end. Allow more ways to bank."
        )
    key = "opening" if opening_matters(rules) else "bank_minimum"
    minimum = least_bank(rules, opened=False)
    if minimum and out_of_reach(rules, minimum):
        return (
            f"Fewer than 1 turn in {LONGEST_ODDS:,} can reach {key} = {minimum:,}, "
            f"so {'nobody would score' if rules.rounds else 'a game would never end'}. Lower it."
        )
    start, end = widest_pit(rules)
    if end - start > minimum and out_of_reach(rules, end - start):
        return (
            f"Fewer than 1 turn in {LONGEST_ODDS:,} can get out of the pit from {start:,} to "
            f"{end:,}, so a player could be stuck there for good. Make it narrower."
        )
    return None


def _hot_for_ever(rules: Rules, possible: Iterable[Dice]) -> bool:
    """With only these throws of all the dice, could a turn go on without end and without risk?"""
    return not rules.throws and all(worth(rules, dice) for dice in possible)


def _tied_for_ever(rules: Rules, possible: Iterable[Dice]) -> bool:
    """With only these throws of all the dice, might a play-off never part the players?"""
    offers = {most_points(keeps(rules, dice)) for dice in possible}
    return rules.has_last_turns and rules.tie == "play-off" and len(offers) == 1


def _why_nothing_banks(rules: Rules) -> str:
    if always_hot(rules) and rules.hot_dice == "must":
        return 'Every keep is hot dice, and hot_dice = "must" forbids banking those'
    if rules.bank_dice == 0 and rules.hot_dice == "must":
        return 'bank_dice = 0 lets only hot dice be banked, and hot_dice = "must" forbids that'
    return "No keep may be banked under these rules"


def _no_exact_finish(rules: Rules) -> str | None:
    """From any score that a player can have, there must be a way to land on the target."""
    if not rules.exact_finish:
        return None
    step = point_step(rules)
    for key, points in {"target": rules.target, **score_offsets(rules)}.items():
        if points % step:
            return (
                f"Under exact_finish, {key} must be a multiple of {step}, like all points, or "
                "a game could never end."
            )
    # From further off, a player can bank and come closer.
    least = max(highest_minimum(rules), step)
    for short in range(step, rules.target + 1, step)[:FINEST_GRID]:
        closer = (
            can_gain(rules, rules.dice, bank) for bank in range(short - step, least - 1, -step)
        )
        if any(closer) if limits_banks(rules) else short > 2 * least:
            break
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
    elif badge.head_start and closes(rules, -1, starting_score(rules, alone, first=False)):
        fault = "With head_start too, the player would start at the target."
    elif badge.hands and own == rules and not badge.cancelled:
        fault = "It would add nothing to what the dice pay."
    elif point_step(own) != point_step(rules):
        fault = f"It would change the steps of {point_step(rules):,} in which scores go."
    if fault := fault or Check(playable, (own,)).fault():
        raise BadInput(f"The {badge.title} badge can't be worn under these rules. {fault}")


def playable_together(
    rules: Rules,
    loadouts: Sequence[Loadout],
    badges: Sequence[Badge | None],
    own: Sequence[Loadout] = (),
) -> list[Loadout]:
    """Each seat's dice with its badge. Raises BadInput, though each alone may be fine."""
    return [playable_with(rules, each) for each in with_badges(loadouts, badges, own)]


def playable_with(rules: Rules, dice: Iterable[Die]) -> Loadout:
    """These dice as a loadout, or BadInput if its owner could never score, stop or finish."""
    loadout = loadout_of(rules, dice)
    if not all_ordinary([loadout]):
        check_once(_check_loadout, rules, loadout)
    return loadout


def _check_loadout(rules: Rules, loadout: Loadout) -> None:
    """As `_endless`, but only by what the dice can throw, since their odds are slow to count."""
    if badge := badge_of(loadout):
        _check_badge(rules, badge)
        rules = rules_for(rules, loadout)
    if not loadout:
        return
    possible = throw_chances(loadout)
    if all(is_farkle(rules, dice) for dice in possible):
        raise BadInput("No throw of that loadout scores under these rules.")
    whole = [worth(rules, dice) for dice in possible]
    hot = ((dice, paid) for dice, paid in zip(possible, whole, strict=True) if paid)
    banks_hot_dice = any(may_bank(rules, dice, dice, paid) for dice, paid in hot)
    stops_at_target = banks_hot_dice and not rules.has_last_turns
    if _hot_for_ever(rules, possible) and not stops_at_target:
        raise BadInput("That loadout makes hot dice at every throw, so a turn need never end.")
    paid = (keep for dice in possible for keep in keeps(rules, dice).values())
    least = highest_minimum(rules)
    if not any(whole) and not any(is_enough(keep, least) for keep in paid):
        raise BadInput(f"That loadout can't make hot dice, nor throw the {least:,} to bank.")
    if limits_banks(rules) and not ever_banks(rules, loadout, least):
        raise BadInput("No turn with that loadout could ever be banked under these rules.")
    if _tied_for_ever(rules, possible):
        raise BadInput("That loadout pays the same at every throw, so a play-off might never end.")
    step = point_step(rules)
    if rules.exact_finish and all(is_farkle(rules, dice, points_to_go=step) for dice in possible):
        raise BadInput(f"That loadout can't score {step} alone, so it might never finish exactly.")


def or_ordinary(rules: Rules, dice: Sequence[Die]) -> tuple[Loadout, str]:
    """These dice; or ordinary ones, with the reason, if the rules can't be played with them."""
    try:
        return playable_with(rules, dice), ""
    except BadInput as error:
        return (), str(error)
