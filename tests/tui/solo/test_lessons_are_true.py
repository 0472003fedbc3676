"""Every lesson's move is the coach's, and every figure in it is the engine's."""

import re
from dataclasses import replace
from functools import cache

import pytest

import farkle
from ai.coaching.advice import MARKS, advice, cost
from farkle.game.actions import Bank, Keep
from farkle.game.notation import parse, parse_throw
from farkle.game.state import options
from farkle.rulebook.odds import farkle_chance
from farkle.words.moves import bank_from, keep_from, spoken
from tui.solo.lessons import LESSONS, RULES


@cache
def positions():
    """Each lesson's, once its dice have fallen."""
    state, found = farkle.new_game(RULES, ["Ann"]), []
    for lesson in LESSONS:
        found.append(state := farkle.apply(state, parse_throw(lesson.throw))[0])
        if lesson.move:
            state = farkle.apply(state, parse(lesson.move))[0]
    assert state.over
    return found


def pays(*dice):
    return options(facing(dice))[dice].points


def facing(dice, stake=0):
    """In a game alone that is far from its end."""
    start = farkle.new_game(replace(RULES, target=100_000), ["Ann"])
    return replace(start, dice_left=len(dice), showing=dice, stake=stake)


def risk(count):
    return round(100 * farkle_chance(RULES, count))


def best(state):
    return advice(state).moves[0].action


def banks_from(left):
    """The least that the coach banks, with so many dice left."""
    throw = (*(2, 3, 4)[:left], 5)
    stakes = range(0, 1000, 50)
    return pays(5) + next(n for n in stakes if isinstance(best(facing(throw, n)), Bank))


def with_all(state):
    return state.stake + max(paid.points for paid in options(state).values())


@pytest.mark.parametrize("number", [n for n, lesson in enumerate(LESSONS, 1) if lesson.move])
def test_each_move_is_the_best_or_is_plainly_greedy(number):
    lesson, state = LESSONS[number - 1], positions()[number - 1]
    move, rival = parse(lesson.move), replace(state.player, name="Bob")
    for game in state, replace(state, players=(state.player, rival)):
        if lesson.greedy:
            assert isinstance(best(game), Bank)
            assert cost(advice(game), move) >= MARKS[1]
        else:
            assert best(game) == move


def test_what_a_lesson_says_to_type_is_its_move():
    for lesson, state in zip(LESSONS, positions(), strict=True):
        for typed in re.findall(r'[Tt]ype "(.*?)"', lesson.why or lesson.says):
            verb, dice = spoken(typed)
            assert (keep_from if verb == "keep" else bank_from)(state, dice) == parse(lesson.move)


def test_every_figure_is_right():
    at = dict(enumerate(positions(), 1))
    assert all(pays(face, face, face) == 100 * face for face in range(2, 7))
    figures = [
        [pays(1), pays(5)],
        [at[2].stake],
        [with_all(at[3])],
        [pays(6, 6, 6) // 6, pays(6, 6, 6), with_all(at[4])],
        [with_all(at[4]), at[5].player.score, risk(1), risk(6)],
        [pays(1, 2, 3, 4, 5), pays(2, 3, 4, 5, 6), pays(1, 2, 3, 4, 5, 6)],
        [pays(2, 2, 2, 2), with_all(at[7]), risk(2), with_all(at[7])],
        [pays(5)],
        [with_all(at[9]), risk(4), with_all(at[9])],
        [pays(1), with_all(at[10]), with_all(at[10])],
        [*map(banks_from, (1, 2, 3)), pays(1, 1, 1), at[11].player.score, 2500, pays(1, 1, 1)],
    ]
    for lesson, right in zip(LESSONS, figures, strict=True):
        said = re.findall(r"\d+(?=%)|\d[\d,]*\d", f"{lesson.says} {lesson.why}")
        assert [int(figure.replace(",", "")) for figure in said] == right


def test_every_claim_in_words_is_right():
    at = dict(enumerate(positions(), 1))
    assert not any(options(facing((face,))) for face in (2, 3, 4, 6))
    assert list(options(at[2])) == [(5,)]
    assert not at[5].showing and not at[5].stake  # a farkle
    assert at[7].dice_left == 6
    assert all(pays(*[face] * 4) == 2 * pays(*[face] * 3) for face in range(1, 7))
    assert risk(4) == 2 * risk(5)
    left = [farkle.apply(at[n], Keep(parse(LESSONS[n - 1].move).dice))[0] for n in (7, 9, 10)]
    assert [state.dice_left for state in left] == [2, 4, 2]
    # A single 5 beside a 1 is thrown again, whenever the turn goes on with five or six dice.
    for throw in (1, 2, 3, 3, 5, 6), (1, 3, 3, 5, 6):
        assert best(facing(throw, 100)) == Keep((1,))
