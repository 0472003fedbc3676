"""Computers that have played on apart come together again, in real rooms."""

import asyncio
from dataclasses import replace

import pytest

from farkle import IllegalAction
from farkle.game.table import Table
from farkle.rooms.bot_runner import safe_move
from farkle.rooms.commands import Again, ChooseDice, Pause, Start
from farkle.rulebook.badges import BADGES, with_badges
from farkle.storage import store
from farkle.storage.catalogue import parse_loadout
from net.wire import limits
from tests.net.in_process import RULES, in_a_loop, play, until
from tests.net.rooms.test_takeover import SHORT, cut_short, finish, stop, table_of

LONG = replace(RULES, target=100_000)


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    for module in "host", "seating":
        monkeypatch.setattr(f"net.host.{module}.TIME_TO_REDIAL", 0)


def saved(room):
    return store.load(room.status.saved_at, pytest.fail).entries


async def cy_goes_on_alone(rooms, until_move, rules=LONG):
    """Cy quits at once, Ann and Bob play on and stop, and Cy hosts his own old copy."""
    ann, bob, cy = await table_of(rooms, "Bob", "Cy", moves=1, rules=rules, heartbeat=0.2, grace=0)
    await cy.close(leaving=True)
    await asyncio.gather(play(ann, 30), play(bob, 30))
    ann.obey(Pause())
    await until(lambda: bob.table.number == ann.table.number)
    for room in ann, bob:
        await room.close(leaving=False)
    cy = await rooms.resume(cy.status.saved_at)
    await cy.take_over()
    await play(cy, until_move)
    return ann, bob, cy


@pytest.mark.parametrize("until_move", [4, pytest.param(90, marks=pytest.mark.slow)])
@pytest.mark.parametrize("first_back", ["host", "guest"])
@in_a_loop
async def test_someone_who_left_early_catches_up_with_the_table(
    rooms, monkeypatch, until_move, first_back
):
    monkeypatch.setattr(limits, "COPY_MOVES", 7)  # so that the copy comes in parts
    ann, bob, cy = await cy_goes_on_alone(rooms, until_move)
    played, alone, back = saved(bob), saved(cy), []
    for room in (ann, bob) if first_back == "host" else (bob, ann):
        back.append(await rooms.resume(room.status.saved_at))
        await until(lambda: cy.table.entries[: len(played)] == played)
    await until(lambda: sum(room.status.hosting for room in (cy, *back)) == 1)
    await until(lambda: all(room.status.connected for room in (cy, *back)))
    assert all(saved(room)[: len(played)] == played for room in (cy, *back))
    assert sorted(min(room.status.mine) for room in (cy, *back)) == [0, 1, 2]
    kept = list(cy.status.saved_at.parent.glob("*.set-aside.jsonl"))
    assert [store.load(path, pytest.fail).entries[: len(alone)] for path in kept] in ([alone], [])
    assert until_move < 30 or str(kept[0]) in " ".join(cy.notices)


@pytest.mark.slow
@pytest.mark.parametrize("deals_again", [False, True])
@in_a_loop
async def test_a_game_finished_alone_gives_way_and_leaves_the_tally(rooms, deals_again):
    _, bob, cy = await cy_goes_on_alone(rooms, 1e9, replace(RULES, target=4000))
    played, game = saved(bob), bob.table.setup
    await until(lambda: cy.host.room_record.tally.games == 1)
    if deals_again:
        cy.obey(Again())
    bob = await rooms.resume(bob.status.saved_at)
    await until(lambda: cy.table.setup == game and cy.table.entries[: len(played)] == played)
    assert cy.status.tally.games == 0
    await finish(cy, bob)
    assert cy.status.tally.games == 1


