"""Two reports that tell the same thing tell it alike."""

from configparser import ConfigParser
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

import farkle
from ai.coaching.advice import advice
from ai.compute import jit
from ai.compute.cores import NoNumba
from ai.players.habits import Fussy
from ai.selfplay.match import Match
from ai.simulator.summary import is_level
from farkle import PRESETS, load_rules
from farkle.game.state import MOST_SEATS
from farkle.rooms.rivals import RIVALS
from tests.in_process import run
from tui.analysis.advise import _figures
from tui.analysis.shared import STYLES, approximation
from tui.console.theme import Look
from tui.prompt import pages


def said(line):
    return " ".join(run(*line.split()).stdout.split())


def lines_of(page):
    return [" ".join(line.plain.split()) for line in page.draw(80).renderables]


def hinted(state):
    return lines_of(pages.hint(SimpleNamespace(companion=False), advice(state)))[:-1]


def test_under_a_cap_both_tables_bank_at_the_limit():
    banking, piggyback = said("strategy --set piggyback=true --cap 1000").split("When to piggy")
    assert "(hot) the limit" in banking
    assert "5 dice 300 the limit 6 dice (hot) 50 the limit" in piggyback
    assert "1 die never 250" in piggyback


@pytest.mark.parametrize(
    ("more", "assumed"),
    [
        ("", True),
        ("--badge gold-headstart", True),
        ("--badge gold-headstart --scores 200", True),
        ("--badge gold-headstart --scores 700", False),
    ],
)
def test_a_head_start_is_no_sign_of_an_earlier_bank(more, assumed):
    assert ("have banked before" in said(f"advise 152336 --set opening=500 {more}")) == assumed


@pytest.mark.parametrize("dice", ["", "weighted x6"])
@pytest.mark.parametrize("changes", [[], ["throws=2", "bank_dice=2"], ["throws=3", "bank_dice=2"]])
def test_the_cheat_sheet_advice_and_the_odds_give_one_risk(changes, dice):
    rules = load_rules("classic", changes)
    state = farkle.position(rules, showing="123346", loadouts=[dice])
    (keep,) = (move for move in farkle.advise(state).moves if move.action == "keep")
    assert farkle.best_turn(rules, loadout=dice).risks[4] == pytest.approx(keep.risk)
    five = farkle.odds(rules, loadout=dice).dice[5].exact
    lost = five.farkles + five.no_bank * (rules.throws == 2)
    assert lost / five.throws == pytest.approx(keep.risk)


def test_a_hint_lists_a_bank_once_whichever_die_shows_its_face():
    rules = load_rules("classic", target=10_000)
    state = farkle.position(
        rules, showing="1 1 2 3 - -", stake=3000, scores=[0], loadouts=["odd, lucky"]
    )
    listed = [line.split()[1] for line in hinted(state)]
    assert listed == [move.action for move in farkle.advise(state).moves[:3]]
    assert listed == ["bank", "bank", "keep"]


def test_a_hint_for_an_exact_finish_gives_the_turns_that_it_ranks_by():
    rules = load_rules("classic", ["exact_finish=true"], target=1000)
    state = farkle.position(rules, showing="152336", scores=[600])
    for line, move in zip(hinted(state), farkle.advise(state).moves[:3], strict=True):
        assert f"{move.turns:.2f} turns to go" in line


@pytest.mark.parametrize(
    ("change", "words"), [("throws=2", "A last throw is"), ("exact_finish=true", "Near the target")]
)
def test_both_tables_of_risks_say_what_they_leave_out(change, words):
    room = SimpleNamespace(status=SimpleNamespace(rules=load_rules("classic", [change])))
    session = SimpleNamespace(room=room, look=Look(), view=SimpleNamespace(players=[]))
    assert words in lines_of(pages.odds(session))[-1]
    assert words in said(f"odds --set {change}")


@pytest.mark.parametrize(
    ("bots", "same"),
    [
        (("solved", "Solved"), True),
        (("threshold:300", "Threshold: 300"), True),
        (("tailor", "fussy"), True),
        (("threshold:300", "threshold:350"), False),
        (("mine:play", "mine:Play"), False),
    ],
)
def test_a_bot_is_the_same_by_any_name(bots, same):
    assert is_level(Match(PRESETS["classic"], bots, 0, loadouts=((), ()))) == same


@pytest.mark.parametrize("seats", [1, 5])
def test_the_bot_that_estimates_is_named_as_it_was_given(seats):
    (note,) = approximation(Match(PRESETS["classic"], ("innkeeper",) * seats, 0))
    assert 'the bot "innkeeper"' in note.plain


def test_figures_that_are_written_out_twice_agree(monkeypatch):
    assert RIVALS["tailor"].style.endswith(f"up to {Fussy.ENOUGH}")
    assert len(STYLES) >= MOST_SEATS
    (setup := ConfigParser()).read(Path(farkle.__file__).parents[1] / "setup.cfg", "utf-8")
    newest = setup["options"]["install_requires"].partition("numba>=")[2].split(";")[0]
    monkeypatch.setattr(jit, "HAVE_NUMBA", False)
    with pytest.raises(NoNumba, match=f"numba{newest.partition(',')[2]}"):
        jit.need_numba("This")


def test_a_small_loss_is_not_shown_as_none():
    found = farkle.advise(farkle.position(showing="152336"))
    move = replace(found.moves[1], win=0.5, cost=2e-5)
    assert _figures(found, move)["Worse by"] == "0.0020%"


def test_the_throw_is_asked_for_only_if_it_was_guessed():
    line = "advise 1 5 2 --turn 300 --set throws=3"
    assert "add --throw N" in said(line)
    assert "add --throw N" not in said(f"{line} --throw 2")
