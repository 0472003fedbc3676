import hashlib
import signal
import time
from collections import Counter
from dataclasses import replace
from datetime import date, datetime, timedelta

import pytest

from ai.coaching.review import judged
from ai.players.registry import make_bot
from ai.turn.measures import A_WIN
from farkle import Roll
from farkle.game.history import turns
from farkle.game.table import Table
from farkle.statistics.careers import gather
from farkle.statistics.summaries import digest
from farkle.storage import record, store
from farkle.storage.files import write_whole
from tests.in_process import json_of, run
from tests.terminal import Terminal
from tui.console.theme import Look
from tui.solo.daily import DailyRoom, daily_file, daily_game, daily_throw, result_of, saved_result

DAY = date(2026, 3, 1)
ANN = "daily --player Ann --date 2026-03-01"


def played(bot, day=DAY, name="Ann", rounds=10, days_late=0, started=None):
    started = started or f"{day + timedelta(days_late)}T12:00:00Z"
    table, bot = Table(replace(daily_game(name, day), started=started)), make_bot(bot)
    while not (state := table.state).over and state.round <= rounds:
        throw = Roll(daily_throw(day, table.moves, state.dice_left))
        table.submit(bot(state) if state.showing else throw)
    write_whole(daily_file(name, day), record.encode(table))
    return table


def result(day=DAY, name="Ann"):
    return json_of("daily", "--result", "--player", name, "--date", day)


def first_throws(table):
    return [turn.moves[0].action.dice for turn in turns(table.moves)]


def test_the_dice_are_as_the_manual_says():
    drawn, faces = int(hashlib.sha256(b"farkle daily 2026-03-01 1 1").hexdigest(), 16), []
    for _ in range(6):
        drawn, face = divmod(drawn, 6)
        faces.append(face + 1)
    assert daily_throw(DAY, [], 6) == tuple(sorted(faces))
    assert daily_throw(DAY, [], 2) == tuple(sorted(faces[:2]))


def test_the_dice_are_fair_over_the_years():
    faces = Counter(face for n in range(2000) for face in daily_throw(DAY + timedelta(n), [], 6))
    assert sum((faces[face] - 2000) ** 2 / 2000 for face in range(1, 7)) < 20.5  # chi-squared, 0.1%


def test_a_choice_changes_no_later_turn():
    timid, bold = played("threshold:0"), played("threshold:1000")
    assert len(timid.moves) < len(bold.moves)
    assert first_throws(timid) == first_throws(bold)
    assert len(set(first_throws(timid))) > 5


def test_the_result_takes_the_luck_out():
    best = played("solved", name="Bob").state.player.score
    assert result(name="Bob")["points_lost"] == 0
    table, found = played("threshold:0"), result()
    assert (found["date"], found["score"]) == ("2026-03-01", table.state.player.score)
    assert found["best_play_score"] == best != found["score"]
    assert found["points_lost"] == pytest.approx(judged(table).players[0].error * A_WIN, abs=0.01)
    assert found["share"].startswith(f"Farkle 2026-03-01: {found['score']:,}, ")
    assert sum(map(found["share"].count, "🟩🟨🟥")) == 10


def test_its_turns_are_in_the_stats_but_it_is_no_win():
    ann = gather([digest(played("solved"))]).careers["ann"]
    assert (ann.turns, ann.wins) == (10, 0)


def test_a_streak_is_of_finished_days_in_a_row():
    for back, rounds in (0, 10), (1, 10), (2, 10), (3, 4), (4, 10):
        played("solved", DAY - timedelta(back), rounds=rounds)
    assert result()["streak"] == 3


@pytest.mark.parametrize("days_late", [1, -1])
def test_another_days_game_builds_no_streak(days_late):
    played("solved", DAY - timedelta(2))
    played("solved", DAY - timedelta(1), days_late=days_late)
    played("solved")
    assert result()["streak"] == 1
    late = result(DAY - timedelta(1))
    assert (late["streak"], "streak" in late["share"]) == (0, False)


def test_auto_is_asked_for_twice_and_shows_no_skill(house):
    played("solved", DAY - timedelta(1))
    played("solved", rounds=0)  # begun on its day, so only auto can cost the streak
    ann = house.sit(DailyRoom.of("Ann", DAY, 0, 0, make_bot, Look(plain=True)), at_terminal=True)
    assert 'Type "auto" again' in ann("auto")
    assert not ann.session.auto
    ann("auto")
    ann.hear("for you, so this game does not count for your streak")
    found = result()
    assert (found["streak"], found["share"]) == (0, f"Farkle {DAY}: {found['score']:,} (auto)")
    played("solved", DAY + timedelta(1))
    assert result(DAY + timedelta(1))["streak"] == 1


