import re
import signal
from functools import partial

import pytest

from farkle import legal_actions
from farkle.game.notation import spell
from farkle.storage import store
from tests.in_process import json_of, run
from tests.terminal import Terminal

ANN = ("play", "--player", "Ann", "--seed", 3, "--pace", 0)  # she first throws 1 2 3 4 4 4
ENTERED, LEFT = b"\x1b[?1049h", b"\x1b[?1049l"  # the alternate screen
LEFT_ARROW, RIGHT, DOWN = "\x1b[D", "\x1b[C", "\x1b[B"


def play_to_the_end(terminal, save):
    """Each turn, keeps once and then banks."""

    def my_move_after(number):
        table = store.load(save, lambda half_written: None)
        waiting = table.state.over or (table.state.seat == 0 and table.state.showing)
        return table.number > number and waiting and table

    table = terminal.until(partial(my_move_after, 0))
    while not (state := table.state).over:
        keep = spell(legal_actions(state)[0])
        terminal.see(f'(?s)At stake {state.stake:,} .*Type "keep"')
        terminal.enter("bank" if state.stake else keep)
        table = terminal.until(partial(my_move_after, table.number))


@pytest.mark.parametrize("target", [(), (3000,)])
def test_a_game_runs_to_a_winner(home, target):
    with Terminal("play", *target, "--seed", 5, "--pace", 0) as terminal:
        terminal.see('Type "?(keep|again)')
        (save,) = home.glob("saves/*.jsonl")
        play_to_the_end(terminal, save)
        winner = terminal.see(r"(\w+) wins with")[1]
        terminal.enter("quit")
        assert terminal.exit_status() == 0
    game = json_of("show")
    assert game["winners"] == [winner]
    assert max(player["score"] for player in game["players"]) >= (target or [1000])[0]


def test_a_whole_game_is_played_with_no_letter_typed():
    with Terminal(*ANN) as terminal:
        terminal.see("▸1 scores")
        terminal.press(f"{RIGHT} {RIGHT} {RIGHT} ")
        terminal.see(r"\+400, 3 dice left")
        terminal.press(f"{LEFT_ARROW * 3} \r")
        terminal.see("(?s)Ann keeps 1 4 4 4.*Ann throws 1 6")
        terminal.press("\r")  # the only keep is picked, and not yet played
        terminal.see("1 picked")
        terminal.press(".")
        terminal.see("(?s)Ann banks 600.*Ann throws 1 4 4 4 5")
        terminal.press(DOWN)
        terminal.see("bank 550 and win")
        terminal.press(".")
        terminal.see("(?s)Ann wins with 1,150.*Places: 1st Ann.*Best turn: Ann's 600")
        terminal.press(f"{LEFT_ARROW * 2}\r")
        assert terminal.exit_status() == 0


def test_a_word_for_throwing_on_takes_the_picked_dice():
    with Terminal(*ANN) as terminal:
        terminal.see("▸1 scores")
        terminal.press(" roll again\r")
        terminal.see("Ann keeps 1 for 100")


def test_refusals_fade_and_never_push_the_throw_out_of_the_log():
    with Terminal(*ANN) as terminal:
        terminal.see('Type "keep"')
        for n in range(1, 8):
            terminal.enter("z" * n)
            terminal.see(f"no command '{'z' * n}'")
        assert terminal.text.count("no command") == 1
        assert "Ann throws 1 2 3 4 4 4" in terminal.text
        terminal.press(" ")
        terminal.see(r"\+100")
        assert "no command" not in terminal.text


def test_the_scoring_card_stands_beside_the_dice_and_never_hides_them():
    with Terminal(*ANN, size=(160, 48)) as terminal:
        terminal.see("(?s)What scores.*high straight +750.*1 scores")
        terminal.resize(80, 24)
        terminal.until(lambda: "[help]" in terminal.screen.display[23])
        terminal.enter("rules")
        terminal.see("(?s)1 +2 +3 +4 +4 +4 +At stake 0.*of a kind")


def test_typing_lights_the_dice_and_previews_the_move():
    with Terminal(*ANN) as terminal:
        terminal.see("1 scores +2 +3 +4 scores")
        terminal.press("keep 4 4 4")
        terminal.see(r"\+400, 3 dice left, 28% farkle risk")
        assert terminal.text.count("4 picked") == 3
        terminal.press(" 2")
        terminal.see("The 2 doesn't score")


def test_only_a_first_game_teaches_itself():
    for first in True, False:
        with Terminal(*ANN) as terminal:
            terminal.see("Ann throws")
            assert ("Set aside dice that score" in terminal.text) == first


