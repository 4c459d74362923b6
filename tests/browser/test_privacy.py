"""An upload is its visitor's alone, and nothing of it is left once that visitor has gone."""

import json
import signal
import sys
import time

import pytest

from mosaic.views.pages import PAGES
from tests.browser.watch import SECRET
from tests.harness.browser import serving
from tests.samples import generate_utterances, make_chat

NOTHING = {"held": [], "texts": [], "written": []}
pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the watcher needs POSIX signals")


@pytest.fixture
def watched(browser, tmp_path):
    report = tmp_path / "watch-report.json"
    command = [sys.executable, "-m", "tests.browser.watch", report, "run", "app.py"]

    def left(wait_for=None):
        """What the server holds of uploads; at once, or when it is what is waited for."""
        deadline = time.monotonic() + 40
        while True:
            report.unlink(missing_ok=True)
            server.process.send_signal(signal.SIGUSR1)
            while not report.exists():
                assert time.monotonic() < deadline + 60, "no report"
                time.sleep(0.3)
            seen = json.loads(report.read_text())
            if wait_for in (None, seen) or time.monotonic() > deadline:
                return seen

    with serving(command, STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="6") as server:
        yield server, left


def use_every_page(page):
    for each in PAGES.values():
        page.go(each.title)
    page.go("Corpus")
    for section in (
        "Audit",
        "Speaker, subjects and verbs",
        "The child's utterances",
        "What was read",
    ):
        page.press(section)


def test_after_two_visitors_have_used_every_page_nothing_of_theirs_is_left(visit, watched):
    server, left = watched
    visitors = {name: visit("corpus", server) for name in ("first", "second")}
    for (name, page), verb in zip(visitors.items(), ["goes", "go"], strict=True):
        tagged = (
            f"he {SECRET}s [: {SECRET}ed] (a)gain .\n%mor:\tpron|he verb|{SECRET}-Fin adv|again"
        )
        page.upload(
            {"zed.cha": make_chat([*generate_utterances(0), *[tagged] * 3], [f"he {SECRET}s"])}
        )
        use_every_page(page)
        page.upload({f"{name}.txt": f"he {verb} {SECRET}\n".encode() * 5})
        page.choose("Data", "Practice (synthetic)")
        page.go("Compare")
        page.choose("Input from", f"{name}.txt")
        use_every_page(page)
        page.go("Compare")
        page.upload({"rival.txt": f"he {verb} {SECRET}\n".encode()})
        page.press("Pin")
        page.choose("Input from", "This child's recordings")
    assert "second.txt" in visitors["second"].text
    assert "first.txt" not in visitors["second"].text
    assert left()["held"] == ["Child", "Corpus", "Recording", "Study"]
    for page in visitors.values():
        page.context.close()
    assert left(wait_for=NOTHING) == NOTHING


def test_an_upload_goes_even_if_a_run_holds_it_past_one_collection(visit, watched):
    server, left = watched
    page = visit("corpus", server)
    page.upload(
        {"big.cha": make_chat(generate_utterances(0) + [f"{SECRET} " * 150] * 1000, ["he go"])}
    )
    page.go("Compare")
    assert "Child" in left()["held"]
    server.process.send_signal(signal.SIGUSR2)
    page.context.close()
    assert left(wait_for=NOTHING) == NOTHING
