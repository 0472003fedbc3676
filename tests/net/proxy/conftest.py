from tests.net.web.conftest import browser, phone

__all__ = ["browser", "phone"]
