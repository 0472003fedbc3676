import asyncio

import pytest

from tests.tui.sitting import House


@pytest.fixture
def house():
    with asyncio.Runner() as runner:
        yield (house := House(runner))
        house.run(house.closing.aclose())
