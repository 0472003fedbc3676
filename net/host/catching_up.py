"""Brings a guest who has come in level with the table: by sending it the moves that it lacks,
or by first taking its copy of the game, if that wins. copies.py says which does."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from farkle.game.table import Table
from farkle.storage.saver import moves_not_in
from farkle.text import plural
from net.door.connections import Connections, Peer
from net.host.briefing import Briefing
from net.host.chat import ChatQueue
from net.host.copies import Arriving, own_copy, shared_to, wins
from net.host.feed import Feed
from net.host.games import Games
from net.host.roster import Roster
from net.host.seating import Seating
from net.host.succession import Succession
from net.wire.protocol import Copy, Hello, OutOfOrder, Shared


@dataclass(frozen=True, slots=True)
class CatchingUp:
    roster: Roster
    games: Games
    seating: Seating
    succession: Succession
    briefing: Briefing
    connections: Connections
    feed: Feed
    chat: ChatQueue
    begin: Callable[[Table, Sequence[int]], None]  # makes this the table's game
    remember: Callable[[], None]

    def follow(self, peer: Peer, hello: Hello) -> None:
        """Start sending the game to a guest whose copy is not needed, or no longer."""
        person, table = self.seating.people[peer], self.games.table
        self.succession.heard_from(peer, person)
        if peer.phone:
            return
        # Someone whose seat went to a newcomer after the game must still see how it ended.
        seats = [seat.name for seat in table.seats] if table else []
        played = hello.game is not None or person.name in seats or person in self.games.people
        if person.pin:
            self.briefing.back_up([peer])
        self.feed.follow(peer, hello, current=person.watching or played)
        self.feed.flow(self.games.clock)
        if own_copy(table, hello) and not self.feed.continues(hello):
            news = f"{person.name} saw some moves that were lost. The game goes on without them."
            self.seating.news(news, person, warning=True)

    def receive(self, peer: Peer, part: Copy) -> None:
        if (copy := self.succession.asked.get(peer)) is None:
            raise OutOfOrder
        if copy.add(part):
            self.connections.send(peer, self.succession.ask_for_more(peer))
            return
        person = self.seating.people[peer]
        if wins(copy.claim, self.games.claim) and (news := self._take(copy)):
            self.succession.took_copy(person)
            self.chat.news(f"The table has caught up {news} from {person.name}'s copy.")
        self.follow(peer, copy.hello)

    def _take(self, copy: Arriving) -> str:
        """Go on from a copy that has won. Says what it brought, if it brought anything."""
        games, own, room_record = self.games, self.games.table, self.games.room_record
        theirs = copy.replayed(own)
        same = own_copy(own, copy.hello)
        if same and not moves_not_in(theirs, same):
            return ""
        dealt = room_record.dealt if same else copy.hello.dealt
        games.shared = Shared(shared_to(copy.hello.shared, (dealt, theirs.number)).surely)
        if same and not moves_not_in(same, theirs):
            missed = theirs.entries[same.number :]
            games.running().count_from(copy.bot_moves)
            for entry in missed:
                games.record(entry)
            return plural(len(missed), "move")
        games.count_result()
        # If that game is already in the tally, our rules for the next one are the newer.
        if missed_it := not same and theirs.setup.id != room_record.tally.last:
            games.set_rules(theirs.setup.rules)
        room_record.dealt, room_record.tally = dealt, copy.tally or room_record.tally
        self.begin(theirs, copy.bot_moves)
        for person, seat in zip(games.people, theirs.setup.seats, strict=True):
            if missed_it and not person.bot:  # they may have chosen these at the other table
                person.loadout = person.loadout or tuple(seat.loadout)
                person.badge = person.badge or seat.badge
        self.roster.expect_owners(copy.pins)
        self.seating.reseat()
        self.remember()
        return "with the game that the others played," if same else "with another game,"
