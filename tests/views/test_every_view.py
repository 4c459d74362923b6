"""Every page on every kind of data works, or says what it needs. No browser is needed here."""

import json
import re
import shutil
from dataclasses import replace

import plotly.graph_objects as go
import pytest

import mosaic
from mosaic.corpus import read_files
from mosaic.dashboard import host, work
from mosaic.model import RULES
from mosaic.paths import PROJECT_DIRECTORY
from mosaic.plotting import style
from mosaic.results.dataset import Dataset
from mosaic.views.pages import PAGES
from mosaic.views.sources import Source
from tests.samples import make_chat
from tests.views.shown import Shown, walk

SECTIONS = [
    *((page, {}) for page in PAGES),
    *(("children", {"section": section}) for section in ("fits", "rules")),
    *(("corpus", {"part": part}) for part in ("audit", "choices", "corrections", "save")),
]
WITH_A_MODEL = [each for each in SECTIONS if each[0] not in ("corpus", "about")]
EXPECTED_CONTENT = {
    "compare": ("figure", "Examples"),
    "landscape": ("figure", "Coverage"),
    "explain": ("h2", "The model "),
    "network": ("h2", "Watch a network grow"),
    "predictions": ("table", "Child"),
    "development": ("figure", "in figures"),
    "children": ("figure", "children"),
    "languages": ("figure", "variational learner"),
    "verbs": ("figure", "proportion of compounds"),
    "report": ("table", "Recordings"),
    "audit": ("table", "Reason"),
    "choices": ("table", "Verb forms"),
    "corrections": ("p", "correct"),
    "save": ("p", "Saved results hold"),
    "about": ("h2", "The paper's claims"),
}
"""By page or Corpus section, an element and a phrase that must be in the view itself."""
ODD = {
    "tiny": {"a.cha": make_chat(["he goes"], ["he go"], age="")},
    "finnish": {"a.cha": make_chat(["hän tulee"] * 3, ["tulla"], language="fin")},
    "plain": {"a.txt": b"her does it\n" * 3},
    "no-adult": {"a.cha": make_chat([], ["he go"])},
}
FORMAT_1 = PROJECT_DIRECTORY / "tests" / "saved" / "format-1-every-rule-synthetic.mosaic"


def draw(page, **address):
    shown = Shown(page, **address)
    assert work.FAULT not in shown.text, page
    assert not re.search(r"\b(nan|inf)\b", shown.text + json.dumps(shown.charts)), page
    return shown


@pytest.fixture
def offer(monkeypatch):
    """Makes some files, or a dataset, the data called `given`."""

    def offer(given):
        if not isinstance(given, Dataset):
            given = Dataset("made", read_files(given.items(), name="made"))
        monkeypatch.setattr(host.HOST, "named", {"given": Source("Given", ("x",), lambda _: given)})

    return offer


def valid_and_unwarned(sections, **address):
    """Charts are built without Plotly's validation, so it is done here."""
    for page, more in sections:
        shown = draw(page, **address, **more)
        assert [each for each in shown.warnings if not each.startswith("Small sample")] == [], page
        tag, phrase = EXPECTED_CONTENT[more.get("part", "report") if page == "corpus" else page]
        assert tag in shown.view_tags, (page, more)
        assert phrase in shown.view_text, (page, more)
        for chart in shown.charts:
            for trace in go.Figure(chart["data"], chart["layout"] | chart["saved"]).data:
                if colour := {"Child": style.CHILD_COLOUR, "Model": style.MODEL_COLOUR}.get(
                    trace.name
                ):
                    assert colour in trace.to_json()


def test_every_page_on_the_shipped_results():
    valid_and_unwarned([each for each in SECTIONS if each[1].get("part") != "audit"])


@pytest.mark.parametrize("rule", ["right-edge", "both-edges"])
def test_the_later_rules_on_the_shipped_results(rule):
    valid_and_unwarned([each for each in WITH_A_MODEL if each[0] != "verbs"], learning=rule)


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize(
    "more", [{"data": "practice"}, {"data": "practice", "scheme": "finiteness"}]
)
def test_every_page_on_transcripts(rule, more):
    valid_and_unwarned(SECTIONS, learning=rule, **more)


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
def test_every_page_in_another_language(rule):
    sections = [each for each in WITH_A_MODEL if each[0] != "verbs" or rule == "both-edges"]
    valid_and_unwarned(sections, data="languages", child="Tim", learning=rule)


