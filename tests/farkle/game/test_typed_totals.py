"""A condition written only in `why_no_bank` governs typed totals, and which rules are playable."""

from dataclasses import replace
from itertools import count

import pytest

from farkle import BadInput, IllegalAction, apply, load_rules, new_game
from farkle.game import refusals
from farkle.game.actions import Total
from farkle.game.notation import parse
from farkle.rulebook import banking
from farkle.rulebook.playable import playable, playable_with
from farkle.storage.catalogue import parse_loadout

TARGETS = count(73_150, 50)


@pytest.fixture
def barring(monkeypatch):
    """Gives rules that no other test has, since answers are cached by their rules."""

    def bar(barred, **changes):
        for module in (banking, refusals):
            monkeypatch.setattr(
                module,
                "why_no_bank",
                lambda _, throw, kept, paid: "No." if barred(throw, kept) else None,
            )
        return replace(load_rules("classic"), target=next(TARGETS), **changes)

    return bar


def totals(rules, *moves):
    """Those up to 300 that may be typed after these moves."""
    state, allowed = new_game(rules, "AB"), []
    for move in moves:
        state, _ = apply(state, parse(move))
    for points in range(50, 301, 50):
        try:
            apply(state, Total(points))
        except IllegalAction:
            continue
        allowed.append(points)
    return allowed


def test_a_total_must_end_on_a_keep_that_may_be_banked(barring):
    rules = barring(lambda throw, kept: 1 not in kept)
    assert totals(rules) == [100, 150, 200, 250, 300]
    assert totals(rules, "roll 522346") == [150, 200, 250, 300]
    assert totals(rules, "roll 522346", "keep 5") == [150, 200, 250, 300]
    assert totals(rules, "roll 122346", "keep 1") == [100, 200, 250, 300]


def test_a_throw_that_was_entered_counts(barring):
    rules = barring(lambda throw, kept: 6 in throw)
    assert 50 not in totals(rules, "roll 522346")
    assert 50 in totals(rules, "roll 522344")


@pytest.mark.parametrize("barred", [False, True])
def test_a_total_after_hot_dice(barring, barred):
    rules = barring(lambda throw, kept: barred and throw == kept, dice=2)
    assert (150 in totals(rules, "roll 15", "keep 15")) is not barred


def test_rules_that_leave_nothing_to_bank_are_refused(barring):
    with pytest.raises(BadInput, match="No keep may be banked"):
        playable(barring(lambda throw, kept: len(throw) > 2 or len(kept) < 3, dice=5))
    rules = barring(lambda throw, kept: len(throw) > 2, dice=5)
    assert playable(rules) is rules


def test_a_loadout_that_could_never_stop_is_refused(barring):
    ones = parse_loadout("1:0:0:0:0:0 x6", barring(lambda throw, kept: False, ending="instant"))
    with pytest.raises(BadInput, match="hot dice at every throw"):
        playable_with(barring(lambda throw, kept: throw == kept, ending="instant"), ones)


@pytest.mark.parametrize("ending", ["instant", "last-turn", "finish-round"])
def test_an_exact_finish_stops_dice_that_are_always_hot_whatever_the_ending(ending):
    rules = load_rules("classic", ["exact_finish=true", f"ending={ending}"])
    playable_with(rules, parse_loadout("1:0:0:0:1:0 x6", rules))
