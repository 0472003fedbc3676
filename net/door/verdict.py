"""Who comes in, who must ask and who is refused: one pure function, for terminals and phones.

A seat belongs to a token, or to the key that its owner showed with that token: never to a
connection, an address or a name. Anyone else gets it only if the host lets them in.
"""

from dataclasses import dataclass

from net.wire.refusals import Reason


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """What a table knows of someone who has said hello."""

    name: str | None = ""  # as the table would write it; None if it can't be a name
    own: str | None = None  # the person whose token or key they hold
    with_code: bool = False  # that person came with a code
    in_use: bool = False  # that person is here, and is not to be replaced
    left: bool = False  # that person quit, and has no game to come back to
    moved: bool = False  # it is a phone's token, from another address, so it may be overheard
    removed: bool = False  # the host kicked the holder of this token
    name_taken: bool = False
    absent: str | None = None  # the person with this name, if they could be given a new token
    unclaimed: bool = False  # that person's token is lost, so their name is enough

    @property
    def has_a_place(self) -> bool:
        return self.own is not None and not self.removed


@dataclass(frozen=True, slots=True, kw_only=True)
class Facts:
    standing: Standing
    watch: bool = False
    with_code: bool = False
    has_pass: bool = False  # they were let in before, and have only lost their connection
    barred: bool = False  # they resemble someone who was kicked
    granted: "Admit | None" = None  # the host's word
    open: bool = False
    locked: bool = False
    after_kick: bool = False
    guessed_out: bool = False  # too many wrong codes have been tried


@dataclass(frozen=True, slots=True)
class Admit:
    person: str | None = None  # as whom; None for a newcomer


@dataclass(frozen=True, slots=True)
class Ask:
    reason: Reason
    person: str | None = None  # whose place they would get
    waits: bool = True  # False: they are sent away, and may come again once the host agrees


@dataclass(frozen=True, slots=True)
class Refuse:
    reason: Reason


Verdict = Admit | Ask | Refuse


def judge(facts: Facts) -> Verdict:
    standing = facts.standing
    if facts.granted and facts.granted.person:
        return facts.granted
    if standing.has_a_place:
        if standing.moved:
            return Ask(Reason.MOVED, standing.own)
        if standing.left and facts.locked:
            return Ask(Reason.LOCKED, standing.own, waits=False)
        return Refuse(Reason.TAKEN) if standing.in_use else Admit(standing.own)
    if standing.name is None:
        return Refuse(Reason.BAD_NAME)
    return facts.granted or _judge_newcomer(facts)


def _judge_newcomer(facts: Facts) -> Verdict:
    standing = facts.standing
    absent = None if facts.watch else standing.absent
    if standing.removed or facts.barred:
        return Ask(Reason.KICKED, absent, waits=False)
    shut = facts.locked and not facts.has_pass
    # Those who are not trusted get one answer whatever name they give, so they learn no names.
    trusted = facts.has_pass or facts.open or facts.with_code
    if trusted and standing.name_taken and not facts.watch and not (absent and standing.unclaimed):
        return Ask(Reason.TAKEN, absent) if absent else Refuse(Reason.TAKEN)
    if shut:
        return Ask(Reason.LOCKED, absent, waits=False)
    at_once = facts.open or (facts.with_code and not facts.guessed_out)
    if (facts.has_pass and not absent) or (at_once and not facts.after_kick):
        return Admit(absent)
    return Ask(Reason.ASK, absent)