@pytest.mark.parametrize("rule", ["every-word", "both-edges"])
def test_real_transcripts(corpora, rule, offer):
    whole = mosaic.load_corpus(corpora / "Wells-three-children.zip")
    offer(Dataset(whole.name, replace(whole, children=dict(list(whole.children.items())[:2]))))
    valid_and_unwarned(SECTIONS, data="given", learning=rule)


def test_the_first_format_shows_what_it_has_and_says_what_it_lacks(offer):
    offer(Dataset.from_paths(FORMAT_1))
    shown = {page: draw(page, data="given", **more) for page, more in SECTIONS[::-1]}
    assert shown["compare"].charts
    assert "format 1" in shown["compare"].warnings[0]
    assert "holds no results for the scheme finiteness" in shown["verbs"].text


def test_a_silent_model_has_no_figures_and_says_so():
    for page, more in WITH_A_MODEL[:-1]:
        shown = draw(page, learning="right-edge", passes="1", **more)
        assert "0% (n = 0)" not in shown.text
        if page == "compare":
            assert "produces no utterance" in shown.text
            assert "Fit–" in shown.text
            assert "ModelNone." in shown.text


def test_a_mean_over_some_seeds_or_children_never_passes_for_one_over_all():
    compare = draw("compare", learning="right-edge", passes="17")
    assert "with some seeds" in compare.text
    assert "Fit–" in compare.text
    assert re.search(
        r"\d \(\d+ of 12\)",
        draw("children", section="fits").move(amount="2%", threshold="off").text
        + draw("children", section="fits", learning="right-edge", passes="18").text,
    )


def test_the_best_setting_is_not_shaky(manchester):
    [chart] = draw("landscape", learning="right-edge").charts
    [best], rule = (
        [each for each in chart["data"] if each.get("name") == "Best"],
        RULES["right-edge"],
    )
    at = {
        each.key: each.stops[best[axis][0]]
        for each, axis in zip(rule.swept_parameters, "xy", strict=True)
    }
    table = mosaic.landscape(
        found := mosaic.compare(manchester["Anne"], mosaic.Setting.of(rule.name, **at))
    )
    assert found.fit == pytest.approx(table.query("output_size >= 30")["fit"].min())


def test_a_held_slider_shows_what_a_released_one_does(manchester):
    """The figures to expect are worked out for that one setting, with no look-up."""
    held, setting = (
        {"threshold": "40", "amount": "30%"},
        mosaic.Setting.of(threshold=40, amount="30%"),
    )
    comparison = mosaic.compare(manchester["Anne"], setting)

    def trace(shown, name):
        return next(each for each in shown.charts[0]["data"] if each.get("name") == name)

    compare = draw("compare").move(**held)
    assert trace(compare, "Model")["x"] == pytest.approx(
        list(comparison.table()["model"]), abs=1e-3
    )
    assert comparison.sentence() in compare.text
    assert f"Fit{comparison.fit:.1f}" in compare.text
    assert "threshold 40, amount 30%" in compare.text

    fifths = mosaic.development(manchester["Anne"], setting, ["optional-infinitive"])
    development = draw("development").move(**held)
    assert trace(development, "Model")["y"] == pytest.approx(list(fifths["model"]), abs=1e-3)

    means = (
        mosaic.children(manchester.values(), setting).groupby("predictor", sort=False)["fit"].mean()
    )
    baselines = draw("children", section="fits").move(**held)
    assert trace(baselines, "Mean")["x"] == pytest.approx(list(means), abs=0.06)


