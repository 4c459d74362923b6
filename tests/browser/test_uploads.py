"""Visitors' own files, on a real network and a public server."""

from playwright.sync_api import expect

import mosaic
from mosaic.dashboard import room
from tests.browser.relay import relaying
from tests.harness.browser import hosted, serving
from tests.samples import generate_utterances, make_chat

ZED = {"zed.cha": make_chat(generate_utterances(0), ["he go", "he goes", "her want"])}
SIX = {
    f"Yan/{month}.cha": make_chat(
        ["he goes " + "far " * 150] * 400, [f"he go {month}"], "Yan", f"2;0{month}.00"
    )
    for month in range(6)
}


def test_an_upload_is_reported_survives_a_page_switch_and_can_be_removed(visit, public):
    page = visit("corpus", public)
    page.upload(ZED | {"login.cha": b"<!DOCTYPE html><html>Log in</html>"})
    assert page.parameters["child"] == "Zed"
    assert b"login.cha" in page.download("Download the skipped files")[1]
    page.go("Compare")
    page.sees("Zed 67% (n = 3)")
    page.sees("1 file was skipped, such as login.cha")
    page.go("Corpus")
    page.main.get_by_text("Remove zed.cha and 1 more").click()
    page.press("Yes, remove it")
    assert page.parameters["child"] == "Anne"
    expect(page.box("Data").locator("option")).to_have_count(3)


def test_a_folder_keeps_its_children_apart_and_its_audio_is_not_sent(visit, public, tmp_path):
    for name in "Yan", "Zed":
        (tmp_path / name).mkdir()
        (tmp_path / name / "a.cha").write_bytes(make_chat([f"{name} goes"] * 3, ["he go"], name=""))
        (tmp_path / name / "a.wav").write_bytes(bytes(3_000_000))
    page = visit("corpus", public)
    page.upload(tmp_path, which=1)
    page.go("Children")
    page.sees(f"2 children of {tmp_path.name}")


def test_a_bad_upload_is_named_and_loses_nothing(visit, public):
    page = visit("corpus", public)
    page.upload(ZED)
    page.upload({"broken.mosaic": b"junk"})
    expect(page.toast).to_contain_text("broken.mosaic: these saved results are damaged")
    page.upload(ZED | {"huge.txt": b"he goes\n" * 300_000})
    expect(page.toast).to_contain_text("huge.txt")
    expect(page.toast).to_contain_text("larger than the limit of 2 MB")
    assert (page.parameters["data"], page.parameters["child"]) == ("upload-1", "Zed")


def test_an_upload_that_is_cut_off_names_what_is_missing_and_is_read_only_when_whole(visit, public):
    with relaying(public) as relay:
        page = visit("corpus?period=whole", relay)
        relay.allowance = 1_200_000
        page.send(SIX)
        expect(page.toast).to_contain_text("Still to arrive: Yan/3.cha, Yan/4.cha, Yan/5.cha.")
        assert page.parameters["child"] == "Anne"
        relay.down = False
        expect(page.page.get_by_role("combobox", name="Child", exact=True)).to_have_value("Yan")
        page.go("Compare")
        page.sees("Yan 100% (n = 6)")


def test_a_slow_upload_goes_on_while_the_visitor_looks_around(visit, public):
    with relaying(public) as relay:
        page = visit("corpus?period=whole", relay)
        relay.delay = 0.1
        page.send(SIX)
        page.page.get_by_role("link", name="Compare", exact=True).click()
        expect(page.toast).to_contain_text("Sending")
        page.sees("Yan 100% (n = 6)")


def test_two_visitors_never_see_each_others_data(visit, public):
    first, second = visit("corpus", public), visit("corpus", public)
    first.upload(ZED)
    second.upload({"zed.cha": make_chat(["she goes"] * 2, ["she goes"])})
    assert first.parameters == second.parameters
    for page, error_rate in (first, "67% (n = 3)"), (second, "0% (n = 1)"):
        page.go("Compare")
        page.sees(f"Zed {error_rate}")
    third = visit(first.page.url, public)
    third.sees("an upload that is not here")
    assert "Zed" not in third.page.locator("body").inner_text()


def test_a_students_own_sentences_can_be_the_input(visit, public):
    page = visit("corpus", public)
    page.upload(ZED)
    page.press("Speaker, subjects and verbs")
    page.choose("Input speaker", "All adults")
    page.choose("Input speaker", "Mother")
    page.upload({"mine.txt": b"He goes.\nDoes he go?\n" * 3})
    page.go("Compare")
    page.press("Use it with zed.cha (uploaded)")
    assert page.chosen("Input from") == "mine.txt"
    page.sees("model 50% (n = 2), Zed 67% (n = 3)")
    page.choose("Questions in the input", "Dropped")
    page.sees("model 0% (n = 1), Zed 67% (n = 3)")


