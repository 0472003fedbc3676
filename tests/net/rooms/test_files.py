"""Which private file a room goes on from, and what it makes of a damaged one."""

import errno
import json
import os
import time

import pytest

from farkle.errors import BadInput
from farkle.rooms.commands import Again
from farkle.storage import store
from farkle.storage.folders import tables_folder
from net.files.private_file import GuestFile
from net.files.tokens import SeatToken
from net.rooms.shared import GuestRoom
from net.transport import web_link
from tests.net.in_process import HERE, OPTIONS, in_a_loop, until
from tests.net.rooms.test_takeover import SHORT, stop, table_of
from tui import unfinished

LINK = f"http://{HERE}:9/#BCDF-{'S' * 24}"


@in_a_loop
async def test_a_guest_joins_again_with_the_same_save_after_the_host_has_changed(rooms, tmp_path):
    save = tmp_path / "cy.jsonl"
    ann = await rooms.host(seats=3)
    bob, cy = await rooms.join(ann), await rooms.join(ann, "Cy", save=save)
    await until(lambda: cy.table and len(cy._joining.guest.contacts) == 2)
    await until(lambda: bob.table and len(bob._joining.guest.contacts) == 2)
    await cy.close(leaving=False)
    await stop(ann, bob)
    await until(lambda: bob.status.can_take_over)
    await bob.take_over()
    cy = await rooms.join(bob, "Cy", save=save)
    await until(lambda: cy.status.mine == {2})
    assert cy.status.saved_at == save
    with pytest.raises(BadInput, match="already exists"):
        await rooms.join(await rooms.host(), "Cy", save=save)


@in_a_loop
async def test_a_hosts_file_is_checked_as_a_backup_is(rooms):
    ann, _ = await table_of(rooms, "Bob", moves=0)
    await ann.close(leaving=False)
    private = store.private_file(ann.status.saved_at)
    kept = json.loads(private.read_text())
    nowhere = [contact | {"ip": "1.2.3"} for contact in kept["night"]["contacts"]]
    twice = [*kept["holders"], {"name": "BOB", "watching": True}]
    for damage in {"night": kept["night"] | {"contacts": nowhere}}, {"holders": twice}:
        private.write_text(json.dumps(kept | damage))
        with pytest.raises(BadInput, match=r"Can't use .* It holds a damaged copy of the table\."):
            await rooms.resume(ann.status.saved_at)


@pytest.mark.parametrize("later", ["hosted", "on a server"])
@in_a_loop
async def test_of_two_lobbies_the_later_is_resumed(rooms, later):
    await (await rooms.host()).close(leaving=False)
    seat = SeatToken("ab" * 16, "Bob", watch=False, token=None)
    seat.note(None, GuestFile(code=LINK, name="Bob"))
    seat.close()
    when = time.time() + (60 if later == "hosted" else -60)
    for spare in tables_folder().iterdir():
        os.utime(spare, (when, when))
    assert isinstance(unfinished.latest(pytest.fail), GuestFile) == (later == "on a server")


@in_a_loop
async def test_a_servers_guest_is_told_once_that_its_own_address_has_gone(rooms, monkeypatch):
    calls = []

    async def dial(url, address):
        calls.append(url)
        raise OSError(errno.EADDRNOTAVAIL, "Cannot assign requested address")

    monkeypatch.setattr(web_link, "dial", dial)
    bob = GuestRoom(GuestFile(code=LINK, name="Bob", address=HERE), None, None, None)
    bob.go_on_with(None, None, ())
    await rooms.open(bob)
    await until(lambda: len(calls) > 1)
    assert sum("no longer has the address" in each for each in bob.notices) == 1
    assert not any("Check the link" in each for each in bob.notices)


@in_a_loop
async def test_a_resume_with_a_save_of_its_own_copies_the_tables_latest_game(rooms, tmp_path):
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT)
    first = ann.status.saved_at
    ann.obey(Again())
    await bob.close(leaving=False)
    await ann.close(leaving=False)
    again = await rooms.resume(first, wanted=tmp_path / "copy.jsonl")
    assert again.status.saved_at == tmp_path / "copy.jsonl"
    assert again.table.setup.id == ann.table.setup.id != store.load(first, print).setup.id


@in_a_loop
async def test_a_later_game_is_found_by_its_spare(rooms, tmp_path):
    ann, bob = await table_of(rooms, "Bob", moves=1e9, rules=SHORT, save=tmp_path / "friday.jsonl")
    ann.obey(Again(5000))
    live = ann.table.setup
    await stop(ann, bob)
    store.private_file(ann.status.saved_at).unlink()
    assert (await rooms.resume(tmp_path / "friday.jsonl")).table.setup == live


@in_a_loop
async def test_the_hosts_copy_is_preferred_though_only_its_spare_is_left(rooms):
    ann, bob = await table_of(rooms, "Bob")
    await stop(ann, bob)
    await bob.close(leaving=False)
    store.private_file(save := ann.status.saved_at).unlink()
    os.utime(bob.status.saved_at, (time.time() + 60,) * 2)
    assert unfinished.latest(pytest.fail) == save


@in_a_loop
async def test_a_game_that_is_hosted_anew_takes_its_hosts_name_from_the_spare(rooms):
    _, bob = await table_of(rooms, "Bob")
    await bob.close(leaving=False)
    store.private_file(save := bob.status.saved_at).unlink()
    assert (await rooms.resume(save, anew=True, usual=OPTIONS)).status.name == "Bob"


@in_a_loop
async def test_a_bare_resume_passes_over_a_save_that_has_another_games_file(rooms):
    ann, _ = await table_of(rooms, "Bob")
    await ann.close(leaving=False)
    private, warnings = store.private_file(ann.status.saved_at), []
    private.write_text(json.dumps(json.loads(private.read_text()) | {"game": "another"}))
    for spare in tables_folder().iterdir():
        spare.unlink()
    assert unfinished.latest(warnings.append) is None
    assert warnings == [f"Skipped: {private} belongs to another game."]
