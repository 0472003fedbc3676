"""A table's file, with no server around it."""

import asyncio
from concurrent.futures import Future

import pytest

from farkle.game.notation import parse
from farkle.rulebook.rules import Rules
from farkle.storage import record, store
from net.serve import journal
from tests.kit import table_for


@pytest.mark.parametrize("closed", [False, True])
def test_writing_the_file_anew_leaves_no_draft(tmp_path, monkeypatch, closed):
    path, writes, written = tmp_path / "BCDF.table", [], Future()
    journal.create(path, journal.SheetFile(rules={}), "https://dice.example/#BCDF")
    written.set_running_or_notify_cancel()
    monkeypatch.setattr(journal, "on_a_thread", lambda work: writes.append(work) or written)

    async def run():
        file = journal.Journal(path, journal.read(path)._replace(outdated=1 << 20), {})
        file.note((1, "Ann", "before"))
        await asyncio.sleep(0)
        file.note((2, "Ann", "meanwhile"))
        rewriting, old = asyncio.all_tasks() - {asyncio.current_task()}, path.stat().st_ino
        if closed:
            file.close()
            await asyncio.wait(rewriting)
        written.set_result(writes[0]())
        await asyncio.wait(rewriting)
        assert (path.stat().st_ino == old) == closed

    asyncio.run(run())
    assert list(tmp_path.iterdir()) == [path]
    assert [text for _, _, text in journal.read(path).chat] == ["before", "meanwhile"]


@pytest.mark.parametrize("zeros", [0, 8, 9])
@pytest.mark.parametrize("torn", ["", '{"move":"ke'])
def test_a_save_and_a_servers_file_keep_the_moves_before_a_power_cut(tmp_path, torn, zeros):
    table, save, path = table_for(Rules()), tmp_path / "game.jsonl", tmp_path / "BCDF.table"
    table.submit(parse("roll 1 2 3 3 4 6"))
    text = record.encode(table).decode() + torn
    for encoding in ("utf-8", "utf-16"):  # as an editor may leave a save
        save.write_bytes(text.encode(encoding) + bytes(zeros))
        assert store.load(save, lambda warning: None).entries == table.entries
    journal.create(path, journal.SheetFile(rules={}), "https://dice.example/#BCDF")
    past_the_hole = b'{"move":"keep 1"}\n' * zeros
    path.write_bytes(path.read_bytes() + text.encode() + bytes(zeros) + past_the_hole)
    assert journal.read(path).table.entries == table.entries