def test_names_and_words_stay_text(visit, public):
    markup = "<b>x<b> **y** [z](w) :red[v] :smile: www.example.com $a$ a@b.co"
    page = visit("corpus", public)
    page.upload(
        {f"={markup}.cha": make_chat(generate_utterances(0), ["he go"], name="<i>Z</i>**e**%{x}")}
    )
    assert f"Remove ={markup}.cha" in page.text
    assert f"'={markup}".encode() in page.download("Download the children")[1]
    for title in "Compare", "Children":
        page.go(title)
        page.sees(name := page.parameters["child"])
        assert page.main.locator("a[target], i, img").count() == 0
    assert name[:12] in "".join(page.page.locator(".plot text").all_text_contents())
    page.open(f"network?phrase={markup}&child={markup}")
    assert markup[:40] in page.text
    assert page.main.locator("a[href*='example.com/']").count() == 0


def test_a_host_can_turn_uploads_off(visit):
    with serving(hosted(), MOSAIC_UPLOADS="off") as server:
        page = visit("corpus?data=practice&part=corrections", server)
        page.sees("This server takes no uploads")
        assert page.page.locator("input[type=file]").count() == 0
        assert (
            page.page.request.put(f"{server.url}/_stcore/upload_file/a/b", data="x").status == 413
        )


def test_a_full_server_turns_an_upload_away_and_goes_on(visit, manchester):
    with serving(
        hosted(), MOSAIC_MEMORY_MB=str(int(room.SERVER_MB + 1.5 * room.HELD_A_CHILD))
    ) as server:
        first, second = visit("corpus", server), visit("corpus", server)
        first.upload(ZED)
        second.upload(ZED)
        expect(second.toast).to_contain_text("has no room for zed.cha just now")
        second.go("Compare")
        second.sees(mosaic.compare(manchester["Anne"]).sentence())
        first.main.get_by_text("Remove zed.cha").click()
        first.press("Yes, remove it")
        second.go("Corpus")
        second.upload(ZED)
        assert second.parameters["child"] == "Zed"


def test_one_visitor_leaves_room_for_another(visit):
    def child(name):
        return {f"{name}.cha": make_chat([f"{name} goes " + "far " * 150] * 1300, ["he go"], name)}

    with serving(hosted()) as server:
        greedy, other = visit("corpus", server), visit("corpus", server)
        for name in ["Al", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"]:
            greedy.upload(child(name))
        expect(greedy.toast).to_contain_text("more than one visitor's share")
        assert greedy.box("Data").locator("option").count() >= 3 + 3
        other.upload(child("Zed"))
        assert other.parameters["child"] == "Zed"


def test_a_slow_upload_is_not_undone_by_the_next_click(visit, corpora):
    page = visit("corpus")
    page.upload({"Lyon-French.zip": (corpora / "Lyon-French.zip").read_bytes()})
    page.page.wait_for_timeout(3000)
    page.go("Verbs")
    assert (page.chosen("Child"), page.parameters["data"]) == ("Anais", "upload-1")


def test_an_upload_does_not_undo_a_later_choice_and_none_displaces_another(visit, public):
    with relaying(public) as relay:
        page = visit("corpus", relay)
        relay.delay = 0.1
        page.send(SIX)
        page.send(ZED)
        page.choose("Data", "Practice (synthetic)")
        assert page.parameters["data"] == "practice"
        expect(page.box("Data").locator("option")).to_have_count(5)
        page.press("Show it")
        assert page.chosen("Child") == "Zed"


def test_long_work_leaves_a_worker_free_shows_progress_and_can_be_stopped(visit, public):
    busy, other = visit("corpus?data=practice&part=save", public), visit("corpus", public)
    for _ in range(3):
        busy.button("Download saved results").click()
    expect(busy.page.get_by_role("progressbar")).to_have_count(3)
    other.upload(ZED)
    assert other.parameters["child"] == "Zed"
    busy.button("Audit").click()
    busy.sees("Each time that the child said")
    for left in 2, 1, 0:
        busy.button("Cancel").click()
        expect(busy.page.get_by_role("progressbar")).to_have_count(left)
    busy.settle()


def test_a_view_that_is_stopped_shows_no_other_in_its_place(visit, public):
    page = visit("?data=practice", public)
    page.page.evaluate(_GO, "children?data=practice&section=rules&seed=77&learning=both-edges")
    page.press("Stop")
    assert not page.page.locator(".plot").count()
    page.choose("Data", "Manchester (saved)")
    page.sees("Mean fit over the five fifths")


_GO = "to => { history.pushState({}, '', to); dispatchEvent(new PopStateEvent('popstate')); }"
