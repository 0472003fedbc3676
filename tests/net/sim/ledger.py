"""What must hold whatever goes wrong. It sees every screen and every disk, as no player can."""

from collections import defaultdict

from farkle.game.actions import Roll
from farkle.game.history import Step
from farkle.game.notation import spell
from farkle.rooms.room import NewGame
from farkle.storage import record


class Broken(AssertionError):
    pass


def promise(kept, what):
    if not kept:
        raise Broken(what)


class Ledger:
    def __init__(self):
        self.disk = {}  # the host's files, by game
        self.seen = defaultdict(list)  # each game's moves, as the first screen to show one had it
        self.chosen = set()  # (game, number, move) for each choice of a seat's owner or a bot
        self.accepted = set()
        self.throws = 0  # made by the host's dice
        self.unseen = 0  # of those, lost with a host that died while saving them

    def shown(self, table, news):
        if isinstance(news, Step):
            self._shown(table, table.number - 1)
        elif isinstance(news, NewGame):
            game = table.setup.id
            promise(game in self.disk, "a game was shown before it was saved")
            for number in range(table.number):
                self._shown(table, number)

    def _shown(self, table, number):
        game, move = table.setup.id, table.entries[number]
        seen = self.seen[game]
        if number < len(seen):
            kind = "throw was thrown twice" if isinstance(move, Roll) else "move was replaced"
            promise(seen[number] == move, f"a {kind}: {spell(seen[number])}, then {spell(move)}")
            return
        promise(number == len(seen), "a screen skipped a move")
        seen.append(move)
        promise(self.disk[game].count(b"\n") > number + 1, "a move was shown before it was saved")
        mine = isinstance(move, Roll) or (game, number, move) in self.chosen
        promise(mine, f"nobody chose {spell(move)} for that throw")

    def audit(self, files):
        """At the end. `files` are the guests' saves, by game."""
        tables = {game: record.decode(text.decode())[0] for game, text in self.disk.items()}
        for game, table in tables.items():
            promise(table.state.over, "a game did not end")
            promise(len(table.seats) == 8, "a game was not for eight")
            promise(table.entries == self.seen[game], "the host's save is not what was shown")
        for game, number, move in self.accepted:
            promise(tables[game].entries[number] == move, "an accepted move was lost")
        for game, text in files:
            promise(self.disk[game].startswith(text), "a guest's save is not the host's")
        rolls = sum(isinstance(move, Roll) for table in tables.values() for move in table.entries)
        promise(rolls == self.throws - self.unseen, "a throw was thrown twice")
