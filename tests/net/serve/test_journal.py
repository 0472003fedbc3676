"""A table's file, with no server around it."""

import asyncio
from concurrent.futures import Future

import pytest

from net.serve import journal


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
