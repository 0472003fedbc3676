import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farkle import PRESETS, IllegalAction, Keep, Roll, apply, legal_actions
from farkle.game.actions import Add, Edit, Farkle, Redo, Total, Undo
from farkle.game.history import turns
from farkle.game.notation import parse
from farkle.game.table import Table
from farkle.rooms.rollers import seeded_roller
from farkle.storage import record
from tests.kit import any_rules, table_for


class Paper:
    """A scorekeeper that keeps a whole copy of the list for every undo."""

    def __init__(self, start):
        self.start, self.versions, self.at = start, [[]], 0

    @property
    def actions(self):
        return self.versions[self.at]

    def replay(self, actions):
        """The last state, and the turn that each action belongs to."""
        state, turn, belongs = self.start, 1, []
        for action in actions:
            belongs.append(turn)
            before, (state, _) = state, apply(state, action)
            turn += state.over or (state.seat, state.round) != (before.seat, before.round)
        return state, belongs, turn

    def write(self, entry):
        if isinstance(entry, (Undo, Redo)):
            at = self.at + (1 if entry == Redo() else -1)
            if not 0 <= at < len(self.versions):
                raise IllegalAction
            self.at = at
            return
        actions = self.edited(entry) if isinstance(entry, Edit) else [*self.actions, entry]
        self.replay(actions)
        self.at += 1
        self.versions[self.at :] = [actions]

    def edited(self, edit):
        _, belongs, current = self.replay(self.actions)
        if not 1 <= edit.turn < current:
            raise IllegalAction
        numbered = list(zip(belongs, self.actions, strict=True))
        return [
            *(a for n, a in numbered if n < edit.turn or (n == edit.turn and type(a) is Add)),
            edit.total,
            *(a for n, a in numbered if n > edit.turn),
        ]


TOTALS = st.sampled_from([Farkle(), *map(Total, (50, 100, 200, 275, 350, 500, 1000))])
ENTRIES = st.one_of(
    TOTALS,
    st.integers(0, 99),  # stands for the next throw or move
    st.integers(100, 199),
    st.sampled_from([Undo(), Undo(), Redo(), Add("Cy"), Add("Di")]),
    st.builds(Edit, st.integers(0, 6), TOTALS),
)


def accepted(write, entry):
    try:
        write(entry)
    except IllegalAction:
        return False
    return True


@settings(max_examples=120)
@given(any_rules(targets=(1000, 3000)), st.lists(ENTRIES, min_size=15, max_size=50))
@pytest.mark.slow
def test_after_any_entries_undos_and_edits_the_sheet_equals_a_fresh_replay(rules, entries):
    table = table_for(rules, kind="score")
    paper = Paper(table.start)
    for entry in entries:
        if isinstance(entry, int):
            legal = legal_actions(table.state)
            throw = Roll(seeded_roller(entry)(table.state.dice_left))
            entry = legal[entry % len(legal)] if legal else throw
        assert accepted(table.submit, entry) == accepted(paper.write, entry)
        assert table.state == paper.replay(paper.actions)[0]
    assert turns(table.moves) == turns(Table(table.setup, paper.actions).moves)
    assert record.decode(record.encode(table).decode())[0].moves == table.moves


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (
            "edit 1 farkle",
            r"turn 3 \(Ann's\) would no longer be legal. You need 500 to start scoring",
        ),
        ("edit 1 10000", "the game would be over before turn 3"),
        ("edit 1 400", "You need 500 to start scoring"),
        ("edit 4 500", "There is no turn 4. The turns are numbered 1 to 3"),
    ],
)
def test_an_edit_that_spoils_the_game_says_where_and_changes_nothing(edit, why):
    table = table_for(PRESETS["box"], kind="score")
    for line in "total 500", "farkle", "total 100":
        table.submit(parse(line))
    moves = list(table.moves)
    with pytest.raises(IllegalAction, match=why):
        table.submit(parse(edit))
    assert table.moves == moves


@pytest.mark.parametrize("line", ["undo", "total 500", "farkle", "add Cy", "edit 1 50"])
def test_the_computers_dice_take_no_corrections(line):
    with pytest.raises(IllegalAction, match="real dice"):
        table_for(PRESETS["classic"]).submit(parse(line))


def test_a_move_out_of_turn_or_for_an_earlier_throw_is_refused():
    table = table_for(PRESETS["classic"])
    table.submit(Roll((1, 2, 3, 3, 4, 6)))
    with pytest.raises(IllegalAction, match="Ann's turn"):
        table.submit(Keep((1,)), seat=1, number=1)
    with pytest.raises(IllegalAction, match="earlier throw"):
        table.submit(Keep((1,)), seat=0, number=0)