def test_completion_and_history():
    with Terminal(*ANN) as terminal:
        terminal.see('Type "keep"')
        terminal.press("ke\t")
        terminal.see("❯ keep")
        terminal.press(" 1 4\t")
        terminal.see("❯ keep 1 4 4 4")
        terminal.enter("")
        terminal.see("Ann throws 1 6")
        terminal.press("\x1b[A")
        terminal.see("❯ keep 1 4 4 4")


def test_dice_are_picked_and_banked_with_the_mouse():
    with Terminal(*ANN) as terminal:
        column, row = terminal.find("1 scores")
        for die in 0, 3, 4, 5, 0:
            terminal.click(column + 3 + 10 * die, row - 3)
        terminal.see("❯ keep 4 4 4 +Enter +throw 3 dice +. +bank 400")
        terminal.click(*terminal.find("[bank]"))
        terminal.see("Ann banks 400")


def test_the_bank_button_never_overrules_what_was_typed():
    with Terminal("score", "5k", "--player", "Ann") as terminal:
        terminal.see("total")
        terminal.press("roll 112344\r")
        terminal.see("1 scores")
        for typed, answer in ("kep 1", "picks no dice"), ("\x15650", "Ann banks 650"):
            terminal.press(typed)
            terminal.click(*terminal.find("[bank]"))
            terminal.see(answer)


@pytest.mark.parametrize("early", ["bank 1\r", "\x1b[200~bank 1\r\x1b[201~"])
def test_a_move_sent_before_the_dice_waits_whole_in_the_prompt(early):
    with Terminal(*ANN, "--pace", 0.3) as terminal:
        terminal.see('Type "keep"')
        terminal.press("keep 1 4 4 4\r" + early)
        terminal.see("Ann throws 1 6")
        terminal.see("❯ bank 1")
        assert json_of("show")["showing"] == [1, 6]
        terminal.enter("")
        terminal.see("Ann banks 600")


def test_eight_players_fit_and_follow_a_resize():
    with Terminal(*ANN, *["--bot", "rookie"] * 7) as terminal:
        for size in (80, 24), (40, 15), (120, 40):
            terminal.resize(*size)
            terminal.until(lambda rows=size[1]: "[help]" in terminal.screen.display[rows - 1])
            terminal.see(r"(?s)Rookie 7 +0.*Your turn.*At stake 0.*❯.*keep.*bank.*help")
            assert len(re.findall(r"(Ann|Rookie( \d)?) +0", terminal.text)) == 8
            assert re.search("●|██|▐ 4 ▌", terminal.text)


@pytest.mark.parametrize("game", [ANN, ("score", "1k", "--player", "Ann")])
def test_a_terminal_of_any_size_is_survived(game):
    with Terminal(*game) as terminal:
        terminal.see("Type ")
        for line in "500", "help", "scores":
            terminal.enter(line)
            for size in (1, 1), (7, 4), (20, 8), (250, 5), (12, 70), (80, 24):
                terminal.resize(*size)
                terminal.read(0.1)
        terminal.enter("quit")
        assert terminal.exit_status() == 0


def test_ascii_without_colour_is_just_that():
    with Terminal(*ANN, "--player", "Zoë", "--ascii", NO_COLOR="1") as terminal:
        terminal.see("press Enter to throw")
        terminal.enter("")
        terminal.see('Type "keep"')
        for line, answer in {"rules": "of a kind", "odds": "1 die", "auto": "wins with"}.items():
            terminal.enter(line)
            terminal.see(answer)
        terminal.enter("quit")
        assert terminal.exit_status() == 0
    assert terminal.raw.isascii()
    codes = b";".join(re.findall(rb"\x1b\[([\d;]*)m", terminal.raw)).split(b";")
    assert set(codes) <= {b"", b"0", b"1", b"7"}  # plain, bold and reverse


def test_names_with_emoji_and_accents_keep_the_scores_in_line():
    names = ["Ann", "王小明", "Zoe\u0308x\u0301", "👨\u200d👩\u200d👧 Us"]
    with Terminal("score", "5k", *(f"--player={name}" for name in names)) as terminal:
        terminal.see("total")
        cells = terminal.screen.buffer
        zeros = [[x for x in range(40) if cells[y][x].data == "0"] for y in range(1, 5)]
    assert zeros[0]
    assert zeros == zeros[:1] * 4


def test_a_name_like_markup_stays_text():
    with Terminal("play", "--player", "[/bob] :dog: <b>", "--seed", 3) as terminal:
        terminal.see(re.escape("Your turn, [/bob] :dog: <b>"))


