"""What a phone asks for is done once, or refused in words; and the host holds what it shows."""

import asyncio

import pytest
from msgspec import to_builtins

from farkle.game.actions import Keep
from farkle.game.notation import parse
from farkle.game.state import MOST_SEATS
from farkle.rooms.commands import Again, HostCommand, LetIn, SetHints, Start, kinds_of
from farkle.storage.catalogue import parse_loadout
from net.web.hints import Hints
from tests.kit import scores
from tests.net.web.asking import ask, at, note_on, piggyback_sheet, play, screen, start
from tests.net.web.rig import sheet, table


def words(line):
    return "".join(span["text"] for span in line["spans"])


def logged(phone):
    return [words(line) for m in phone.heard if m["type"] == "log" for _, line in m["lines"]]


async def sleep_and_wake(room, phone, meanwhile=lambda: None, **hello):
    await phone.socket.close()
    while (person := room.host.roster.by_name(phone.name)) and person.peer:
        await asyncio.sleep(0.01)
    meanwhile()
    phone.heard.clear()
    await phone.join(**hello)
    await phone.until(lambda: logged(phone))


async def win(room, phone):
    await start(room, phone)
    assert await play(phone, "bank 1 1 1 1 1 5") == ""
    assert phone.view["phase"] == "over"


@at(lambda: table("122456"))
async def test_a_request_that_is_sent_again_is_obeyed_once_and_answered_alike(room, client):
    bob = await client("Bob").join()
    await start(room, bob)
    sent = screen(bob)
    for _ in range(2):
        assert await ask(bob, "say", "a", text="Hello") == ""
        assert await ask(bob, "move", "b", move="keep 1", **sent) == ""
        assert "already" in await ask(bob, "sit", "c")
        await sleep_and_wake(room, bob)
    assert logged(bob).count("Bob says: Hello") == 1
    assert room.table.state.stake == 100


@at(lambda: table("122456", "opening=500", "rounds=1"))
async def test_the_mover_is_told_why_not_and_all_that_is_at_issue(room, client):
    bob = await client("Bob").join()
    await start(room, bob)
    [why] = bob.scene["refusals"]["12"]["spans"]
    assert why == {"text": "The 2 doesn't score.", "role": "warning"}
    offered = {pick["key"] for pick in bob.view["picks"]}
    assert len(offered | set(bob.scene["refusals"])) == 2**4 * 3 - 1
    assert "You need 500 to start scoring" in words(bob.view["picks"][0]["bank"]["line"])
    headline = words(bob.view["throw"]["headline"])
    assert "last turn" in headline and "500 to start scoring" in headline
    assert bob.scene["room"]["round"] == "Round 1 of 1"


@at(lambda: table("111234", "piggyback=true", "rounds=1"))
async def test_an_offer_says_that_it_is_a_last_turn(room, client):
    bob = await client("Bob").join()
    room.obey(Start("Ann"))
    await room.submit(parse("bank 1 1 1"), 1)
    await bob.until(lambda: bob.view["phase"] == "offer")
    assert "last turn: 1,000 to beat" in words(bob.view["throw"]["headline"])


@at(lambda: table("122456"))
async def test_a_move_outlasts_a_change_of_name(room, client):
    bob, cy = await client("Bob").join(), await client("Cy").join()
    await start(room, bob, cy)
    sent = screen(bob)
    assert await ask(cy, "name", name="Cyril") == ""
    assert screen(cy) == sent
    assert await ask(bob, "move", move="keep 1", **sent) == ""
    assert "earlier throw" in await ask(bob, "move", move="keep 1", **sent)


@at(lambda: table("111115"))
async def test_a_name_is_held_to_its_limit_and_is_one_person_after_a_game(room, client):
    bob = await client("Bob").join()
    assert "longer than 20" in await ask(bob, "name", name="x" * 70)
    assert "can have only 500" in await ask(bob, "say", text="x" * 501)
    assert "too large a number" in await ask(bob, "settarget", points=10**20)
    assert "too long" in await ask(bob, "choosedice", dice=["lucky"] * 50)
    await win(room, bob)
    assert await ask(bob, "name", name="Rob") == ""
    assert [(p["name"], p["wins"]) for p in bob.view["players"]] == [("Rob", 1), ("Ann", 0)]
    assert bob.scene["lobby"]["others"] == ""


