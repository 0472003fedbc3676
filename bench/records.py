"""How long `farkle stats` takes over a thousand saved games."""

import json
import tempfile
from pathlib import Path

from ai.players.registry import make_bot
from bench.measure import FARKLE, Result, run
from farkle import load_rules
from farkle.storage import record
from tests.kit import play_out, table_for

GAMES = 1000


def _save_games(folder, target):
    folder.mkdir()
    rules, bots = load_rules(target=target), [make_bot("solved"), make_bot("threshold:300")]
    tables = (play_out(table_for(rules), bots, seed) for seed in range(GAMES))
    saves = [record.encode(table) for table in tables]
    for n, save in enumerate(saves):
        (folder / f"{n}.jsonl").write_bytes(save)
    return sum(save.count(b"\n") - 1 for save in saves)


def measure():
    with tempfile.TemporaryDirectory() as home:
        moves = _save_games(Path(home) / "saves", 10_000)
        stats = run(FARKLE, "stats", "--json", FARKLE_HOME=home)
    assert json.loads(stats.stdout)["games"] == GAMES
    what = f"stats over {GAMES:,} two-player games to 10,000"
    yield Result(what, stats.seconds, "s", at_most=2, note=f"{moves:,} moves, nothing cached")