@pytest.mark.parametrize("way", ["quit\r", "EXIT\r", "\x03", "\x04", "SIGTERM", "SIGHUP"])
def test_every_way_out_saves_and_restores_the_terminal(way):
    with Terminal(*ANN) as terminal:
        terminal.see('Type "keep"')
        if way.startswith("SIG"):
            terminal.child.kill(getattr(signal, way))
        else:
            terminal.press(way)
        terminal.see("farkle resume")
        assert terminal.child.getecho()
        assert terminal.exit_status() == 0
    assert terminal.raw.rindex(LEFT) > terminal.raw.rindex(ENTERED)
    assert json_of("show")["showing"] == [1, 2, 3, 4, 4, 4]


@pytest.mark.parametrize(
    ("command", "prompt"),
    [
        ([], "Pick with"),
        (["score", "5k"], "Player 1"),
        (["play", "--plain", "--seed", 3], 'Type "keep"'),
        (["play", "--create", "--address", "127.0.0.1", "--port", 0], 'Type "start"'),
    ],
)
@pytest.mark.parametrize("way", ["exit\r", "\x03", "\x04"])
def test_every_prompt_can_be_left(home, command, prompt, way):
    home.mkdir()
    (home / "config.toml").write_text('name = "Ann"')
    with Terminal(*command) as terminal:
        terminal.see(prompt)
        terminal.press(way)
        assert terminal.exit_status() == 0


def test_quit_does_not_wait_for_a_bot_that_never_answers(tmp_path):
    (tmp_path / "stuck.py").write_text("import time\ndef bot(state): time.sleep(999)\n")
    with Terminal(
        *ANN, "10k", "--bot", "stuck:bot", "--seed", 4, PYTHONPATH=str(tmp_path)
    ) as terminal:
        terminal.see('Type "keep"')
        terminal.enter("bank")
        terminal.see("It is Bot's turn")
        terminal.enter("quit")
        assert terminal.exit_status() == 0


@pytest.mark.slow
def test_the_menu_leads_to_a_game_and_back_to_it():
    with Terminal() as terminal:
        terminal.see("What is your name")
        terminal.enter("Ann")
        terminal.see("Pick with")
        terminal.enter("\x1b[B" * 4)
        for question, answer in (
            ("Which rules", "box"),
            ("What score wins", "5k"),
            ("Player 1", "Ann, Bob"),
        ):
            terminal.see(question)
            terminal.enter(answer)
        terminal.see("Player 3")
        terminal.enter("")
        terminal.see("box rules, to 5,000")
        terminal.enter("650")
        terminal.see("Ann banks 650")
    with Terminal() as terminal:
        terminal.see("Pick with")
        terminal.enter("2")
        terminal.see("Ann 650, Bob 0")


def test_an_evening_with_real_dice():
    def enter(terminal, *steps):
        for line, answer in steps:
            terminal.enter(line)
            terminal.see(answer)

    players = [f"--player={name}" for name in ("Ann", "Bob", "Cy", "Di")]
    with Terminal("score", 3000, "--rules", "box", "--set", "ending=instant", *players) as terminal:
        terminal.see("Ann's turn")
        enter(
            terminal,
            ("450", "You need 500 to start scoring"),
            ("550", "Bob's turn"),
            ("roll 4 4 4 1 2 6", "1 scores"),
            ("keep all", "500 at stake"),
            ("roll 5 3", "5 scores"),
            ("bank", "Bob banks 550"),
            ("farkle", "Di's turn"),
            ("6,000", "Di wins with 6,000"),
            ("undo", "Undone: Di's 6,000"),
            ("600", "Di banks 600"),
            ("add Ed", "Ed joins"),
            ("100", "Ann banks 100"),
            ("edit 1 farkle", "turn 5"),
            ("edit 3 750", "Turn 3 is now 750"),
            ("roll 1 1 1 2 3 4", "Bob throws 1 1 1"),
        )
        terminal.child.kill(signal.SIGKILL)
        terminal.exit_status()
    with Terminal("resume") as terminal:
        terminal.see("Bob has 1 1 1 2 3 4 showing")
        enter(
            terminal,
            ("undo", "Undone: Bob's roll"),
            ("redo", "Redone"),
            ("bank", "Bob banks 300"),
            ("farkle", "Di's turn"),
            ("200", "Ed's turn"),
            ("3000", "Ed wins with 3,000"),
        )
        terminal.see(r"2 +#5 +100 +#6 +300 +#7 farkle +#8 +200 +#9 +3,000")
        terminal.see("Total +650 +850 +750 +800 +3,000")
    assert run("show", "--csv").stdout.split() == [
        "turn,round,player,points,score",
        *("1,1,Ann,550,550", "2,1,Bob,550,550", "3,1,Cy,750,750", "4,1,Di,600,600"),
        *("5,2,Ann,100,650", "6,2,Bob,300,850", "7,2,Cy,0,750", "8,2,Di,200,800"),
        "9,2,Ed,3000,3000",
    ]