@pytest.mark.parametrize("rule", ["every-word", "both-edges"])
@pytest.mark.parametrize(
    "name, says",
    [
        ("tiny", "Small sample"),
        ("finnish", "needs tags"),
        ("plain", "no child speech"),
        ("no-adult", "no adult speech"),
    ],
)
@pytest.mark.slow
def test_odd_corpora_say_what_they_lack(name, says, rule, offer):
    offer(ODD[name])
    sections = [each for each in SECTIONS[::-1] if each[0] not in ("about", "languages")]
    shown = {page: draw(page, data="given", learning=rule, **more) for page, more in sections}
    assert says in " ".join(shown["compare"].warnings)
    if name != "no-adult":
        assert "Watch a network grow" in shown["network"].text


@pytest.mark.parametrize(
    "nonsense, says",
    [
        ({"threshold": "0"}, "threshold must be a whole number from 1 up"),
        ({"amount": "lots"}, "amount must be"),
        ({"child": "Bob"}, "no child called 'Bob'"),
        ({"learning": "x"}, "learning cannot be"),
        ({"category": "x"}, "category cannot be"),
        ({"by": "x"}, "by cannot be"),
        ({"examples": "-1"}, "examples must be"),
        ({"examples": "9" * 5000}, "examples must be"),
        ({"verb-share": "80"}, "needs transcripts"),
        ({"input-from": "Becky"}, "needs transcripts"),
        ({"scheme": "x"}, "scheme must be"),
        ({"period": "soon"}, "soon"),
        ({"pin": "threshold=x"}, "pinned model cannot be made"),
        ({"pin": "garbage"}, "pinned model cannot be made"),
    ],
)
def test_nonsense_in_a_link_gives_one_line_and_the_default(nonsense, says, manchester):
    shown = draw("compare", **nonsense)
    assert len(shown.warnings) == 1
    assert says in shown.warnings[0]
    assert mosaic.compare(manchester["Anne"]).sentence() in shown.text


def test_other_data_is_never_shown_in_place_of_what_a_link_names():
    shown = draw("compare", data="../../etc/passwd")
    assert "data that is not here" in shown.warnings[0]
    assert not shown.charts


def test_a_value_between_stops_snaps_and_says_so():
    shown = draw("compare", amount="10000", child="anne")
    assert "amount 28%" in shown.text
    assert "nearest is 28%" in shown.warnings[0]


def test_a_pin_stands_beside_the_model_and_the_child_stays(manchester):
    plain, pinned = (
        mosaic.compare(manchester["Anne"], mosaic.Setting.of(questions=each))
        for each in ("dropped", "heard")
    )
    shown = draw("compare", questions="dropped", pin="questions=heard")
    bars = {each["name"]: each["x"] for each in shown.charts[0]["data"]}
    assert bars["Pinned"] == pytest.approx(pinned.table()["model"].tolist(), abs=1e-4)
    assert bars["Child"] == pytest.approx(pinned.table()["child"].tolist(), abs=1e-4)
    assert f"Change in fit{plain.fit - pinned.fit:+.1f}" in shown.text


def test_the_growing_network_says_what_was_just_heard():
    shown = draw("network", sentences="she likes big cats\nshe likes big dogs").move(step="2")
    assert "It has just heard “she likes big dogs”" in shown.text
    assert "Pass23" in draw("network", learning="right-edge").text


def test_choices_are_read_only_on_saved_results():
    nodes = walk(draw("corpus", part="choices").nodes)
    [fields] = [each for each in nodes if isinstance(each, dict) and each["tag"] == "fieldset"]
    assert "disabled" in fields["attributes"]


def test_own_transcripts_are_offered_on_a_laptop_and_never_on_a_public_server(
    tmp_path, monkeypatch
):
    (tmp_path / "Zed").mkdir()
    (tmp_path / "Zed" / "a.cha").write_bytes(make_chat(["he goes"] * 2, ["he go"]))
    (tmp_path / "loose.CHA").write_bytes(make_chat(["he goes"] * 2, ["he go"], name="Yan"))
    monkeypatch.setattr(host, "USER_TRANSCRIPTS_DIRECTORY", tmp_path)
    assert "not here" in draw("compare", data="own-Zed").warnings[0]
    monkeypatch.setattr(host.HOST, "local", True)
    for data, child in ("own-Zed", "Zed"), (host.LOOSE_KEY, "Yan"):
        assert draw("compare", data=data).offered("Child") == [child]


