import pytest

from tests.harness.browser import LAPTOP, Visit, hosted, serving


@pytest.fixture(scope="session")
def laptop(browser):
    with serving(LAPTOP) as server:
        yield server


@pytest.fixture(scope="session")
def public(browser):
    with serving(hosted(), MOSAIC_LIMIT_UPLOAD_MB="2", MOSAIC_MEMORY_MB="9000") as server:
        yield server


@pytest.fixture
def visit(browser, laptop):
    """Opens a path in a new profile, on the usual server unless another is given."""
    visits = []

    def visit(path="", server=laptop, **screen):
        visits.append(Visit(browser, server.url, **screen))
        return visits[-1].open(path)

    yield visit
    for each in visits:
        each.context.close()
