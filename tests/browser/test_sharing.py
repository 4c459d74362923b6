"""Links, hosts, and what the server does by default."""

from urllib.parse import urlsplit

import psutil
import pytest

from mosaic.views.pages import PAGES
from tests.harness.browser import ROOT, Visit, hosted, serving
from tests.samples import make_chat

WITHOUT_ST_APP = """
import runpy, sys
sys.path.insert(0, {root!r})
import streamlit
streamlit.App = lambda *_, **__: None
runpy.run_path({root!r} + "/app.py")["main"]()
"""


@pytest.mark.parametrize("path", ["compare", "verbs", "corpus"])
def test_a_cold_link_to_a_page(visit, path):
    with serving(hosted()) as server:
        page = visit(f"{path}?child=becky", server)
        page.sees(PAGES[path].question)
        assert page.parameters["child"] == "Becky"


def test_the_view_survives_page_switches_and_opens_the_same_elsewhere(visit, public):
    page = visit("?child=Liz&period=whole&threshold=9&amount=50%25")
    page.choose("Category", "Case")
    before = page.parameters
    page.go("Explain")
    link = page.page.get_by_role("link", name="Development").get_attribute("href")  # for a new tab
    page.go("Development")
    assert page.parameters == before
    assert before["category"] == "case"
    assert visit(link.split("/", 3)[3], public).text == page.text


def test_a_link_to_missing_data_says_so(visit):
    visit("?data=upload-1&child=Zed").sees("an upload that is not here")


def test_an_open_tab_outlasts_a_restart(visit):
    with serving(hosted()) as server:
        page = visit("?child=Liz&threshold=30", server)
    page.slider("Link threshold").press("ArrowRight")
    page.sees("threshold 31")  # the charts need no server
    with serving(hosted(), port=urlsplit(server.url).port):
        page.sees("--threshold 31")
        assert (
            "Liz-latter-half-every-word-31" in page.download("Download the shares and measures")[0]
        )
        page.go("Development")
        page.sees("for Liz")
        assert page.parameters["threshold"] == "31"


def test_a_host_that_passes_no_routes_or_middleware_loses_nothing(visit, tmp_path):
    (tmp_path / "plain.py").write_text(WITHOUT_ST_APP.format(root=str(ROOT)))
    with serving(hosted(tmp_path / "plain.py"), STREAMLIT_SERVER_BASE_URL_PATH="") as server:
        page = visit("landscape", server)
        with page.rerun(), page.dragging("Link threshold", 39):
            page.sees("threshold 40")
        page.go("Corpus")
        page.upload({"zed.cha": make_chat(["he goes"] * 3, ["he go"])})
        assert page.parameters["child"] == "Zed"


def test_by_default_the_app_listens_on_this_machine_and_contacts_no_one(browser):
    with serving(hosted()) as server:
        page, asked = Visit(browser, server.url), set()
        page.page.on("request", lambda request: asked.add(urlsplit(request.url).hostname))
        page.open()
        for each in list(PAGES.values())[1:]:
            page.go(each.title)
            page.sees(each.question)
        sockets = psutil.Process(server.process.pid).net_connections()
        page.context.close()
    assert asked - {None} == {"127.0.0.1"}
    ends = (address.ip for each in sockets for address in (each.laddr, each.raddr) if address)
    assert set(ends) == {"127.0.0.1"}
