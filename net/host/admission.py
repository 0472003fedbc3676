"""What the roster tells the door of someone who says hello, and of those who go."""

from farkle.errors import BadInput
from farkle.text import new_name
from net.door.connections import Peer
from net.door.door import Door
from net.door.marks import key_mark, name_mark, pass_of
from net.door.verdict import Standing
from net.host.roster import Person, Roster
from net.wire.protocol import Hello


def standing_of(roster: Roster, peer: Peer, hello: Hello, *, playing: bool) -> Standing:
    own = roster.by_token(hello.token) or roster.by_pin(peer.pin)
    try:
        name = new_name(hello.name)
    except BadInput:
        name = None
    namesake = roster.by_name(name) if name else None
    absent = namesake if namesake and _may_be_absent(namesake, peer) else None
    return Standing(
        name=name,
        own=own.name if own else None,
        with_code=bool(own and own.with_code),
        in_use=bool(own and (own.host or (hello.polite and own.peer))),
        left=bool(own and own.left and not playing),
        moved=bool(own and _has_moved(own, peer)),
        removed=hello.token in roster.kicked,
        name_taken=namesake is not None,
        absent=absent.name if absent else None,
        unclaimed=bool(absent and absent.unclaimed),
    )


def _may_be_absent(person: Person, asker: Peer) -> bool:
    """A phone that has been put away, or whose battery has died, may still seem to be here."""
    return not person.bot and (person.presence != "here" or (asker.phone and person.phone))


def _has_moved(person: Person, peer: Peer) -> bool:
    """1.1 kept no phone's address, so such a phone needs one of the table's new codes."""
    if (here := peer.bound_to(phone=person.phone)) is None:  # though a terminal may show its token
        return False
    return person.address != here if person.address else not peer.with_code


def pass_held_by(person: Person) -> str:
    return pass_of(person.pin, person.token, person.address)


def forget_the_absent(roster: Roster, door: Door) -> None:
    """At a lock or a kick: whoever has no place in the room now counts as a newcomer."""
    door.keep_passes(map(pass_held_by, roster.everyone))
    door.requests.withdraw_grants()


def bar(person: Person, roster: Roster, door: Door) -> None:
    if person.token:
        roster.kicked.append(person.token)
    door.take_pass(pass_held_by(person))
    if not person.bot:
        keys = [key_mark(person.pin)] if person.pin else []
        door.bar([*person.marks, name_mark(person.name), *keys])
        forget_the_absent(roster, door)
    person.token = person.pin = person.address = person.contact = None
    person.unclaimed = person.with_code = False
