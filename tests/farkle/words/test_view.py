import random
from dataclasses import replace

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from farkle import Rules, legal_actions
from farkle.game.notation import parse, spell
from farkle.game.table import Table
from farkle.rooms.status import Lobby, Member, RoomStatus
from farkle.rulebook.presets import title
from farkle.storage.catalogue import parse_loadout
from farkle.words.narration import tell_move, tell_start
from farkle.words.prompts import how_to_tap_a_throw
from farkle.words.view import view
from farkle.words.viewer import Viewer
from tests.kit import any_loadout, any_throw, house_rules, played, table_for

BOTH = frozenset({0, 1})


def looking(mine=BOTH, *, auto=False, network=False, **status):
    status = RoomStatus(rules=Rules(), mine=frozenset(mine), **status)
    return Viewer(status=status, auto=auto, network=network)


def seen(table, mine=BOTH, **viewer):
    return view(table.setup.rules, table, looking(mine, **viewer))


def test_each_pick_has_its_previews():
    shown = seen(played("roll 123444"))
    assert [(pick.key, pick.points) for pick in shown.picks] == [
        ("1444", 500),
        ("444", 400),
        ("1", 100),
    ]
    triple = shown.picks[1]
    assert triple.keep.line.plain == "+400, 3 dice left, 28% farkle risk (three 4s)"
    assert (triple.keep.command, triple.bank.command) == ("keep 4 4 4", "bank 4 4 4")


def test_a_bank_that_falls_short_has_a_reason_and_no_command():
    bank = seen(played("roll 123346", "box")).picks[0].bank
    assert bank.command is None
    assert "500 to start scoring" in bank.line.plain


@pytest.mark.parametrize(
    ("table", "viewer", "lit"),
    [
        (played("roll 123444"), {}, ["keep", "bank"]),
        (played("roll 123444"), {"mine": {1}}, []),
        (played("roll 123444"), {"auto": True}, []),
        (played(""), {}, ["farkle"]),
        (played("total 1000"), {}, ["again"]),
        (played("total 400", "classic", "piggyback=true"), {}, ["take", "fresh"]),
        (None, {"network": True}, ["start"]),
        (None, {"network": True, "in_charge": False}, []),
        (None, {}, []),
    ],
)
def test_only_the_buttons_that_apply_are_lit(table, viewer, lit):
    shown = view(Rules(), table, looking(**viewer))
    assert [button.command for button in shown.buttons if button.primary] == lit
    assert bool(shown.picks) == ("keep" in lit)


@pytest.mark.parametrize("in_charge", [True, False])
def test_after_a_game_whoever_is_in_charge_is_offered_a_bot(in_charge):
    shown = view(Rules(), played("total 1000"), looking(network=True, in_charge=in_charge))
    assert ("bot" in [button.command for button in shown.buttons]) == in_charge


def thrown(script, *settings):
    """As `played`, but the computer throws the dice."""
    sheet = played(script, *settings)
    return Table(replace(sheet.setup, kind="local"), sheet.entries)


@pytest.mark.parametrize("game", [played, thrown])
def test_the_headline_at_a_piggyback_says_what_the_turn_needs(game):
    table = game("roll 123444, bank 444", "classic", "piggyback=true", "rounds=1")
    assert table.state.offer
    headline = seen(table, mine={1}).throw.headline.plain
    assert headline == "Your turn, Bob  (last turn: 400 to beat, 400 behind)"


@pytest.mark.parametrize(
    ("script", "said"),
    [
        ("total 500", "Bob's turn"),
        ("roll 111555, keep 111555", "Hot dice! Ann throws all 6 again."),
    ],
)
def test_a_sheets_headline_says_whose_entry_is_due(script, said):
    table = played(script, "classic", "target=10000")
    assert seen(table).throw.headline.plain == said


