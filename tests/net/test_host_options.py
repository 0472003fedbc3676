"""The flags, a table on the LAN and a table on a server agree on what a host may choose."""

from dataclasses import fields

import pytest

from farkle.storage.config import ROUTE_OPTIONS
from net.wire.online import TableOptions
from net.wire.options import HostOptions
from tests.in_process import run
from tui.options import HOSTING


def test_every_option_has_a_flag_and_a_server_takes_all_but_those_of_this_computer():
    names = {each.name for each in fields(HostOptions)}
    assert names == {*HOSTING, "address", "pace"}
    assert names == {*TableOptions.__struct_fields__, "address", *ROUTE_OPTIONS}


@pytest.mark.parametrize("seconds", [-1, 0])
@pytest.mark.parametrize(("flag", "least"), [("--heartbeat", 0.01), ("--timeout", 0.1)])
def test_a_time_that_is_too_short_is_told_the_real_range(flag, least, seconds):
    said = run("play", "--create", "--address", "127.0.0.1", f"{flag}={seconds}", status=2)
    assert f"from {least} to" in said.stderr
