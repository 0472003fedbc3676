"""Many tables in one process, at one address: `farkle serve`."""

import logging

log = logging.getLogger("farkle.serve")
