"""Choices and corrections reach the figures, and are not lost."""

from playwright.sync_api import expect

from tests.browser.relay import relaying
from tests.harness.browser import Visit, hosted, serving
from tests.samples import generate_utterances, make_chat

ZED = {"zed.cha": make_chat(generate_utterances(0), ["he go", "he goes", "her want"])}
CORRECTION = {"mine.csv": b"child,utterance,category\nZed,he go,agreement\n"}


MONTHS = {
    f"Zed/{month}.cha": make_chat(generate_utterances(month), ["he go", said], age=f"2;0{month}.00")
    for month, said in enumerate(["he goes", "her want", "it go", "she go"])
}
# As release 0.2.0 left them in a browser, for ZED.
STORED = {
    "mosaic-child-000c8b3abb022a9085fe3e22": '{"corrections":{"paper":{"he go":"agreement"}},'
    '"choices":{"add-verbs":"like","input-speaker":"All adults"}}'
}


def correct(page, utterance, category):
    page.choose(f"Category of “{utterance}”", category)


def read_storage(page):
    """Return MOSAIC's entries in local storage as JSON, sorted by key."""
    return page.page.evaluate(
        "JSON.stringify(localStorage, Object.keys(localStorage).filter("
        "key => key.startsWith('mosaic-')).sort())"
    )


def test_choices_and_corrections_reach_the_figures_and_the_saved_results(visit, public):
    page = visit("corpus?part=choices", public, width=390, height=1400)
    page.upload(ZED)
    page.type("Remove subjects", "Her")
    page.type("Verb share", "80")
    page.type("Verb share", "")
    assert "verb-share" not in page.text
    page.press("The child's utterances")
    correct(page, "he go", "Agreement")
    page.sees("1 corrected")
    name, corrections = page.download("Download corrections")
    assert b"Zed,he go,agreement" in corrections

    other = visit("corpus?part=corrections", public)
    other.upload(ZED)
    other.upload({"bad.csv": b"child,utterance,category\nZed,he go,wrong\n"}, which=2)
    expect(other.toast).to_contain_text("bad.csv: 'wrong' (for 'he go') is not a category")
    other.upload({name: corrections}, which=2)
    other.sees("1 corrected")

    page.press("Saved results")
    page.page.get_by_role("textbox", name="Credit").press_sequentially("Zed's family")
    other.upload(dict([page.download("Download saved results")]))
    other.go("Compare")
    other.sees("Zed's family")
    other.sees("Zed, latter half (2;00, MLU 2.0), 1 corrected")
    other.sees("remove-subjects her")


def test_two_tabs_merge_their_corrections(visit, browser, public):
    first = visit("corpus?part=corrections&period=whole", public)
    second = Visit(browser, public.url, tab=first).open("corpus?part=corrections&period=whole")
    first.upload(MONTHS)
    second.upload(dict(list(MONTHS.items())[1:]))
    correct(second, "her want", "Correct")
    correct(first, "he go", "Agreement")
    for page in first, second:
        page.sees("2 corrected")
    correct(second, "he go", "Optional infinitive (the coder's)")
    first.sees("1 corrected")


def test_corrections_outlast_a_change_in_the_set_of_recordings(visit, public):
    names, start = list(MONTHS), "corpus?part=corrections&period=whole"
    page = visit(start, public)
    page.upload({name: MONTHS[name] for name in names[:3]})
    correct(page, "he go", "Agreement")
    correct(page, "it go", "Correct")
    page.open(start).upload({name: MONTHS[name] for name in names[:2]})
    page.sees("1 corrected for this child")
    page.sees("Kept for recordings that are not here: 1 more")
    page.open(start).upload(MONTHS)
    page.sees("2 corrected")
    page.open(start).upload({"yan.cha": make_chat(generate_utterances(9), ["he go"], name="Yan")})
    page.sees("0 corrected")


def test_each_child_keeps_its_own_choices(visit, public):
    page = visit("corpus?data=practice&part=choices", public)
    page.type("The child's name", "Ally")
    page.choose("Input speaker", "All adults")
    page.type("Verb share", "80")
    page.choose("Child", "Beta")
    assert page.chosen("Input speaker") == "Mother"
    assert "Ally" not in page.text
    page.choose("Child", "Alpha")
    assert page.chosen("Input speaker") == "All adults"
    page.sees("--child-name Ally")
    link = page.page.get_by_role("link", name="this link").get_attribute("href")
    visit(link, public).sees("--verb-share 80")
    page.press("Use these for every child, apart from the name and the speaker")
    page.choose("Child", "Beta")
    page.sees("--child Beta --verb-share 80")


