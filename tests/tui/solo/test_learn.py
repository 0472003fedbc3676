import asyncio
import os
import re
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from ai.coaching.advice import advice
from ai.players.registry import make_bot
from farkle.game.notation import parse
from farkle.game.table import Seat, Table
from farkle.rooms.local import LocalOptions
from farkle.rooms.rollers import fair_roller
from farkle.statistics.selection import Edits, forget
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
from tui.solo.progress import folder_of, load_progress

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

    def sit(*answers, player=None, day=0):
        left = list(answers)

        def ask(out, question):
            if not left:
                raise Left
            return left.pop(0)

        monkeypatch.setattr("tui.console.prompts.ask", ask)
        drill(Output(Look(plain=True)), player, "Ann", date(2026, 12, 1) + timedelta(day))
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
    assert 'type "keep 1"' in ann("bank")
    ann("auto")
    ann.hear("Ann scored")
    over = ann.room.table
    for changed in "again Bob", "again 500":
        assert 'Type just "again"' in ann(changed)
        assert ann.room.table is over


def test_learn_gives_the_lessons_once_and_then_drills():
    ann = "learn", "--player=Ann", "--pace=0"
    moves = "\n".join(lesson.move for lesson in LESSONS if lesson.move)
    assert "Ann scored 2,700" in run(*ann, typed=moves).stdout
    assert "You have had the lessons" in run(*ann).stdout
    save(played(GREEDY))
    assert "got 1 of 1 right" in run(*ann, typed="stop\n").stdout


def test_a_drill_comes_back_later_each_time_until_it_is_learnt(drills):
    save(played(GREEDY))
    save(played(""))
    assert re.search("Tip: bank sooner.* 1 1 1 2 3 4 .* tomorrow.* got 0 of 1", drills("keep 111"))
    assert "The next one comes back tomorrow" in drills()
    assert re.search("score: 1.* back in 3 days.* got 1 of 1", drills("?", "bank", day=1))
    assert "The next one comes back tomorrow" in drills(day=3)
    assert "back in 7 days" in drills("bank", day=4)
    assert "back tomorrow" in drills("keep 111", day=11)
    for day in 12, 15:
        assert "Mistake 1 of 1" in drills("bank", day=day)
    assert "You have learnt this one" in drills("bank", day=22)
    assert "learnt all your drills" in drills(day=400)
    save(played(GREEDY))
    assert "Mistake 1 of 1" in drills(day=400)


def test_a_drill_tried_under_a_wrong_clock_is_not_lost(drills):
    save(played(GREEDY))
    drills("bank", day=4000)
    assert "Mistake 1 of 1" in drills()


def test_a_drill_comes_back_from_behind_many_newer_mistakes(drills, monkeypatch):
    monkeypatch.setattr("tui.solo.drills._ENOUGH", 1)
    os.utime(saves_folder() / f"{save(played(GREEDY)).setup.id}.jsonl", (1e9, 1e9))
    drills("bank")
    save(played(TIMID))
    assert re.search("Mistake 1 of 2.* 1 1 1 2 3 4", drills(day=3))


def test_drills_mix_their_kinds_and_never_repeat(drills):
    first_throws = ("1 1 2 2 5 6", "1 1 2 2 5 6", "1 1 3 4 4 5", "1 2 3 3 5 6", "1 2 3 5 5 6")
    for throw in first_throws:
        save(played(f"roll {throw}, keep {' '.join(d for d in throw if d in '15')}"))
    save(played(GREEDY))
    save(played("roll 1 1 1 1 3 4, keep 1 1 1 1"))
    save(played(TIMID))
    said = drills(*["bank"] * 10)
    kinds = re.findall(r"Mistake \d of 5: (.*?) Ann", said)
    assert set(kinds[:3]) == {"what to keep", "when to bank", "the end of the game"}
    assert kinds[3:] == ["what to keep"] * 2
    assert "done today's drills" in drills()


@pytest.mark.parametrize(("version", "shown"), [(2, "Mistake 1 of 1"), (3, "back in 2 days")])
def test_progress_of_each_version_opens_whole(drills, version, shown):
    for game, moves in ("0123456789abcdef", GREEDY), ("fedcba9876543210", TIMID):
        table = played(moves)
        save(Table(replace(table.setup, id=game), table.entries))
    sample = (Path(__file__).parents[2] / "games" / f"progress-v{version}.json").read_bytes()
    write_whole(folder_of("Ann") / "progress.json", sample)
    said = drills("keep 5")
    assert shown in said
    assert "1 1 1 2 3 4" not in said
    kept = load_progress("Ann")
    assert (kept.learnt, kept.won, kept.lost) == (True, {"sellsword": 1}, {"shepherd": 2})
    assert (kept.mended, len(kept.tried)) == ({"0123456789abcdef 1 0"}, 1)


def test_drills_are_ones_own(drills):
    save(played(GREEDY, names=("Bob", "Ann")))
    forget(save(played(TIMID)).setup.id)
    away = record.new_setup("network", load_rules("classic"), [Seat("Cy"), Seat("Ann")])
    save(Table(away, map(parse, TIMID.split(", "))))
    assert re.search("Mistake 1 of 1: [a-z ]+ Bob", drills())
    assert "no choices were made" in drills(player="ann")
    assert re.search("Mistake 1 of 1: [a-z ]+ Cy", drills(player="Cy"))


def test_one_games_practice_knows_merged_names_and_the_seats_that_a_bot_played():
    table = save(played(GREEDY))
    path = saves_folder() / f"{table.setup.id}.jsonl"
    store.private_file(path).write_text('{"bot_moves": [3, 0]}')
    source = practice.source_in(path, table, "Anna", Edits({"ann": "Anna"}))
    assert (source.seats, source.on_auto) == ({0}, {0})


def test_a_game_of_totals_has_no_throws_to_practise(drills, capsys):
    table = save(played("total 300, farkle, total 450"))
    assert "no throws were recorded" in drills()
    practice.practise(Output(Look(plain=True)), table, None)
    assert "no throws were recorded" in capsys.readouterr().out


def test_a_first_hint_that_must_wait_is_told_as_it_goes(house):
    ann = house.play("1 2 3 3 5 6", "classic", "target=2550")
    assert re.search(r"(?s)Finding the best moves, just this once: \d+%.*keep 1", ann("hint"))
    start = len(ann.text)
    for share in 0.3, 0.4, 0.8:  # a real solve may be over before the screen has looked twice
        ann.session.coach.progress(share)
        house.run(asyncio.sleep(0))
    assert re.findall(r"just this once: (\d+)%", ann.text[start:]) == ["25", "75"]
