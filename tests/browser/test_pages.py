"""Each page's main action."""

import base64
import csv

import pytest
from playwright.sync_api import expect

import mosaic
from mosaic import Setting
from mosaic.views.pages import PAGES
from tests.harness.browser import LAPTOP, serving
from tests.samples import make_chat

CLIPPED_OR_OVERLAPPING = """[...document.querySelectorAll('.plot')].flatMap(chart => {
  const frame = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll('text')].filter(text => text.textContent);
  const box = text => text.getBoundingClientRect();
  const inside = b => b.left >= frame.left - 1 && b.right <= frame.right + 1
    && b.top >= frame.top - 1 && b.bottom <= frame.bottom + 1;
  const meet = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 4;  // a box exceeds its ink
  return texts
    .filter(a => !inside(box(a)) || texts.some(b => a !== b && meet(box(a), box(b))))
    .map(text => text.textContent);
})"""
CORNER = """async data => {
  const bytes = Uint8Array.from(atob(data), c => c.charCodeAt());
  const image = await createImageBitmap(new Blob([bytes]));
  const canvas = new OffscreenCanvas(1, 1).getContext('2d');
  canvas.drawImage(image, 0, 0);
  return [...canvas.getImageData(0, 0, 1, 1).data];
}"""


def model_examples(page):
    return page.page.locator(".example:has(small)")


def test_transcripts_give_the_same_page_with_whole_utterances(visit, corpora, manchester):
    with serving([*LAPTOP, corpora / "Manchester.zip"]) as server:
        page = visit("?threshold=1", server)
        page.sees(mosaic.compare(manchester["Anne"], Setting.of(threshold=1)).sentence())
        examples = model_examples(page).all_inner_texts()
        assert len(examples) == 6
        assert max(len(text.split()) for text in examples) > 3
        page.button("Play").wait_for()
        with page.dragging("Link threshold", 14):
            page.sees(mosaic.compare(manchester["Anne"]).sentence())


def test_an_example_leads_to_its_answer_and_back_leads_back(visit):
    page = visit("?threshold=30", height=600)
    first = model_examples(page).all_inner_texts()
    page.press("More examples")
    assert model_examples(page).all_inner_texts()[:6] == first
    assert model_examples(page).count() == 12
    with page.rerun():
        model_examples(page).first.click()
    *words, route = first[0].split()
    answer = page.page.get_by_role("heading", name={"rote": "by rote"}.get(route, "by generation"))
    assert 0 < answer.bounding_box()["y"] < 600
    assert page.parameters.items() >= {"utterance": " ".join(words), "threshold": "30"}.items()
    with page.rerun():
        page.page.go_back()
    page.sees("Examples: optional infinitive")


def test_development_switches_parts_of_the_later_rule_off(visit, manchester):
    page = visit("development")
    page.sees("Age (years;months)")
    page.choose("Learning rule", "Both edges (2015)")
    page.press("Joins")
    page.slide("Defaulting threshold", "ArrowRight")
    for value in "off", "66%", "off":
        page.press("Defaulting")
        assert page.parameters["defaulting"] == value
    setting = Setting.of("both-edges", omit=0, defaulting="off")
    table = mosaic.development(manchester["Anne"], setting, ["optional-infinitive"])
    model = page.trace("Optional infinitive, by type-based MLU", "Model")
    assert model["x"] == pytest.approx(table["model_mlu"].tolist(), abs=1e-4)
    assert model["y"] == pytest.approx(table["model"].tolist(), abs=1e-4)


def test_one_click_matches_the_childs_length(visit, manchester):
    page = visit("?learning=right-edge&passes=30")
    page.press("Match the child")
    page.sees(mosaic.compare(manchester["Anne"], Setting.of("right-edge")).sentence())
    page.sees("seeds give")


def test_predictions_draws_new_samples_from_a_seed(visit, manchester):
    page = visit("predictions")
    page.sees("so she cannot use “her”")
    page.type("Seed for the two samples", "7")
    row = mosaic.samples(mosaic.compare(manchester["Anne"]), 7).iloc[1].tolist()
    page.sees("".join(map(str, row[:-1])))


def test_links_come_and_go_in_the_network(visit):
    page = visit("network?threshold=88")
    page.sees("“her” and “that” overlap by 88, so they are linked.")
    page.slide("Link threshold", "ArrowRight")
    page.sees("so they are not linked.")
    page.click_chart("Generative links", 0.55, 1)
    page.sees("“her” and “it” overlap")
    page.slide("Sentences heard", "End")
    page.sees("and learned “she likes cats”")


def test_what_needs_transcripts_offers_the_practice_corpus(visit):
    page = visit("explain")
    page.sees("it appears at every threshold up to 88.")
    page.type("Utterance", "He look away.")
    page.sees("under the 90% that a verb needs")
    page.type("Utterance", "he want it")
    page.sees("its opening, “he want”")
    page.press("Try the synthetic practice corpus")
    page.sees("This is synthetic")
    page.sees("From the input")


def test_children_says_what_beats_what(visit):
    page = visit("children")
    page.sees("the rank correlation is")
    page.press("Baselines")
    page.sees("it fits significantly worse than the cross-validated model, the rote output")


