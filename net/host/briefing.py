"""What the host tells its guests of the room: a roll call for all, and a backup for its heirs."""

from collections.abc import Callable, Iterable

import msgspec

from farkle.game.state import changed
from farkle.rooms.status import Lobby
from farkle.rulebook.presets import title
from net.door.connections import Connections, Peer
from net.door.door import Door
from net.host.cohosts import cohosts
from net.host.feed import Feed
from net.host.games import Games
from net.host.roster import Person, Roster
from net.host.succession import Succession
from net.wire import limits
from net.wire.encoding import encode
from net.wire.protocol import VERSION, Backup, Contact, Note, Probe, RollCall, Summary, Welcome

_GAP = 0.25  # seconds; changes to the lobby that come closer than this are sent together


class Briefing:
    """Describes the room as it stands, and sends that out when it has changed."""

    def __init__(
        self,
        roster: Roster,
        games: Games,
        door: Door,
        succession: Succession,
        connections: Connections,
        feed: Feed,
        remember: Callable[[], None],
    ) -> None:
        self.ways_in = Lobby()  # holds only the address and the codes
        self.web_port: int | None = None
        self.page: str | None = None  # our page's address, to which the last host sends its phones
        self._roster, self._games, self._room_record = roster, games, games.room_record
        self._door, self._succession = door, succession
        self._connections, self._feed = connections, feed
        self._remember = remember
        self._next_at = 0.0
        self._told_asking: tuple[str, ...] = ()
        self._in_charge: set[Peer | None] = set()  # the co-hosts who had the last roll call
        door.requests.tell_cohosts = self._tell_cohosts

    @property
    def asking(self) -> tuple[str, ...]:
        return self._door.requests.names

    @property
    def lobby(self) -> Lobby:
        roster, games, present = self._roster, self._games, self._succession.present
        return changed(
            self.ways_in,
            members=tuple(player.member for player in games.seated),
            watchers=tuple(watcher.name for watcher in roster.watchers if not watcher.unseated),
            waiting=tuple(person.name for person in roster.waiting),
            coming=sum(p.watching for p in games.next_seated) if roster.waiting else 0,
            votes=tuple(person.name for person in roster.everyone if person.voted),
            left=tuple(person.name for person in roster.everyone if person.left),
            wishes=self._door.requests.wishes,
            heirs=tuple(person.name for person in roster.everyone if person.pin in present),
            host=roster.host.name,
            in_charge=tuple(person.name for person in roster.everyone if person.in_charge),
            rules=games.rules,
            locked=self._room_record.locked,
            seats=games.starts_at,
        )

    @property
    def backup(self) -> Backup:
        games = self._games
        return Backup(
            nonce=self._door.keys.nonce,
            options=games.options.shared,
            night=self._room_record,
            people=tuple(msgspec.structs.replace(p, token=None) for p in self._roster.holders),
            present=self._succession.present,
            game=games.table.setup.id if games.table else None,
            web_port=self.web_port,
        )

    @property
    def roll_call(self) -> RollCall:
        lobby, games, room_record = self.lobby, self._games, self._room_record
        return RollCall(
            members=lobby.members,
            watchers=lobby.watchers[: limits.WATCHERS],
            seats=lobby.seats,
            lobby_id=lobby.lobby_id,
            room_code=lobby.room_code,
            link=lobby.link,
            kept=lobby.kept,
            clock=games.clock,
            game=games.table.setup.id if games.table else None,
            dealt_in=games.dealt_in,
            host=lobby.host,
            waiting=lobby.waiting[: limits.WATCHERS],
            coming=lobby.coming,
            votes=lobby.votes,
            in_charge=lobby.in_charge,
            rules=None if games.playing else room_record.rules,
            hints=games.options.hints,
            locked=lobby.locked,
            paused=room_record.paused,
            tally=room_record.tally if room_record.tally.games else None,
        )

    @property
    def summary(self) -> Summary:
        """All that a stranger is told."""
        games, name = self._games, self._roster.host.name if self._door.open else ""
        return Summary(name, title(games.rules), len(games.seated), games.playing)

    def answer(self, peer: Peer, look: Probe) -> Summary:
        """Another host of this table is told more, and the last one may send its phones on."""
        roster, succession = self._roster, self._succession
        if not (look.proof and look.port and (pin := self._door.prover(look.proof))):
            return self.summary
        summary = succession.answer_rival(Contact(pin, peer.address, look.port), self.summary)
        if not summary.known:
            return summary
        if pin == succession.former and roster.expect_phones(look.seats):
            self._remember()
        return msgspec.structs.replace(summary, host=roster.host.name, page=self.page)

    def welcome(self, person: Person) -> Welcome:
        connections, options = self._connections, self._games.options
        roll = RollCall(()) if person.phone else self.roll_call  # a phone's is in its scene
        return Welcome(
            version=VERSION,
            name=person.name,
            rules=self._room_record.rules or {},
            heartbeat=connections.heartbeat,
            timeout=connections.timeout,
            pace=options.pace,
            hints=options.hints,
            lobby=roll if person.with_code else _without_codes(roll),
            nonce=self._door.keys.nonce if person.with_code else None,
        )

    def due_in(self, now: float) -> float | None:
        """Seconds until a change is to be sent out, if there is one."""
        stale = self._roster.changed or self._connections.new_pings
        stale = stale or self.asking != self._told_asking
        return max(0, self._next_at - now) if stale else None

    def send(self) -> None:
        connections = self._connections
        self._roster.changed = connections.new_pings = False
        self._next_at = connections.now() + _GAP
        self._succession.review_contacts()
        self._call_roll()
        peers = (person.peer for person in self._roster.everyone if person.pin)
        self.back_up(peer for peer in peers if peer and self._feed.follows(peer))

    def _call_roll(self) -> None:
        """Only those in charge learn who is asking, and only those who had a code see the codes."""
        self._told_asking = self.asking
        terminals = [peer for peer in self._connections.welcomed() if not peer.phone]
        if not terminals:  # a phone is shown all this in its scene
            return
        roll, wishes = self.roll_call, self._door.requests.wishes
        in_charge = {person.peer for person in cohosts(self._roster)}
        new_to_it, self._in_charge = in_charge - self._in_charge, in_charge
        rolls = {True: roll, False: _without_codes(roll)}
        lines = {with_code: encode(each) for with_code, each in rolls.items()}
        for peer in terminals:
            if peer in in_charge:
                whole = msgspec.structs.replace(rolls[peer.with_code], wishes=wishes)
                self._connections.send(peer, whole)
                if peer in new_to_it and (news := self._door.requests.news_so_far):
                    self._connections.send(peer, Note(news, warning=True))
            else:
                self._connections.send(peer, lines[peer.with_code])

    def _tell_cohosts(self, news: str) -> None:
        """The roll call goes first, so that they can answer at once. A phone's scene has it."""
        if peers := [p.peer for p in cohosts(self._roster) if p.peer and not p.peer.phone]:
            self._call_roll()
            for peer in peers:
                self._connections.send(peer, Note(news, warning=True))

    def back_up(self, peers: Iterable[Peer]) -> None:
        if nearby := [peer for peer in peers if peer.nearby]:
            whole = self.backup
            lines = {True: encode(whole), False: encode(msgspec.structs.replace(whole, nonce=None))}
            for peer in nearby:
                if peer.backed_up != (line := lines[peer.with_code]):
                    peer.backed_up = line
                    self._connections.send(peer, line)


def _without_codes(roll: RollCall) -> RollCall:
    return msgspec.structs.replace(roll, lobby_id=None, room_code=None, link=None)