def test_a_replaced_file_of_results_is_read_again_and_a_hidden_one_is_not_offered(
    tmp_path, monkeypatch
):
    monkeypatch.setattr(host, "DATA_DIRECTORY", tmp_path)
    for name in "lab.mosaic", "._lab.mosaic":
        shutil.copy(FORMAT_1, tmp_path / name)
    assert draw("explain", data="lab.mosaic").offered("Data")[3:] == ["lab (saved)"]
    shutil.copy(mosaic.LANGUAGES, tmp_path / "lab.mosaic")
    assert "Juan" in draw("explain", data="lab.mosaic").offered("Child")


def test_a_fault_in_mosaic_shows_no_traceback(monkeypatch):
    monkeypatch.setattr("mosaic.views.explain.explain", lambda *_: 1 / 0)
    assert Shown("explain").warnings == [work.FAULT]


def test_a_caution_shows_beside_the_figures_and_in_the_report(offer):
    offer({"Downloads/a.cha": make_chat(["he goes"] * 3, ["he go"], name="", age="two")})
    assert "cannot be parsed" in draw("compare", data="given").warnings[0]
    assert "cannot be parsed" in " ".join(draw("corpus", data="given").warnings)


def test_children_is_whole_when_the_chosen_child_is_left_out(offer):
    offer(
        {
            "a.cha": make_chat([], ["he go"], name="Al"),
            "z.cha": make_chat(["he goes"] * 3, ["he go"]),
        }
    )
    assert draw("children", data="given", child="Al").view.commands[0].startswith("mosaic children")


def test_synthetic_data_says_so_on_the_page_and_in_each_chart(offer):
    offer(
        {
            "a.cha": make_chat(["he goes"] * 3, ["he go"]).replace(
                b"*MOT", b"@Comment:\tSynthetic practice data\n*MOT", 1
            )
        }
    )
    for page, more in WITH_A_MODEL:
        shown = draw(page, data="given", **more)
        assert "synthetic" in shown.text, page
        assert all("synthetic" in json.dumps(chart["saved"]) for chart in shown.charts), page


@pytest.mark.parametrize("page, seed", [("compare", "Mean of 0 to 4"), ("verbs", "The first")])
def test_the_sidebar_names_the_seeds_that_the_page_uses(page, seed):
    assert Shown(page, data="practice", learning="both-edges").offered("Seed")[0] == seed


def test_the_pinned_setting_is_marked_at_the_height_of_its_bar():
    bars, by_threshold, _ = draw("compare", threshold="40", pin="threshold=30").charts
    traces = {each.get("name"): each for each in by_threshold["data"]}
    assert traces["Pinned setting"]["x"] == [29]
    assert traces["Pinned setting"]["y"] == [bars["data"][2]["x"][1]]
    assert list(traces).index("Pinned") < list(traces).index("Model")


@pytest.mark.parametrize("passes", ["25", "33", "38", "60"])
def test_the_model_where_the_sliders_are_is_always_on_the_chart(passes):
    def on_axis(chart, axis, value):
        low, high = chart["layout"][axis]["range"]
        return low <= value <= high

    at = {"learning": "both-edges", "passes": passes}
    bars, *curves = draw("compare", **at).charts
    if (share := bars["data"][1]["x"][1]) is not None:
        assert all(on_axis(curve, "yaxis", share) for curve in curves)
        for against in "age", "mlu":
            chart = draw("development", against=against, **at).charts[0]
            diamond = chart["data"][-1]
            assert on_axis(chart, "xaxis", *diamond["x"])
            assert on_axis(chart, "yaxis", *diamond["y"])


def test_typed_seeds_do_not_pile_up_in_a_shared_study(alpha):
    sizes = []
    for seed in range(100, 120):
        setting = mosaic.Setting.of("right-edge", seed=seed)
        alpha.results.get_model_mlu(setting), alpha.results.get_baseline_counts(f"{seed - 100}-40")
        sizes.append(len(alpha.store._permanent_cache) + len(alpha.store._custom_cache))
    assert sizes[-1] == sizes[-5]
