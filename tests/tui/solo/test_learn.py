import re

import pytest

from ai.coaching.advice import advice
from ai.players.registry import make_bot
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.rooms.local import LocalOptions
from farkle.rooms.rollers import fair_roller
from farkle.statistics.selection import forget
from farkle.storage import record, store
from farkle.storage.files import write_whole
from farkle.storage.folders import saves_folder
from farkle.storage.rules_file import load_rules
from tests.in_process import run
from tests.kit import played
from tui.console.output import Output
from tui.console.prompts import Left
from tui.console.theme import Look
from tui.solo import practice
from tui.solo.drills import drill
from tui.solo.lessons import LESSONS, LessonRoom, lesson_game
from tui.solo.progress import load_progress

GREEDY = "roll 1 1 1 2 3 4, keep 1 1 1, roll 2 3 4"  # a bank would have won
TIMID = "roll 2 2 3 3 5 6, bank 5"


def lessons(house, **how):
    return house.sit(LessonRoom(lesson_game("Ann"), LocalOptions(0), make_bot, fair_roller), **how)


def save(table):
    write_whole(saves_folder() / f"{table.setup.id}.jsonl", record.encode(table))
    return table


@pytest.fixture
def drills(monkeypatch, capsys):
    """What a sitting says, given these answers."""

    def sit(*answers, player=None):
        left = list(answers)

        def ask(out, question):
            if not left:
                raise Left
            return left.pop(0)

        monkeypatch.setattr(practice, "ask", ask)
        drill(Output(Look(plain=True)), player, "Ann")
        return " ".join(capsys.readouterr().out.split())

    return sit


def test_the_lessons_teach_the_best_moves_and_leave_no_save(house):
    ann = lessons(house)
    for lesson in LESSONS:
        ann.hear(lesson.says.splitlines()[-1])
        if lesson.why:
            state = ann.room.table.state
            best, *others = (option.action for option in advice(state).moves)
            assert best == parse(lesson.move)
            assert lesson.why in ann(
                f"{type(others[0]).__name__} {''.join(map(str, others[0].dice))}"
            )
            assert ann.room.table.state is state
        if lesson.move:
            ann(lesson.move)
    assert ann.scores == {"Ann": 2700}
    assert "farkle ladder" in ann.text
    assert load_progress("Ann").learnt
    assert not store.saves()


def test_a_lesson_explains_a_slip_and_cannot_be_wedged(house):
    ann = lessons(house, at_terminal=True)
    ann("throw")
    assert "doesn't score" in ann("keep 2")
    assert "type keep 1" in ann("bank")
    ann("auto")
    ann.hear("Ann wins")


def test_learn_gives_the_lessons_once_and_then_drills():
    ann = "learn", "--player=Ann", "--pace=0"
    moves = "\n".join(lesson.move for lesson in LESSONS if lesson.move)
    assert "Ann wins with 2,700" in run(*ann, typed=moves).stdout
    assert "You have had the lessons" in run(*ann).stdout
    save(played(GREEDY))
    assert "mended 1 of 1" in run(*ann, typed="stop\n").stdout


def test_drills_come_from_every_game_and_move_on_once_mended(drills):
    save(played(GREEDY))
    save(played(TIMID))
    save(played(""))
    said = drills("bank 111")
    assert re.search(
        "Above all, bank sooner.* Mistake 1 of 2 .* 1 1 1 2 3 4 .* mended 1 of 1", said
    )
    assert re.search("Mistake 1 of 1 .* 2 2 3 3 5 6 .* mended 0 of 1", drills("bank 5"))
    assert re.search("score: 5.* mended 1 of 1", drills("?", "5"))
    assert "mended every mistake" in drills()


def test_drills_are_ones_own(drills):
    save(played(GREEDY, names=("Bob", "Ann")))
    forget(save(played(TIMID)).setup.id)
    away = record.new_setup("network", load_rules("classic"), [Seat("Cy"), Seat("Ann")])
    save(Table(away, map(parse, TIMID.split(", "))))
    assert "Mistake 1 of 1 Bob" in drills()
    assert "no choices were made" in drills(player="ann")
    assert "Mistake 1 of 1 Cy" in drills(player="Cy")


def test_a_game_of_totals_has_no_throws_to_practise(drills, capsys):
    table = save(played("total 300, farkle, total 450"))
    assert "no throws were recorded" in drills()
    practice.practise(Output(Look(plain=True)), table, None)
    assert "no throws were recorded" in capsys.readouterr().out


def test_a_first_hint_that_must_wait_is_told_as_it_goes(house):
    said = house.play("1 2 3 3 5 6", "classic", "target=2500")("hint")
    told = re.findall(r"Solving these rules, once only: (\d+)%", said)
    assert len(set(told)) > 1
    assert "keep 1" in said