def test_a_keyboard_and_a_phone_both_ask_for_uncounted_dice_by_their_letters():
    dice = parse_loadout("weighted x2", Rules())
    table = played("total 500, take", "classic", "piggyback=true", loadouts=[(), dice])
    typed = view(Rules(), table, replace(looking(), controls="typing")).status.plain
    for words in (typed, how_to_tap_a_throw(table.state)):
        assert "the dice in the order of their letters" in words


def test_spectators_who_are_left_alone_are_told_the_next_games_rules():
    shown = seen(played("total 1000"), mine=(), network=True, lobby=Lobby(watchers=("Cy",)))
    assert [line.plain for line in shown.next_game] == [f"Next game: {title(Rules())}."]


@pytest.mark.parametrize("mine", [{0}, ()])
@pytest.mark.parametrize("script", ["", "roll 123444", "roll 123444, bank 444"])
def test_in_play_a_phones_view_is_the_same_for_whoever_is_in_charge(script, mine):
    table = thrown(script, "classic", "piggyback=true")
    assert seen(table, mine, network=True, in_charge=True) == seen(table, mine, network=True)


def test_a_farkle_stays_in_view_until_the_next_throw():
    throw = seen(thrown("roll 123444, keep 1444, roll 26, rename Bob Rob")).throw
    assert throw.headline.plain == "Farkle! Ann loses 500."
    assert [(die.face, die.mood) for die in throw.dice] == [(2, "farkle"), (6, "farkle")]


@pytest.mark.parametrize(
    ("rule", "script", "told"),
    [
        ("toxic=2222", "roll 122225", "Farkle! 2 2 2 2 is toxic. Ann scores nothing."),
        (
            "exact_finish=true",
            "total 950, farkle, roll 123346",
            "Any dice that score would go past the target",
        ),
        ("exact_finish=true", "roll 111234, keep 111", "Right on the target! Ann wins"),
        ("scoring.hands.222=win", "roll 222346, keep 222", "A winning hand! Ann wins"),
        (
            "add_to_triple=true",
            "roll 444236, keep 444, roll 423, keep 4",
            "(up to four 4s) for 400",
        ),
        ("piggyback=true", "roll 444236, bank 444, take", "Bob takes the 400, to throw 3 dice."),
        ("tie=play-off rounds=1", "total 300, total 300", "Ann and Bob are tied at 300"),
        ("ending=last-turn", "total 1000, target 2000", "The last round is off"),
    ],
)
def test_house_rules_are_narrated(rule, script, told):
    moves = played(script, "classic", *rule.split()).moves
    assert told in " ".join(line.plain for move in moves for line in tell_move(move, frozenset()))


@pytest.mark.parametrize(
    ("rule", "script", "note", "keep", "bank"),
    [
        ("exact_finish=true", "roll 123346", "exactly 1,000 more", "900 to go", "bank 100"),
        ("scoring.hands.222=win", "roll 222346", "", "wins the game", "wins the game"),
        ("add_to_triple=true", "roll 444236, keep 444, roll 423", "more 4s", "+400", "bank 800"),
        ("piggyback=true", "roll 444236", "", "28%", "Bob may take it with 3 dice"),
        (
            "farkle_penalty=all farkle_streak=1",
            "total 300, farkle, roll 123346",
            "whole score",
            "+100",
            "+100",
        ),
        ("rounds=1", "total 300, roll 123346", "300 to beat", "+100", "and lose"),
    ],
)
def test_house_rules_are_previewed(rule, script, note, keep, bank):
    shown = seen(played(script, "classic", *rule.split()))
    assert note in shown.throw.headline.plain
    assert keep in shown.picks[0].keep.line.plain
    assert bank in shown.picks[0].bank.line.plain


