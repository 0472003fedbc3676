from hashlib import sha256
from itertools import chain, repeat

import pytest

from ai.players.registry import make_bot
from farkle import BadInput
from farkle.rooms.local import LocalOptions
from tests.in_process import json_of, run
from tui.solo.ladder import LADDER, LadderRoom, chosen_rival, ladder_game, ladder_of
from tui.solo.progress import folder_of, keep_progress

WIN, LOSE = (1, 1, 1, 1, 1, 2), (2, 2, 3, 3, 4, 6)


def sit(house, rival, *throws):
    falls = chain(throws, repeat(WIN))
    setup = ladder_game("Ann", rival)
    return house.sit(LadderRoom(setup, LocalOptions(0), make_bot, lambda count: next(falls)))


def test_a_loss_brings_advice_and_a_win_the_next_rival(house):
    ann = sit(house, LADDER[0], LOSE)
    ann.hear(LADDER[0].weakness)
    assert f"Sellsword says: {LADDER[0].talk.wins}" in ann.text
    assert "when you have won" in ann("next")
    assert "target is fixed" in ann("again 500")
    ann("again;bank")
    ann.hear('Type "next" to meet the Shepherd')
    assert "Ann and Shepherd" in ann("next")
    found = json_of("ladder", "--player", "ANN")
    assert found["next"] == "shepherd"
    assert [(rung["won"], rung["lost"], rung["open"]) for rung in found["rungs"][:3]] == [
        (1, 1, True),
        (0, 0, True),
        (0, 0, False),
    ]
    assert json_of("ladder", "--player", "Bob")["next"] == "sellsword"


def test_a_win_on_auto_opens_no_rung(house):
    ann = sit(house, LADDER[0])
    ann("auto")
    ann.hear("does not unlock the next rival")
    assert "when you have won" in ann("next")
    assert (ladder_of("Ann").next, ladder_of("Ann").rungs[0].lost) == ("sellsword", 0)
    ann("auto;again;bank")
    ann.hear('Type "next" to meet the Shepherd')


def test_the_top_is_reached_and_every_rival_stays_open(house):
    beaten = dict.fromkeys((rival.trade for rival in LADDER[:-1]), 1)
    keep_progress("Ann", lambda progress: progress.won.update(beaten), pytest.fail)
    ann = sit(house, chosen_rival(ladder_of("Ann"), ""))
    assert "Innkeeper's dice: Odd (A B C)" in ann.text
    ann("bank")
    ann.hear("top of the ladder")
    assert ladder_of("Ann").next is None
    assert chosen_rival(ladder_of("Ann"), "The Miller") is chosen_rival(ladder_of("Ann"), "4")


@pytest.mark.parametrize(("typed", "why"), [("2", "Beat the Sellsword"), ("cook", "no rival")])
def test_only_an_open_rung_is_played(typed, why):
    with pytest.raises(BadInput, match=why):
        chosen_rival(ladder_of("Ann"), typed)


def test_damaged_progress_is_never_written_over(house):
    (path := folder_of("Ann") / "progress.json").parent.mkdir(parents=True)
    path.write_text('{"won": {"sells')
    assert "is damaged" in sit(house, LADDER[0])("bank")
    assert path.read_text() == '{"won": {"sells'


@pytest.mark.parametrize("way", ["resume", "ladder --player Ann"])
def test_a_game_that_was_left_goes_on_and_counts(way):
    run("ladder", "--player=Ann", "--pace=0", typed="quit\n")
    run(*way.split(), typed="bank\n" * 100)
    first = json_of("ladder", "--player", "Ann")["rungs"][0]
    assert first["won"] + first["lost"] == len(json_of("show", "--list")["games"]) == 1


def test_a_rival_is_found_by_the_start_of_the_name():
    assert chosen_rival(ladder_of("Ann"), "sell") is LADDER[0]
    with pytest.raises(BadInput, match=r"Beat the Sellsword first.*--bot shepherd"):
        chosen_rival(ladder_of("Ann"), "shep")


def test_progress_is_where_earlier_releases_kept_it_whatever_the_name_holds():
    assert folder_of("Ann").name == sha256(b"ann").hexdigest()[:16]
    assert folder_of("../Ann/Bob").parent == folder_of("Ann").parent
