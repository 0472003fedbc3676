"""The stages of a connection to a table, and every way from one to another."""

from enum import Enum, auto


class Stage(Enum):
    GREETING = auto()  # it has said nothing yet
    PROVING = auto()  # it has begun to prove a code, and waits its turn for an answer
    CHALLENGED = auto()  # it has been answered, and must confirm the key
    PROVED = auto()  # it knows a code, and has yet to say who it is
    ASKING = auto()  # it waits for the host's word
    IN = auto()
    GONE = auto()  # nothing more is read or sent


class Event(Enum):
    PROVE = auto()
    CHALLENGE = auto()
    CONFIRM = auto()
    ASK = auto()
    ADMIT = auto()
    PART = auto()


TRANSITIONS: dict[Stage, dict[Event, Stage]] = {
    Stage.GREETING: {
        Event.PROVE: Stage.PROVING,
        Event.ASK: Stage.ASKING,
        Event.ADMIT: Stage.IN,
        Event.PART: Stage.GONE,
    },
    Stage.PROVING: {Event.CHALLENGE: Stage.CHALLENGED, Event.PART: Stage.GONE},
    Stage.CHALLENGED: {Event.CONFIRM: Stage.PROVED, Event.PART: Stage.GONE},
    Stage.PROVED: {Event.ASK: Stage.ASKING, Event.ADMIT: Stage.IN, Event.PART: Stage.GONE},
    Stage.ASKING: {Event.ASK: Stage.ASKING, Event.ADMIT: Stage.IN, Event.PART: Stage.GONE},
    Stage.IN: {Event.PART: Stage.GONE},
    Stage.GONE: {Event.PART: Stage.GONE},
}