@in_a_loop
async def test_a_host_with_a_short_save_takes_a_copy_that_comes_late(rooms):
    ann, bob = await table_of(rooms, "Bob", moves=14)
    for room in bob, ann:
        await room.close(leaving=False)
    played = saved(bob)
    cut_short(ann.status.saved_at, 1)
    ann = await rooms.resume(ann.status.saved_at)
    assert ann.table.number
    bob = await rooms.resume(bob.status.saved_at)
    await until(lambda: "from Bob's copy" in " ".join(ann.notices))
    assert saved(ann) == saved(bob) == played


@in_a_loop
async def test_a_host_who_was_dealt_out_comes_back_to_their_dice_and_badge(rooms):
    dice = [parse_loadout(typed, SHORT) for typed in ("weighted x2", "weighted")]
    badges = [BADGES["eye"], BADGES["tin-headstart"]]
    more = {"loadouts": dice, "badges": badges}
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT, heartbeat=0.2, more=more)
    dice = with_badges(dice, badges)
    assert [player.loadout for player in bob.table.state.players] == dice
    await stop(ann, bob)
    await bob.take_over()
    bob.obey(Again())
    assert [seat.name for seat in bob.table.seats] == ["Bob"]
    ann = await rooms.resume(ann.status.saved_at)
    await until(lambda: not ann.status.hosting and ann.status.connected)
    await play(bob)
    await until(lambda: len(bob.status.lobby.members) == 2)
    bob.obey(Again())
    assert {seat.name: seat.loadout for seat in bob.table.seats} == {"Ann": dice[0], "Bob": dice[1]}


# The host holds a guest's move, and the keyboard's waits in `Running.submit`, since its refusal is
# raised to whoever made it. This holds the two together.
@pytest.mark.parametrize("replaced", [False, True])
@pytest.mark.parametrize("who", ["Ann", "Bob"])
@in_a_loop
async def test_a_move_waits_for_the_guests_and_is_dropped_with_its_game(rooms, who, replaced):
    ann = await rooms.host()
    bob = await rooms.join(ann)
    ann.obey(Start(who))
    host, mover = ann.host, ann if who == "Ann" else bob
    await until(lambda: bob.table and bob.table.state.phase == "choice")
    table, number = host.table, host.table.number
    host.succession.gather(["someone"], 60)
    moving = asyncio.create_task(mover.submit(move := safe_move(table.state), number))
    await asyncio.sleep(0)
    await until(lambda: mover is ann or host._held)
    assert table.number == number
    if replaced:
        host._begin(Table(replace(table.setup, id="other"), table.entries))
    host.succession.expect_nobody()
    if replaced:
        with pytest.raises(IllegalAction, match="Too late"):
            await moving
        assert host.table.number == number
    else:
        await moving
        assert table.entries[number] == move


@in_a_loop
async def test_dice_that_a_guest_chose_at_the_table_outlast_a_dropped_link(rooms):
    ann = await rooms.host(guest_dice=True)
    bob = await rooms.join(ann, loadout="lucky")
    person = ann.host.roster.by_name("Bob")
    assert person.loadout
    bob.obey(ChooseDice(("ordinary",)))
    await until(lambda: not person.loadout)
    ann.host.connections.drop(old := person.peer)
    await until(lambda: person.peer not in (None, old))
    assert not person.loadout


@in_a_loop
async def test_a_host_learns_the_dice_that_were_chosen_for_a_game_that_it_missed(rooms):
    ann, bob, cy = await table_of(rooms, "Bob", "Cy", moves=1e9, rules=SHORT, heartbeat=0.2)
    await stop(ann, bob, cy)
    await bob.take_over()
    await until(lambda: cy.status.connected and not bob.host.succession.gathering)
    bob.obey(ChooseDice(("lucky",)))
    bob.obey(Again(first="Bob"))
    await until(lambda: cy.table.setup == bob.table.setup)
    await stop(bob, cy)
    ann = await rooms.resume(ann.status.saved_at)
    await until(lambda: "from Cy's copy" in " ".join(ann.notices))
    assert ann.host.roster.by_name("Bob").loadout == bob.table.seats[0].loadout != ()
