"""The base of every value that passes between computers, and the commonest kinds of field."""

from typing import Annotated

import msgspec
from msgspec import Meta

LONGEST_WORD = 64
CHAT_LENGTH = 500

Count = Annotated[int, Meta(ge=0, le=1 << 53)]  # as far as JavaScript counts exactly
Word = Annotated[str, Meta(max_length=LONGEST_WORD)]
ChatText = Annotated[str, Meta(max_length=CHAT_LENGTH)]


class Message(msgspec.Struct, tag_field="type", tag=str.lower, frozen=True, omit_defaults=True):
    """It travels as a JSON object, whose `type` is the name of its class in lower case."""
