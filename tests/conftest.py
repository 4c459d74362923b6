import os
from pathlib import Path

import pytest

import mosaic
from tests.harness.browser import chromium, find_chromium


def pytest_collection_modifyitems(items):
    """Mark tests that use a browser or real transcripts as slow, unless they are marked `core`."""
    for item in items:
        if {"browser", "corpora"} & set(item.fixturenames) and not item.get_closest_marker("core"):
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def skip_or_fail():
    """Return the handler for a missing prerequisite: fail if MOSAIC_TEST_ALL is set, else skip."""
    return pytest.fail if os.environ.get("MOSAIC_TEST_ALL") else pytest.skip


@pytest.fixture(scope="session")
def corpora(skip_or_fail):
    directory = os.environ.get("MOSAIC_TEST_CORPORA")
    if not directory or not Path(directory).is_dir():
        skip_or_fail("MOSAIC_TEST_CORPORA does not name a directory of real transcripts")
    return Path(directory)


@pytest.fixture(scope="session")
def browser(skip_or_fail):
    if not find_chromium():
        skip_or_fail("no Chromium on PATH, and MOSAIC_TEST_CHROMIUM names none")
    with chromium() as instance:
        yield instance


@pytest.fixture(scope="session")
def anne(corpora):
    return mosaic.Study(mosaic.load_corpus(corpora / "Manchester.zip", child="Anne").child())


@pytest.fixture(scope="session")
def practice():
    return mosaic.load_corpus(mosaic.PRACTICE)


@pytest.fixture(scope="session")
def alpha(practice):
    return mosaic.Study(practice.child("Alpha"))


@pytest.fixture(scope="session")
def manchester():
    return mosaic.open_results(mosaic.MANCHESTER)


@pytest.fixture(scope="session")
def other_languages():
    return mosaic.open_results(mosaic.LANGUAGES)