def test_a_mistyped_value_is_named_beside_its_field_and_the_last_good_one_stands(visit, public):
    page = visit("corpus?data=practice&part=choices", public)
    for label, good, flag in (
        ("Verb share", "80", "verb-share 80"),
        ("range of ages", "2;0-2;6", ""),
    ):
        for text in good, "lots", "more":
            page.type(label, text)
        field = page.page.locator(".field", has_text=label)
        expect(field).to_contain_text("'more'. The last good value still applies.")
        assert "In the link" not in page.text
        assert flag in page.text
    page.go("Compare")
    page.sees("ages 2;00 to 2;06")
    page.choose("Period", "Whole period")
    assert not page.page.locator(".refusal").count()
    assert "period-was" not in page.parameters


def test_what_release_0_2_0_stored_still_applies(visit, public):
    page = visit("corpus?part=corrections", public)
    page.page.evaluate("stored => Object.assign(localStorage, stored)", STORED)
    page.upload({"zed.cha": ZED["zed.cha"], "more.cha": MONTHS["Zed/2.cha"]})
    page.press("They are Zed's")  # with other files, only the visitor can tell
    page.sees("1 corrected")
    page.page.evaluate(
        "stored => { localStorage.clear(); Object.assign(localStorage, stored) }", STORED
    )
    page.open("corpus?part=corrections").upload(ZED)
    correct(page, "her want", "Correct")
    page.sees("2 corrected")
    page.go("Compare")
    page.sees("input-speaker All adults, add-verbs like")


def test_the_browser_keeps_them_until_they_are_deleted(visit, public):
    page = visit("corpus?part=choices", public)
    page.upload(ZED)
    page.type("Add verbs", "like")
    page.press("The child's utterances")
    page.upload(CORRECTION, which=2)
    page.sees("1 corrected")
    page.open("corpus?part=corrections").upload({"renamed.cha": ZED["zed.cha"]})
    page.sees("1 corrected")
    page.press("Audit")
    page.sees("--add-verbs like")
    page.main.get_by_text("Delete corrections and choices").click()
    assert "he go" in read_storage(page)
    page.press("Yes, delete them")
    assert read_storage(page) == "{}"
    assert "--add-verbs" not in page.text
    page.sees("Remove renamed.cha")


def test_removing_an_older_upload_preserves_the_edits_of_a_newer_one(visit, public):
    page = visit("corpus?part=choices&period=whole", public)
    page.upload({"older.cha": MONTHS["Zed/0.cha"]})
    page.upload(MONTHS)
    page.type("Add verbs", "like")
    page.press("The child's utterances")
    correct(page, "it go", "Correct")
    expected = read_storage(page)
    page.main.get_by_text("Remove older.cha").click()
    page.press("Yes, remove it")
    assert "older.cha" not in page.text
    assert read_storage(page) == expected
    page.sees("1 corrected")


def test_deletion_covers_the_selected_data_or_the_whole_browser(visit, public):
    page = visit("corpus?part=corrections", public)
    page.page.evaluate("stored => Object.assign(localStorage, stored)", STORED)
    page.upload(ZED)
    page.main.get_by_text("Remove zed.cha").click()
    page.press("Yes, remove it")
    page.open("corpus?data=practice&part=choices").type("Verb share", "80")
    page.main.get_by_text("Delete corrections and choices").click()
    page.press("Yes, delete them")
    assert page.main.get_by_role("button", name="Yes, delete them").count() == 0
    assert "verb-share" not in read_storage(page)
    assert "he go" in read_storage(page)
    page.open("corpus?data=practice").main.get_by_text("Delete all corrections").click()
    page.press("Yes, delete them")
    assert read_storage(page) == "{}"


def test_after_long_offline_the_page_says_that_the_upload_went_and_corrections_return(visit):
    quick = serving(hosted(), STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL="2")
    with quick as server, relaying(server) as relay:
        page = visit("corpus?part=corrections", relay)
        page.upload(ZED)
        page.upload(CORRECTION, which=2)
        page.sees("1 corrected")
        relay.cut()
        page.page.get_by_role("dialog").get_by_role("button", name="Close").click()  # Streamlit's
        page.page.wait_for_timeout(3000)
        page.pick("Category of “her want”", "Correct")
        relay.down = False
        page.sees("has been freed")
        page.upload(ZED)
        page.sees("2 corrected")
