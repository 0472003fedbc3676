"""The dice that a phone may choose from, at a table where guests bring their own."""

import msgspec

from farkle.errors import BadInput
from farkle.rooms.status import RoomStatus
from farkle.rulebook.dice import JOKER, ORDINARY, SIDES, Die
from farkle.rulebook.rules import Rules
from farkle.rulebook.scoring import worth
from farkle.storage.catalogue import catalogue
from farkle.text import percent
from net.web.own_files import until_edited

FACE_NAMES = {face: "joker" if face == JOKER else str(face) for face in SIDES}


def dice_choice(status: RoomStatus) -> msgspec.Raw | None:
    return _choice(status.lobby.rules) if status.guest_dice else None


@until_edited
def _choice(rules: Rules) -> msgspec.Raw | None:
    try:
        dice = [each.die for each in catalogue(rules) if not each.die.fair]
    except BadInput:  # the host's own file of dice is broken, and no name could be read
        return None
    offers = {die.name: _leaning(rules, die) for die in sorted(dice, key=lambda die: die.name)}
    choice = {"count": rules.dice, "ordinary": ORDINARY.name, "offers": offers}
    return msgspec.Raw(msgspec.json.encode(choice))


def _leaning(rules: Rules, die: Die) -> str:
    """Its chance of each face that scores alone, and of any other that it favours most."""
    best = max(die.chances)
    return "Chance of " + ", ".join(
        f"a {FACE_NAMES[face]}: {percent(chance, 0)}"
        for face, chance in zip(SIDES, die.chances, strict=True)
        if chance == best or (chance if face == JOKER else worth(rules, (face,)))
    )
