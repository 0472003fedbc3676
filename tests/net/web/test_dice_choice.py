"""What the host does with a phone's choice of dice."""

from farkle.rooms.commands import ChooseDice
from farkle.storage.catalogue import own_dice_file
from farkle.storage.files import write_whole
from tests.net.web.asking import ask, at, start
from tests.net.web.rig import table


@at(table)
async def test_dice_are_neither_offered_nor_taken_unless_the_host_allows_them(room, client):
    bob = await client("Bob").join()
    assert bob.scene["dice_choice"] is None
    assert "--guest-dice" in await ask(bob, "choosedice", dice=["Weighted die"])
    assert bob.scene["my_dice"] == []


@at(lambda: table(guest_dice=True))
async def test_bad_dice_change_nothing_and_dice_that_were_put_away_stay_away(room, client):
    bob, eve = await client("Bob").join(), await client("Eve").join(watch=True)
    assert await ask(eve, "choosedice", dice=["odd"]) == ""  # as with --watch --loadout
    assert await ask(bob, "choosedice", dice=["lucky x6"]) == ""
    assert "no die called" in await ask(bob, "choosedice", dice=["magic"])
    assert "7 dice" in await ask(bob, "choosedice", dice=["odd x7"])
    assert bob.scene["my_dice"] == ["Lucky die"] * 6
    assert await ask(bob, "choosedice", dice=["Ordinary die"] * 6) == ""
    await bob.send("leave")
    await eve.until(lambda: len(eve.view["players"]) == 1)
    assert (await bob.join()).scene["my_dice"] == []


@at(lambda: table("", "single_five=0", guest_dice=True))
async def test_a_die_is_described_by_the_faces_that_score_alone(room, client):
    bob, eve = await client("Bob").join(), await client("Eve").join(watch=True)
    assert bob.scene["dice_choice"]["offers"]["Weighted die"] == "Chance of a 1: 67%"
    assert eve.scene["dice_choice"] is None


@at(table)
async def test_the_host_may_always_type_a_loadout(room, client):
    bob = await client("Bob").join()
    room.obey(ChooseDice.parse("weighted x2, lucky", room.status))
    await start(room, bob)
    [dice] = [each["loadout"] for each in bob.view["players"] if each["name"] == "Ann"]
    assert dice == ["Weighted die"] * 2 + ["Lucky die"] + ["Ordinary die"] * 3


@at(lambda: table(guest_dice=True))
async def test_the_choice_follows_the_hosts_own_file_of_dice(room, client):
    assert "Mine" not in (await client("Bob").join()).scene["dice_choice"]["offers"]
    for name, weights, about in ("Cy", "5:1:1:1:1:1", "1: 50%"), ("Di", "15:1:1:1:1:1", "1: 75%"):
        write_whole(own_dice_file(), f'Mine = "{weights}"'.encode())
        assert about in (await client(name).join()).scene["dice_choice"]["offers"]["Mine"]
