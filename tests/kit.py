"""Generated rules and quick games, for tests of every part."""

import random
import sys
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from hypothesis import assume
from hypothesis import strategies as st

from farkle import PRESETS, BadInput, Roll, Rules, load_rules
from farkle.game.engine import choose
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.rulebook.dice import Die, loadout_of
from farkle.rulebook.playable import playable, playable_with
from farkle.rulebook.rules import Scoring
from farkle.storage.record import new_setup

COMMAND = (sys.executable, str(Path(__file__).parents[1] / "cli.py"))
# The presets, less those that are `classic` with a catalogue of dice.
SCORED_APART = [name for name, rules in PRESETS.items() if rules.catalogue == "latest"]


def _of(*values):
    return st.sampled_from(values)


SCORINGS = st.builds(
    Scoring,
    single_one=_of(100, 50, 200, 0),
    single_five=_of(50, 100, 0),
    three_ones=_of(1000, 300),
    alike=_of("double", "add", "flat", "none"),
    straight=_of(0, 1500),
    low_straight=_of(0, 500),
    high_straight=_of(0, 750),
    three_pairs=_of(0, 750),
    four_and_pair=_of(0, 1500),
    two_triples=_of(0, 2500),
    full_house=_of(0, 650),
    no_score=_of(0, 500),
)


@st.composite
def any_rules(draw, targets=(300, 1000, 2000), rounds=(0, 0, 0, 1, 3)):
    """Playable rules, with every key of format version 1 varied."""
    rules = Rules(
        dice=draw(_of(6, 5, 4, 3, 2)),
        target=draw(_of(*targets)),
        rounds=draw(_of(*rounds)),
        ending=draw(_of("instant", "last-turn", "finish-round")),
        opening=draw(_of(0, 200, 350)),
        bank_minimum=draw(_of(0, 150, 300)),
        hot_dice=draw(_of("may", "must")),
        farkle_penalty=draw(_of(0, 100, 150)),
        farkle_streak=draw(_of(3, 2, 1)),
        score_floor=draw(_of(-200, 0, -100)),
        head_start=draw(_of(0, 100)),
        scoring=draw(SCORINGS),
    )
    try:
        return playable(rules)
    except BadInput:
        assume(False)


HOUSE_KEYS = {
    "piggyback": (False, True),
    "add_to_triple": (False, True),
    "toxic": ("", "", "2 2", "3 4 6", "2 2 2 2"),
    "confirm": ((), (), ["alike"], ["straight", "three_pairs"], ["alike", "straight"]),
    "bank_dice": (None, None, None, "0", 1, 2),
    "throws": (0, 0, 0, 1, 2, 3),
    "keep_all": (False, False, True),
    "exact_finish": (False, False, True),
    "tie": ("share", "play-off"),
    "farkle_penalty": (None, None, None, "all", "last"),
    "pits": (None, None, "100-400", "0-250, 200-500, 900-1200"),
    "bump": (None, None, None, "0", "200", "swap", "last"),
    "catalogue": ("latest", "kcd1"),
    "scoring.alike": (None, None, [500, 1000, 1500]),
    "scoring.full_house_bonus": (0, 250),
    "scoring.loose_hands": (False, False, True),
    "scoring.hands": (
        {},
        {"3 5": 150},
        {"1 1 1": 0, "4": 50},
        {"6 6": "win"},
        {"1 1 1": "win", "2 2": 100},
    ),
}


@st.composite
def house_rules(draw, **spans):
    """Playable rules, with every key varied. A change that the rules so far refuse is left out."""
    rules = draw(any_rules(**spans))
    for key, values in HOUSE_KEYS.items():
        if value := draw(_of(*values)):
            with suppress(BadInput):
                rules = load_rules(rules, {key: value})
    return rules


@st.composite
def any_loadout(draw, rules):
    """Playable dice for these rules: loaded, with jokers, with missing faces, or fair."""
    weights = _of(
        (1, 1, 1, 1, 1, 1), (4, 1, 1, 1, 1, 1), (0, 1, 1, 1, 1, 1, 1), (1, 3, 0, 2, 2, 1, 1)
    )
    drawn = draw(st.lists(weights, max_size=rules.dice))
    dice = [Die(":".join(map(str, each)), each) for each in drawn]
    try:
        return playable_with(rules, loadout_of(rules, dice))
    except BadInput:
        return ()


def table_for(rules, names=("Ann", "Bob"), kind="local", loadouts=()):
    seats = [Seat(name, None, dice) for name, dice in zip_longest(names, loadouts, fillvalue=())]
    return Table(new_setup(kind, rules, seats))


def played(script, preset="classic", *changes, names=("Ann", "Bob"), loadouts=()):
    """A scored game, after these moves."""
    table = table_for(load_rules(preset, changes), names, "score", loadouts)
    for line in filter(None, script.split(", ")):
        table.submit(parse(line))
    return table


def scores(table):
    return [player.score for player in table.state.players]


def any_throw(state, source):
    faces = [die.face(source.random()) for die in state.dice_in_play]
    return Roll(faces, state.in_play if state.player.loadout else ())


def play_out(table, bots, seed):
    """Finish a game with one bot for each seat."""
    source = random.Random(seed)
    while not (state := table.state).over:
        chooses = state.phase == "choice"
        table.submit(choose(bots[state.seat], state) if chooses else any_throw(state, source))
    return table


AS_SAVED = {
    "clean": str.encode,
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "ansi": lambda text: text.encode("cp1252"),
    "no-last-newline": lambda text: text.rstrip().encode(),
}
