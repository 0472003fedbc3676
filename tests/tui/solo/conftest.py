import json

import pytest
from click.testing import CliRunner

import cli


@pytest.fixture
def answer():
    """A command's JSON, without a process."""

    def ask(line):
        done = CliRunner().invoke(cli.farkle, [*line.split(), "--json"], catch_exceptions=False)
        return json.loads(done.stdout)

    return ask