def test_one_move_by_a_bot_costs_the_streak_but_not_the_records():
    played("solved")
    table = store.load(daily_file("Ann", DAY), pytest.fail)
    assert [result_of(table, DAY, moves).streak for moves in (0, 1)] == [1, 0]
    assert digest(table, [1]).is_person(0)


def test_an_unfinished_try_gives_nothing_away():
    assert "Ann has not played" in run(*ANN.split(), "--result", status=1).stderr
    score = played("solved", rounds=3).state.player.score
    found = json_of("daily", "--date", "2026-03-01", "--result")
    assert (found["player"], found["finished"], found["share"]) == ("Ann", False, None)
    assert found["best_play_score"] == found["score"] == score


def test_there_is_no_help_and_no_rematch(house):
    ann = house.sit(DailyRoom.of("Ann", DAY, 0, 0, make_bot, Look(plain=True)))
    assert "Hints are off" in ann("hint")
    assert "after the game" in ann("review")
    while not ann.session.over:
        ann("bank")
    ann.hear("A line to paste")
    assert "one try a day" in ann("again")
    assert "again" not in ann("bank")
    assert "(auto)" not in ann.text


def test_neither_quitting_nor_a_kill_nor_a_copy_buys_a_second_try(tmp_path):
    copy = tmp_path / "copy.jsonl"
    run(*ANN.split(), "--pace=0", "--save", copy, typed="bank\nquit\n")
    with Terminal(*ANN.split(), "--pace=0") as terminal:
        terminal.see('Type "keep"')
        terminal.enter("bank")
        terminal.see("round 3")
        terminal.child.kill(signal.SIGKILL)
        terminal.child.wait()
    so_far = json_of("show")["moves"]
    assert sum(move.startswith("bank") for move in so_far) == 2
    assert "(auto)" in run("resume", copy, typed="auto\n").stdout
    whole = json_of("show")["moves"]
    assert whole[: len(so_far)] == so_far
    assert "one try a day" in run(*ANN.split(), typed="auto\n").stdout
    assert json_of("show")["moves"] == whole


@pytest.fixture
def travel(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("this system's time zone can't be changed")

    def to(zone):
        monkeypatch.setenv("TZ", zone)
        time.tzset()

    yield to
    monkeypatch.undo()
    time.tzset()


ZONES = ("EAST-14", "JST-9", "GMT0", "WEST12")


@pytest.mark.parametrize("begun_in", ZONES)
def test_a_day_that_counted_counts_in_every_time_zone(travel, begun_in):
    travel(begun_in)
    started = daily_game("Ann", DAY).started
    today = datetime.fromisoformat(started).astimezone().date()
    days = [today - timedelta(1), today, today + timedelta(1)]
    for name, day in zip(("Late", "Ann", "Early"), days, strict=True):
        played("threshold:0", day, name, started=started)
    for zone in ZONES:
        travel(zone)
        assert [_streak(*each) for each in zip(("Late", "Ann", "Early"), days, strict=True)] == [
            0,
            1,
            0,
        ]


def _streak(name, day):
    return saved_result(name, day, pytest.fail).streak


@pytest.mark.parametrize(
    ("started", "streak"),
    [("02-28T09:59", 0), ("02-28T20:00", 1), ("03-02T11:59", 1), ("03-02T12:00", 0)],
)
def test_a_save_with_no_zone_counts_if_it_was_that_day_anywhere(started, streak):
    played("threshold:0", started=f"2026-{started}:00+00:00")
    assert result()["streak"] == streak


def test_a_resumed_try_refuses_an_address():
    played("solved", rounds=2)
    done = run("resume", daily_file("Ann", DAY), "--address", "127.0.0.1", status=2)
    assert "--address is for a network table" in done.stderr


def test_a_try_whose_private_file_is_lost_has_the_usual_pace():
    played("solved", rounds=2)
    assert DailyRoom.of("Ann", DAY, None, 3, make_bot, Look(plain=True)).options.pace == 3


def test_a_tutor_that_may_not_speak_blames_no_host(house):
    ann = house.sit(DailyRoom.of("Ann", DAY, 0, 0, make_bot, Look(plain=True)), tutor=True)
    assert "Hints are off" in ann.text and "host" not in ann.text