def test_a_loadouts_dice_are_told_apart_and_have_their_own_risk():
    table = played("roll A1 B1 C2 D3 E4 F4", loadouts=[parse_loadout("weighted", Rules())])
    shown = seen(table)
    assert [(die.letter, die.name) for die in shown.throw.dice[:2]] == [
        ("A", "Weighted"),
        ("B", "Ordinary"),
    ]
    risks = {pick.key: pick.risk for pick in shown.picks}
    assert risks.keys() == {"A", "B", "AB"}
    assert risks["B"] < risks["A"] == pytest.approx(600 / 6**5)


@settings(max_examples=25)
@given(house_rules(), st.data(), st.integers(0, 99))
def test_any_game_can_be_played_from_a_phones_view_alone(rules, data, seed):
    table = table_for(rules, loadouts=[data.draw(any_loadout(rules))])
    source = random.Random(seed)
    for _ in range(60):
        shown = seen(table)
        assert b"Type " not in msgspec.json.encode(shown)
        moves = [*shown.offer, *(move for pick in shown.picks for move in (pick.keep, pick.bank))]
        commands = sorted({move.command for move in moves} - {None})
        assert set(map(spell, legal_actions(table.state))) <= set(commands)
        if shown.phase == "over":
            break
        table.submit(parse(source.choice(commands)) if commands else any_throw(table.state, source))


def test_a_game_that_is_taken_up_in_its_last_fixed_round_says_so():
    table = played("total 100, total 50", "classic", "rounds=2")
    assert "Last round!" in [line.plain for line in tell_start(table)]


def test_a_lobby_shows_a_badge_that_a_defence_will_cancel():
    members = Member("Ann", "here", badge="eye"), Member("Bob", "here", badge="gold-defence")
    viewer = Viewer(status=looking(lobby=Lobby(members=members)).status, members={"Ann": "here"})
    assert view(Rules(), None, viewer).players[0].badge == "Eye badge (cancelled)"


def test_a_winning_hand_that_pays_nothing_is_not_written_as_a_farkle():
    table = played("roll 223346, keep 2 3", "classic", "hands.23=win")
    assert (seen(table).sheet[0].cells[0].text, table.state.winners) == ("win", (0,))


@pytest.mark.parametrize(
    ("rule", "script", "call"),
    [
        ("ending=last-turn", "total 300, adjust Bob 1200", "The score to beat is Bob's 1,200."),
        ("ending=last-turn", "total 1000", "The score to beat is Ann's 1,000."),
        ("ending=last-turn", "total 1000, total 1500", "The score to beat is Bob's 1,500."),
        ("ending=finish-round", "adjust Ann 1000", "The score to beat is Ann's 1,000."),
    ],
)
def test_the_score_to_beat_is_the_leaders_even_on_the_leaders_turn(rule, script, call):
    table = played(script, "classic", rule, names=("Ann", "Bob", "Cy"))
    assert tell_start(table)[-1].plain == f"Last round! {call}"


def test_the_banner_of_a_resumed_sheet_names_only_those_who_still_play():
    table = played("total 300, remove Ann", names=("Ann", "Bob", "Cy"))
    banner, scores = (line.plain for line in tell_start(table))
    assert banner.endswith(": Bob and Cy.")
    assert "Ann 300 (left)" in scores


def test_someone_alone_has_points_to_go_but_nobody_to_beat():
    table = played("roll 123346", "classic", "exact_finish=true", names=("Ann",))
    assert "exactly 1,000 more to finish" in seen(table).throw.headline.plain


@pytest.mark.parametrize(
    ("rounds", "said"), [(0, "Round 2."), (3, "Round 2 of 3."), (1, "Play-off.")]
)
def test_a_resumed_game_names_its_round_as_a_phone_does(rounds, said):
    table = played("total 300, total 300", "classic", f"rounds={rounds}", "tie=play-off")
    assert tell_start(table)[1].plain.startswith(said)


def test_a_bank_that_only_draws_level_does_not_promise_a_win():
    table = played("total 1000, roll 1 1 1 2 3 4", "classic", "ending=last-turn")
    assert seen(table).picks[0].bank.label == "bank 1,000 and share the win"
