"""Generated rules and quick games, for tests of every part."""

import sys
from pathlib import Path

from hypothesis import assume
from hypothesis import strategies as st

from farkle import BadInput, Roll, Rules
from farkle.game.table import Seat, Table
from farkle.rooms.rollers import seeded_roller
from farkle.rulebook.playable import playable
from farkle.rulebook.rules import Scoring
from farkle.storage.record import new_setup

COMMAND = (sys.executable, str(Path(__file__).parents[1] / "cli.py"))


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
    """Playable rules, with every key varied."""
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


def table_for(rules, names=("Ann", "Bob"), kind="local"):
    return Table(new_setup(kind, rules, [Seat(name) for name in names]))


def play_out(table, bots, seed):
    """Finish a game with one bot for each seat."""
    roller = seeded_roller(seed)
    while not (state := table.state).over:
        table.submit(bots[state.seat](state) if state.showing else Roll(roller(state.dice_left)))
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
