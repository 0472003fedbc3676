"""What a badge does, in words."""

from collections.abc import Iterable

from farkle.game.state import State
from farkle.rulebook.badges import TIERS, head_start
from farkle.rulebook.dice import Badge, spell_dice, wearing
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import rules_for, worth
from farkle.text import NUMBER_WORDS, listed


def badge_note(badge: Badge | None) -> str:
    """A few words to stand beside a score."""
    return f"{badge.title} badge{' (cancelled)' * badge.cancelled}" if badge else ""


def tell_badge(wearer: str, badge: Badge, rules: Rules) -> str:
    return f"{badge.title} badge for {wearer}: {_effect(badge, rules)}."


def tell_badges(worn: Iterable[tuple[str, Badge | None]], rules: Rules) -> list[str]:
    """A sentence for each of these people who wears one."""
    return [tell_badge(wearer, badge, rules) for wearer, badge in worn if badge]


def badges_in(state: State) -> list[str]:
    return tell_badges(((each.name, each.badge) for each in state.players), state.rules)


def _effect(badge: Badge, rules: Rules) -> str:
    if badge.cancelled:
        return "it is cancelled by a rival's defence"
    if badge.defends:
        return f"it cancels a rival's {listed(TIERS[: badge.tier + 1], 'or')} badge"
    if badge.head_start:
        return f"start with {head_start(rules, wearing((), badge)):,} points"
    own = rules_for(rules, wearing((), badge))
    paid = [(dice, worth(own, dice)) for dice, _ in badge.hands if len(dice) <= rules.dice]
    pays = [(dice, each.points) for dice, each in paid if each]
    if len(pays) < 2:
        return "".join(f"{spell_dice(dice)} pays {n:,}" for dice, n in pays) or "it pays nothing"
    counts = f"{NUMBER_WORDS[len(pays[0][0])]} to {NUMBER_WORDS[len(pays[-1][0])]}"
    return f"{counts} {pays[0][0][0]}s pay {listed([f'{n:,}' for _, n in pays], 'or')}"
