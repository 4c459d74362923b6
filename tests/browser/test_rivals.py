"""A visitor's own model, beside the shipped results on a public server."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_sliders import BARS, PHONE, THRESHOLD

SAID = [f"{who} {verb}" for who in ("he", "she", "it") for verb in ("go", "goes", "sits", "wants")]
MINE = {"<b>mine.txt": "\n".join(SAID).encode()}


@pytest.mark.parametrize("screen", [{}, PHONE], ids=["mouse", "touch"])
def test_a_rival_stands_beside_anne_for_its_visitor_alone(visit, public, screen):
    page, other = visit("compare", public, **screen), visit("compare", public)
    page.upload(MINE)
    page.sees("“<b>mine”")
    page.sees('--rival "<b>mine.txt"')
    with page.rerun(), page.dragging(THRESHOLD, 39):
        assert page.trace(BARS, "&lt;b&gt;mine")["x"] == [0.75, 0.25, 0, 0]
    assert b"<b>mine" in page.download("Download the accounts")[1]
    page.go("Children")
    page.press("Baselines")
    page.sees("A rival that you added")
    for title in "Children", "Compare":
        other.go(title)
        assert "mine" not in other.text
    page.press("Remove <b>mine.txt")
    assert "mine" not in page.text


def test_a_folder_is_a_rival_in_the_standings_and_an_empty_file_is_refused(visit, public, tmp_path):
    (tmp_path / "Anne.txt").write_text("\n".join(SAID))
    page = visit("compare", public)
    page.upload({"empty.txt": b"\n"})
    expect(page.toast).to_contain_text("empty.txt has no utterances")
    page.upload(tmp_path, which=1)
    page.go("Children")
    page.press("Standings")
    page.sees("no predictor fits significantly better than the other children's mean")
    page.sees("It lacks one for 11 of 12 children")
    assert tmp_path.name.encode() in page.download("Download the standings")[1]
