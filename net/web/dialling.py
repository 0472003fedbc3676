"""How long the page waits when it dials, in seconds."""

from net.wire.refusals import Reason

# A terminal tries more often. But a server has thousands of phones, and they all come back at once.
RETRY_DELAYS = (0.05, 0.3, 1, 2)
ANSWER_TIME = 5  # for the host to answer anything
RETURN_TIME = 15  # for a host that has just come back
# After these refusals a terminal stops with an error. The page has nowhere to go, so it asks again.
DOOR_DELAYS = {Reason.LOCKED: 1, Reason.BUSY: 5}
