import pytest

from tests.net.web.browser import Phone, chromium


@pytest.fixture(scope="module")  # no longer, since no other event loop can run beside its own
def browser():
    with chromium() as shared:
        yield shared


@pytest.fixture
def phone(browser):
    """Opens an address on a new phone. Afterwards, no page may have logged an error."""
    made = []

    def make(url, **options):
        made.append(Phone(browser, url, **options))
        return made[-1]

    yield make
    for each in made:
        each.page.context.close()
    assert [error for each in made for error in each.errors] == []