@at(lambda: table("111115"))
async def test_a_vote_the_chat_and_notices_outlast_sleep_and_a_new_deal(room, client):
    bob = await client("Bob").join()
    await bob.until(lambda: "Bob joined." in logged(bob))
    await ask(bob, "say", text="Good luck")
    await win(room, bob)
    over = screen(bob)
    assert await ask(bob, "again", **over) == ""
    await sleep_and_wake(room, bob, lambda: room.host.announce("Bob is asleep."))
    assert bob.scene["lobby"]["votes"] == ["Bob"]
    room.warn("For the host alone.")
    await sleep_and_wake(room, bob, lambda: room.obey(Again()))
    assert {"Bob says: Good luck", "Bob is asleep."} <= set(logged(bob))
    assert "For the host alone." not in logged(bob)
    assert "changed before your tap" in await ask(bob, "again", **over)


@at(table)
async def test_watching_the_next_game_is_shown_kept_in_sleep_and_can_be_undone(room, client):
    bob = await client("Bob").join()
    await start(room, bob)
    assert await ask(bob, "watch") == ""
    await sleep_and_wake(room, bob, watch=True)
    assert bob.scene["me"] == {"name": "Bob", "seat": 0, "wants_seat": False, "watcher": False}
    assert await ask(bob, "sit") == ""
    assert bob.scene["me"]["wants_seat"]


@at(table)
async def test_a_new_phone_gets_its_seat_while_the_old_one_is_connected(room, client):
    old, new = await client("Bob").join(), client("Bob")
    await start(room, old)
    await new.dial()
    await new.send("hello", version=2, name="Bob", token=new.token)
    assert (await new.hear("refused"))["asking"]
    await old.join()  # it wakes in a pocket
    await new.join(watch=True)
    room.obey(LetIn("Bob"))
    while await new.read():
        pass
    await new.join(watch=True)
    assert (new.scene["me"]["name"], new.view["phase"]) == ("Bob", "pick")
    assert (await old.hear("refused"))["reason"] == "replaced"
    await new.until(lambda: not new.scene["lobby"]["others"])
    assert note_on(new, "Bob") == ""


@at(lambda: table("111115", bots=["rookie"] * (MOST_SEATS - 3)))
async def test_a_ninth_player_is_promised_no_seat(room, client):
    bob = await client("Bob").join()
    await start(room, bob)
    await client("Cy").join()
    di = await client("Di").join()
    assert di.scene["lobby"]["others"] == "Seated in the next game: Cy. Waiting for a seat: Di."
    await play(bob, "bank 1 1 1 1 1 5")
    await di.until(lambda: di.view["phase"] == "over" and "Cy" in words(di.view["next_game"][0]))
    playing, waiting = map(words, di.view["next_game"])
    assert "Di" not in playing and waiting == "Waiting for a seat: Di."


@at(lambda: piggyback_sheet("Ann", "Bob"))
async def test_a_score_sheet_shows_a_take_and_says_that_a_total_includes_it(room, client):
    phone = await client().join()
    assert [await play(phone, move) for move in ("1000", "take")] == ["", ""]
    assert "including the 1,000" in words(phone.view["status"])
    assert "multiple of 50" in await play(phone, "45001")
    assert (await play(phone, "45000")).startswith("45,000 is 44,000 more than was at stake.")
    assert await play(phone, "1200") == ""
    assert [cell["note"] for cell in phone.view["sheet"][0]["cells"]] == ["", "took 1,000"]


@at(lambda: sheet("Ann", "Bob"))
async def test_an_entry_whose_link_drops_while_it_is_checked_is_made_once(room, client):
    phone = await client().join()
    sent = screen(phone)
    await phone.send("move", request="a", move="450", **sent)
    await phone.socket.close()
    await phone.join()
    assert await ask(phone, "move", "a", move="450", **sent) == ""
    assert scores(room.table) == [450, 0]
    assert await play(phone, "undo") == ""
    assert words(phone.view["status"]) == "Undone: Ann's 450."


