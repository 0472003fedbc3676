"""What the host of a network table types, to change it or to pass it on."""

import re

from farkle.errors import BadInput, IllegalAction
from farkle.rooms.network import HostControls
from farkle.rulebook.rules import PRESETS, Rules, preset_name
from farkle.storage.rules_file import load_rules, typed_rules
from farkle.text import LIKE_A_NUMBER, number
from tui.prompt import pages
from tui.prompt.requests import check_game, network
from tui.session.session import Session


def controls(session: Session) -> HostControls:
    assert session.room.host  # the command's `place` has seen to it
    return session.room.host


def _change_rules(session: Session, rules: Rules) -> None:
    check_game(rules, session.table.seats if session.room.table else [])
    controls(session).set_rules(rules)


def target(session: Session, typed: str) -> None:
    if not typed:
        raise BadInput("Say what the next game is played to, like: target 5000.")
    _change_rules(session, load_rules(network(session).lobby.rules, target=number(typed)))


def rules(session: Session, typed: str) -> None:
    """A length that the table has chosen outlasts a change of preset."""
    if not typed:
        session.screen.show(pages.rules(session))
        return
    if session.room.host is None:
        raise IllegalAction(
            "Only the host of a network table changes its rules. Type rules alone to see them."
        )
    now = network(session).lobby.rules
    named = re.fullmatch(rf"(.+?)(?: to)? ({LIKE_A_NUMBER})", typed)
    if named:
        chosen = load_rules(named[1], target=number(named[2]))
    elif now == PRESETS.get(preset_name(now) or "") or typed.lower() not in PRESETS:
        chosen = load_rules(typed)
    else:
        chosen = load_rules(typed, target=now.target, rounds=now.rounds)
    _change_rules(session, chosen)


def set_rule(session: Session, typed: str) -> None:
    """`set piggyback=true`, `set opening 500`, or several at once."""
    if not typed:
        raise BadInput("Say which rule and its value, like: set piggyback=true.")
    if "=" not in typed:
        key, _, value = typed.partition(" ")
        typed = f"{key}={value or 'true'}"
    settings = re.split(r",?\s+(?=[a-zA-Z][\w.-]*\s*=)", typed)
    _change_rules(session, typed_rules(network(session).lobby.rules, settings))


def hints(session: Session, typed: str) -> None:
    wanted = {"": not session.room.hints, "on": True, "off": False}.get(typed.lower())
    if wanted is None:
        raise BadInput("Type hints, hints on or hints off.")
    controls(session).set_hints(wanted)


def let_in(session: Session, typed: str) -> None:
    controls(session).let_in(re.sub(r"(?i)^in\b|\b(back )?in$", "", typed).strip())


def hand_over(session: Session, typed: str) -> None:
    controls(session).hand_over(re.sub(r"(?i)^(over )?(to )?", "", typed))
