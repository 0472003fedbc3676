"""The base of every value that passes between computers."""

import msgspec


class Message(msgspec.Struct, tag_field="type", tag=str.lower, frozen=True, omit_defaults=True):
    """It travels as a JSON object, whose `type` is the name of its class in lower case."""