def test_languages_follows_its_slider_and_a_tap_on_a_verb_gives_its_counts(visit, other_languages):
    page = visit("languages", touch=True)
    page.sees("For the children the order holds")
    table = mosaic.languages([other_languages["Juan"]], periods=["mlu-3"])
    with page.rerun(), page.dragging("MLU", 3):
        assert page.trace("Non-finite", "Child")["x"][0] == pytest.approx(
            table["child"][0], abs=1e-3
        )
    page.go("Verbs")
    verbs = page.trace("The child's errors, by proportion of compounds", "Child")
    page.click_chart("The child's errors, by proportion of compounds", verbs["x"][0], verbs["y"][0])
    page.sees(f"The verb “{verbs['customdata'][0]}”")


def test_a_tap_on_a_term_shows_its_meaning(visit):
    term = visit(width=390, touch=True).page.locator("dfn", has_text="Coverage").first
    term.tap()
    assert "model can say too" in term.evaluate("term => getComputedStyle(term, '::after').content")


def test_a_saved_chart_is_white_and_explains_itself(visit):
    page = visit("?threshold=30", theme="dark")
    name, data = page.download("Save Model and child as an image")
    assert name.startswith("mosaic-model-and-child-Anne-latter-half-every-word-30-100")
    assert page.page.evaluate(CORNER, base64.b64encode(data).decode()) == [255] * 4
    page.choose("Save charts as", "SVG")
    svg = page.download("Save Model and child as an image")[1].decode()
    assert all(each in svg for each in ["threshold 30", "Whiskers are", "CC BY-NC-SA 3.0"])


def test_every_download_arrives_whatever_is_clicked_meanwhile(visit):
    page, names = visit(), []
    page.page.on("download", lambda download: names.append(download.suggested_filename))
    for label in "Download a page that needs no server", "Download the curves":
        page.button(label).click()
    page.go("About")
    while len(names) < 2:
        page.page.wait_for_event("download")
    assert sorted(name[:11] for name in names) == ["mosaic-curv", "mosaic-page"]


def test_a_download_that_cannot_be_made_says_why(visit):
    page = visit("?period=2;0-2;6&data=practice")
    both = """button => {
      const data = document.querySelector('[aria-label=Data]');
      data.value = 'manchester';
      data.dispatchEvent(new Event('change', {bubbles: true}));
      button.click();
    }"""
    page.button("Download the curves").evaluate(both)
    expect(page.toast).to_contain_text("Download the curves: manchester.mosaic: a range of ages")


def test_a_notice_lasts_as_long_as_its_cause_and_one_press_of_back_leaves(visit):
    page = visit()
    page.open("?child=Bob&amount=10000")
    assert page.page.locator(".warning").count() == 2
    page.choose("Child", "Liz")
    page.press("OK")
    assert not page.page.locator(".warning").count()
    page.open("about")
    page.open("verbs").page.go_back()
    assert page.page.url.endswith("/about")


def test_a_download_straight_after_a_change_is_of_the_new_setting(visit):
    page = visit()
    for threshold in range(16, 20):
        page.slider("Link threshold").press("ArrowRight")
        data = page.download("Download the shares and measures")[1].decode("utf-8-sig")
        assert next(csv.DictReader(data.splitlines()))["setting:threshold"] == str(threshold)


@pytest.mark.parametrize(
    "path",
    [
        *(f"{page}?data=practice" for page in PAGES),
        "?learning=both-edges&by=categories&category=optional-infinitive-or-ambiguous&pin=seed%3D0",
        "landscape?learning=right-edge&measure=coverage",
        "development?learning=both-edges",
        "network?data=practice&learning=right-edge&phrase=he",
        "children?section=fits",
        "children?section=rules",
        "verbs?pool=all",
        *(f"corpus?data=practice&part={part}" for part in ("audit", "choices")),
    ],
)
def test_nothing_is_clipped_on_a_phone_and_every_table_downloads(visit, path):
    page = visit(path, width=390, height=800, theme="dark")
    assert page.scroller.evaluate("main => main.scrollWidth <= main.clientWidth")
    assert page.page.evaluate(CLIPPED_OR_OVERLAPPING) == []
    tables = page.page.locator(".table:visible").all()
    assert all(each.evaluate("table => table.scrollWidth <= table.clientWidth") for each in tables)
    for label in page.page.locator("footer button").all_inner_texts():
        assert len(page.download(label)[1].splitlines()) > 1


@pytest.mark.parametrize("screen", [{"height": 700}, {"width": 390, "height": 700, "touch": True}])
def test_tim_is_reached_from_languages_and_a_clicked_verb_comes_into_view(visit, screen):
    page = visit("languages", **screen)
    page.go("Tim")
    page.sees("Tim, whole period")
    page.main.get_by_text("by the child's rate of error").click()
    last = page.main.locator("details td button").last
    verb = last.inner_text()
    last.click()
    expect(page.main.get_by_text(f"The verb “{verb}”")).to_be_in_viewport()


def test_a_new_corpus_shows_its_check_and_a_remedy_is_one_click(visit):
    page = visit("corpus")
    child = [f"he {verb} {n}" for verb in ("like", "look") for n in "abcd"]
    page.upload({"zed.cha": make_chat(["he goes"] * 3, [*child, "he go"])})
    page.go("Compare")
    page.sees("Zed 100% (n = 1)")
    page.go("Check the coding")
    for _ in range(2):
        page.press("Count it as a verb")
    page.sees("no common word whose coding is in doubt")
    page.go("Compare")
    page.sees("Zed 100% (n = 9)")
