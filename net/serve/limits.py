"""What a server holds everyone to, beyond the limits of one table."""

from net.web.dialling import ANSWER_TIME
from net.wire.limits import GREETING_TIME, WRONG_SECRETS, Rate
from net.wire.options import SERVER_HEARTBEAT, HostOptions
from net.wire.refusals import RETRY_AFTER, Reason

TABLES = 50_000  # on disk
TABLES_PER_LETTER = 3000  # well under the codes that any letter begins, so a free one is soon drawn
AWAKE = 2000  # tables in memory
SOCKETS = 10_000
SOCKETS_PER_CALLER = 200  # a club's phones may share one address
FILES = 11_700  # open at once; so 1,000 more can be dialling, with every socket in use
REQUEST_BYTES = 16 << 10
REQUEST_TIME = 10.0  # seconds to send a request

LONGEST_GAME = 5000  # moves; eight players need about 1,000 to reach 10,000 points
FREE_DISK = 50 << 20  # bytes; with less, no table is opened, so that those in play can be saved
SYNC_EVERY = 5.0  # seconds
IDLE = 120.0  # seconds with nobody connected, after which a table is put away
KEPT = 30  # days without a visit, after which it is removed
AFTER_A_FAILURE = RETRY_AFTER[Reason.BROKEN]  # seconds before a table that failed is woken again

# The part of a core that one table may use, and how many seconds of it the table may save up.
SHARE = 0.05, 0.3
WAITING_COMMANDS = 8  # from one person, while a worker checks new rules or dice
WAITING_HELLOS = 32  # at one table, while a worker checks their dice
# Seconds for which a hello waits: it is answered before a terminal, or the page, would hang up.
HELLO_WAIT, PAGES_HELLO_WAIT = 0.7 * GREETING_TIME, 0.7 * ANSWER_TIME
SLOW_CHECKS = Rate(1 / 300, 3)  # of one table's, that may hold up the worker for quick jobs

# For one caller.
REQUESTS = Rate(50, 5000)  # a page is about 40, and a club's phones may all load it at once
WRONG_TRIES = Rate(WRONG_SECRETS.per_second, 20)  # codes that no table has, and wrong keys
NEW_TABLES = Rate(1 / 120, 10)  # without the owner's key

USUAL_OPTIONS = HostOptions(heartbeat=SERVER_HEARTBEAT, timeout=60, turn_time=0, grace=None)
# Without the owner's key, nobody makes the server ping more often, or keep a dead socket longer.
LEAST_HEARTBEAT, TIMEOUTS = 1, (3, 300)  # seconds
