import pytest

from tests.net.serve.rig import Server


@pytest.fixture
def make_server(tmp_path):
    """Servers that have yet to be started."""
    made = []

    def make(*flags):
        made.append(Server(tmp_path / str(len(made)), *flags))
        return made[-1]

    yield make
    for each in made:
        each.stop()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("server"))
    try:
        yield server.start()
    finally:
        server.stop()