@pytest.mark.slow
@at(lambda: table("111234", "rounds=2", watch=True, timeout=600))  # Cy answers no ping meanwhile
async def test_a_hint_is_given_only_where_the_host_allows_it_and_outlasts_a_reload(room, client):
    bob, cy = await client("Bob").join(), await client("Cy").join()
    await start(room, bob, cy)
    assert "Hints are off" in await ask(bob, "hint", **screen(bob))
    room.obey(SetHints(True))
    assert "when it is your turn" in await ask(cy, "hint", **screen(cy))
    assert await ask(bob, "hint", **screen(bob)) == ""
    await sleep_and_wake(room, bob)
    await bob.until(lambda: bob.scene["hint"]["progress"] is None)
    assert bob.scene["hint"]["dice"] == [True] * 3 + [False] * 3
    await ask(cy, "say", text="Well?")
    assert cy.scene["hint"] is None


@at(lambda: table("122456 15234"))
async def test_a_hint_that_is_asked_for_during_another_comes_next(room, client):
    solved, asked = asyncio.Event(), []

    async def advise(state, progressed):
        asked.append(state)
        progressed(0.5)
        await solved.wait()
        return Keep(state.showing[:1]), f"{len(state.showing)} dice"

    hints = Hints(advise, lambda: None)
    room.obey(Start("Ann"))
    hints.ask(0, "first", room.table.state)
    await asyncio.sleep(0)
    assert hints.shown_to(0, "first").progress == 0.5
    await room.submit(parse("keep 1"), 1)
    for _ in range(2):
        hints.ask(0, "second", room.table.state)
    solved.set()
    await asyncio.sleep(0)
    assert (hints.shown_to(0, "second").text, len(asked)) == ("5 dice", 2)
    assert hints.shown_to(0, "first") is None


@at(table)
async def test_the_card_gives_the_jokers_rule_once_a_die_has_one(room, client):
    bob = await client("Bob").join()
    assert "joker" not in str(bob.scene["card"])
    room.host.roster.host.loadout = parse_loadout("1:1:1:1:1:1:1", room.status.rules)
    await start(room, bob)
    assert "A joker" in bob.scene["card"]["conditions"][0]


@at(lambda: table("122456"))
async def test_a_phone_gives_a_hosts_command_only_once_it_is_in_charge(room, client):
    bob = await client("Bob").join()
    assert await ask(bob, "start", first="Bob") == HostCommand.not_here
    assert room.table is None
    room.host.roster.by_name("Bob").in_charge = True
    assert "Nobody here" in await ask(bob, "start", first="Zed")
    assert await ask(bob, "start", first="Bob") == ""
    assert room.table.state.player.name == "Bob"


@at(lambda: table("122456", watch=True))
async def test_each_hosts_command_is_refused_from_a_phone_that_is_no_cohost(room, client):
    ann, bob = await client("Ann").join(), await client("Bob").join()
    assert ann.scene["controls"] and not (bob.scene["controls"] or bob.scene["next_game"])
    typed = {"rules": "box", "target": "5000", "set": "piggyback", "hints": "on", "bot": "rookie"}
    typed |= {"pause": "", "lock": ""}
    for _ in "lobby", "game":
        for kind in kinds_of(HostCommand):
            command = to_builtins(kind.parse(typed.get(kind.usage.split()[0], "Ann"), room.status))
            assert await ask(bob, command.pop("type"), **command) == HostCommand.not_here
        if not room.table:
            assert await ask(ann, "start") == ""
    status = room.status
    assert status.lobby.cohosts == ("Ann",) and len(status.lobby.members) == 2
    assert not (status.paused or status.hints or status.lobby.locked)
    assert status.rules.target == 2000


@at(table)
async def test_a_badge_is_beside_its_wearers_score_and_on_the_card(room, client):
    room.host.roster.host.badge = "eye"
    bob = await client("Bob").join()
    for _ in "lobby", "game":
        worn = {player["name"]: player["badge"] for player in bob.scene["view"]["players"]}
        assert worn == {room.status.name: "Eye badge", "Bob": ""}
        assert bob.scene["card"]["conditions"][0].endswith("1 3 5 pays 500.")
        if not room.table:
            await start(room, bob)
