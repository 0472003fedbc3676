"""A user's script, which CI checks with strict mypy against the installed wheel, and then runs.

It has no `if __name__ == "__main__"`, as scripts often don't.
"""

from typing import assert_type

import farkle
from farkle import Bank, Keep, Roll, State, apply, legal_actions


def timid(state: State) -> Keep | Bank:
    return legal_actions(state)[-1]


rules = farkle.load_rules("classic", {"opening": 350}, target=1000)
solved = farkle.solve(rules, scores=(0, 500))
assert_type(solved.win, float)
assert_type(len(solved.table) * solved.step, int)
state, _ = apply(farkle.new_game(rules, ["Ann", "Bob"]), Roll((1, 1, 1, 2, 3, 4)))
assert_type(farkle.advise(state).moves[0].expected, float)
assert_type(farkle.best_turn(rules).expected, float)
result = farkle.simulate(rules, [timid, farkle.bot("myopic")], 200, seed=1, jobs=2)
assert_type(result.players[0].win_rate, float)
marked: farkle.Bot = farkle.turn_bot(timid)
print(result.games)


def lessons(path: str) -> list[str]:
    game = farkle.load_game(path)
    for before, _ in game:
        assert_type(before, State)
    assert_type(farkle.best_loadouts("kcd2", "odd x3").exact, bool)
    return [mistake.best for mistake in farkle.review(game).mistakes]
