"""Fixed figures that a change of design must leave alone: the bots' moves, and solved chances.

Where a change is meant to move one, say why in its commit. `python -m tests.test_signature`
prints today's figures, in the form of signature.json.
"""

import hashlib
import json
from pathlib import Path
from random import Random

import pytest

import farkle
from farkle.storage.catalogue import parse_loadout

BOTS = ("rookie", "threshold:350", "chaser", "fussy", "myopic", "solved", "perfect")
GAMES_EACH = 4

# A preset and its settings, and then each player's dice.
PLAYED = {
    "classic": ("classic target=2000", "", ""),
    "three players": ("greed target=1000", "", "", ""),
    "penalty": ("facebook target=1000 score_floor=-500", "", ""),
    "must throw": ("classic hot_dice=must opening=350", "", ""),
    "rounds": ("minimal rounds=2 dice=4", "", ""),
    "piggyback": ("classic target=1500 piggyback=true", "", ""),
    "sets and toxic": ("classic add_to_triple=true toxic=22", "", ""),
    "exact finish": ("classic exact_finish=true keep_all=true", "", ""),
    "whole score": ("classic farkle_penalty=all farkle_streak=2", "", ""),
    "weighted dice": ("kcd2 target=1500", "weighted x2, devil's head", "odd"),
}
SOLVED = {
    **{name: game for name, game in PLAYED.items() if len(game) == 3},
    "classic to 10,000": ("classic target=10000", "", ""),
    "facebook": ("facebook target=3000", "", ""),
    "zilch": ("zilch target=2000", "", ""),
    "box": ("box target=3000", "", ""),
    "finish the round": ("party target=2000 ending=finish-round", "", ""),
    "play-off": ("greed tie=play-off", "", ""),
    "winning hand": ("classic target=4000 scoring.hands.2222=win", "", ""),
}
RECORDED = Path(__file__).with_name("signature.json")


def start(words, *dice):
    preset, *settings = words.split()
    rules = farkle.load_rules(preset, settings)
    loadouts = [parse_loadout(each, rules) for each in dice]
    return farkle.new_game(rules, "ABC"[: len(dice)], loadouts=loadouts)


def throw(state, source):
    if state.player.loadout:
        return farkle.Roll([die.face(source.random()) for die in state.dice_in_play], state.in_play)
    return farkle.Roll([1 + int(6 * source.random()) for _ in range(state.dice_left)])


def hash_of_moves(name, game):
    digest, first = hashlib.sha256(), start(*PLAYED[game])
    for seed in range(GAMES_EACH):
        state, source, bot = first, Random(seed), farkle.bot(name, seed=seed)
        while not state.over:
            action = farkle.choose(bot, state) if state.phase == "choice" else throw(state, source)
            state, _ = farkle.apply(state, action)
            scores = [player.score for player in state.players]
            move = type(action).__name__, getattr(action, "dice", ()), getattr(action, "which", ())
            digest.update(repr((move, state.seat, state.stake, scores)).encode())
    return digest.hexdigest()[:12]


def chances(game):
    """From the start, from four places in the table, and the table's mean."""
    state = start(*SOLVED[game])
    solved = farkle.solve(state.rules, loadouts=[player.loadout for player in state.players])
    rows, columns = solved.table.shape
    places = [(rows * n // 5, columns * m // 21) for n, m in ((1, 10), (2, 11), (4, 9), (4, 20))]
    found = [solved.first_player_wins, *(solved.table[at] for at in places), solved.table.mean()]
    return [round(float(chance), 7) for chance in found]


@pytest.mark.parametrize("name", BOTS)
def test_a_bot_makes_the_recorded_moves(name):
    recorded = json.loads(RECORDED.read_text())["moves"][name]
    assert {game: hash_of_moves(name, game) for game in PLAYED} == recorded


@pytest.mark.parametrize(
    "game",
    [game if game in PLAYED else pytest.param(game, marks=pytest.mark.slow) for game in SOLVED],
)
def test_a_solved_game_has_the_recorded_chances(game):
    recorded = json.loads(RECORDED.read_text())["chances"][game]
    assert chances(game) == pytest.approx(recorded, abs=1e-5)


if __name__ == "__main__":
    moves = {name: {game: hash_of_moves(name, game) for game in PLAYED} for name in BOTS}
    print(
        json.dumps({"moves": moves, "chances": {game: chances(game) for game in SOLVED}}, indent=1)
    )
