"""A score sheet's phones are read by the keyboard's parser, and are not in charge of the sheet."""

from tests.kit import scores
from tests.net.web.asking import ask, at, play, screen
from tests.net.web.rig import sheet


@at(lambda: sheet("Ann", "Bob"))
async def test_a_phone_may_word_an_entry_as_the_keyboard_does(room, client):
    phone = await client().join()
    for line in ("Ann 450", "bust", "300 for Ann", "oops", "bank 500 points"):
        assert await play(phone, line) == ""
    assert scores(room.table) == [950, 0]
    assert "It is Bob's turn, not Ann's" in await play(phone, "Ann 100")
    assert "not a move" in await play(phone, "hello")


@at(lambda: sheet("Ann", "Bob"))
async def test_throws_and_corrections_are_for_the_keyboard(room, client):
    phone = await client().join()
    assert await play(phone, "450") == ""
    for line in ("1 2 3 3 4 6", "edit 1 500", "redo", "skip", "add Di", "rename Bob Rob", "end"):
        assert "scorekeeper's keyboard" in await play(phone, line)
    assert room.table.number == 1


@at(lambda: sheet("Ann", "Bob"))
async def test_only_the_phone_that_was_asked_can_confirm_an_unlikely_total(room, client):
    first, second = await client().join(), await client().join()
    assert "Enter it again" in await play(first, "45000")
    assert "Enter it again" in await play(second, "45000")
    assert await play(second, "45000") == ""
    assert scores(room.table) == [45000, 0]


@at(lambda: sheet("Ann", "Bob"))
async def test_a_phone_may_start_a_rematch_and_undo_it_but_gives_no_other_command(room, client):
    phone = await client().join()
    assert "Finish this game first" in await ask(phone, "again", **screen(phone))
    assert "keyboard" in await ask(phone, "name", name="Eve")
    assert await play(phone, "2000") == ""
    assert "keyboard" in await ask(phone, "again", target=500, **screen(phone))
    assert await ask(phone, "again", **screen(phone)) == ""
    assert [player["name"] for player in phone.view["players"]] == ["Bob", "Ann"]
    assert await play(phone, "undo") == ""
    assert (phone.view["phase"], scores(room.table)) == ("over", [2000, 0])


@at(lambda: sheet("Ann", "Bob"))
async def test_a_refusal_never_tells_a_phone_to_make_the_keyboards_entries(room, client):
    phone = await client().join()
    for line, why in (("-50", "tap Farkle"), ("155234", "155,234"), ("Bob 100", "Ann's turn")):
        refusal = await play(phone, line)
        assert why in refusal
        assert not any(word in refusal for word in ("adjust", "roll", "skip", "edit"))
    assert room.table.number == 0
