"""A game from before format version 3 keeps the scores that it was played with."""

import json
import shutil
from pathlib import Path

import pytest

from ai.solver.cache import path_for
from ai.solver.grid import starting_grid
from farkle import load_game, load_rules
from farkle.game.notation import parse, spell
from farkle.storage import record
from farkle.storage.saver import Saver
from net.guest.replica import Replica
from net.wire.protocol import GameStart, Moves
from tests.kit import scores

GAMES = Path(__file__).parents[2] / "games"
OLD = GAMES / "v2-hands-score.jsonl"


def test_it_goes_on_under_its_own_scores_and_is_saved_as_version_3(tmp_path):
    path = Path(shutil.copy(OLD, tmp_path))
    table, saver = Saver.reopen(path, pytest.fail)
    for line in "farkle", "roll 666623", "bank 6666", "roll 555555", "bank 555555":
        table.submit(parse(line))
    saver.close()
    assert json.loads(path.read_text().splitlines()[0])["version"] == 3
    assert [player.score for player in load_game(path).players] == [2300 + 2050, 2300 + 1200]


def test_a_guest_is_sent_the_same_scores():
    hosted, _ = record.decode((GAMES / "v2-hands-local.jsonl").read_text("utf-8"))
    header = record.header_line(hosted.setup).decode().replace('"local"', '"network"')
    replica = Replica(None, lambda table: None, lambda news: None)
    replica.begin(GameStart(header, 0, hosted.number))
    replica.extend(Moves(0, tuple(map(spell, hosted.entries))))
    assert scores(replica.table) == [14_650, 1350]


def test_it_shares_no_solved_table_with_a_new_game_under_the_same_hands():
    old = load_game(OLD).rules
    new = load_rules(old, {"loose_hands": False})
    assert path_for(starting_grid(old)) != path_for(starting_grid(new))


def test_rules_that_score_the_same_either_way_are_left_as_they_were():
    scoring = load_game(GAMES / "v2-score.jsonl").rules.scoring
    assert scoring.hands and not scoring.loose_hands


def test_it_keeps_the_weights_that_its_dice_had():
    tengri = load_game(GAMES / "v2-hands-local.jsonl").players[0].loadout[0]
    assert (tengri.name, tengri.weights) == ("Tengri's die", (2, 1, 1, 1, 1, 1))
