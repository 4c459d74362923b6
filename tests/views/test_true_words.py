"""What the pages say is so."""

import re

import pytest

import mosaic
from mosaic import Setting
from mosaic.analysis.fit_table import build_model_fit_table
from mosaic.analysis.languages import compare_at_mlu
from mosaic.analysis.provenance import Provenance
from mosaic.corpus import read_files
from mosaic.reports.children import describe_verdict_by_period
from mosaic.reports.languages import describe_language_order
from mosaic.views.kept import Storage
from tests.samples import make_chat, make_study
from tests.views.shown import Shown, text_of, walk
from tests.views.test_downloads import downloads, with_uploads

DRAWN = ("step", "step silent", "crossing")
ROTE = Setting.of("first-word", threshold="off")
LATER = Setting.of("both-edges", passes=60, defaulting="off", seed=0)


def said(right, wrong):
    return [f"he goes {n}" for n in range(right)] + [f"he go {n}" for n in range(wrong)]


@pytest.mark.parametrize(
    "mother, child, verdict",
    [
        (said(80, 20), said(78, 22), "is close to Zed throughout"),
        (said(97, 3), said(300, 0), "is not close to Zed"),
        (said(100, 0), said(100, 0), "Zed and the model have no errors to compare"),
        (said(60, 40), said(3, 1), "Zed's sample is too small to distinguish"),
        (said(50, 50), said(100, 5), "is not close to Zed"),
    ],
)
def test_close_needs_errors_and_intervals_that_agree(mother, child, verdict):
    assert verdict in mosaic.compare(make_study(mother * 4, child), ROTE, "whole").sentence()


def test_a_period_comes_with_its_ages_and_a_verdict_says_when_it_turns():
    files = [
        ("1.cha", make_chat(["did he go"] * 4 + ["he goes"] * 4, said(20, 20), age="1;10")),
        ("2.cha", make_chat(["he goes"], said(60, 0), age="2;08")),
    ]
    zed = mosaic.Study(read_files(files, name="made").child()).results
    assert (
        mosaic.compare(zed, ROTE).get_provenance().data_description
        == "Zed, latter half (2;08, MLU 3.0)"
    )
    rote = Setting.of(threshold="off")
    turn = describe_verdict_by_period(
        lambda p: build_model_fit_table([zed], rote, p), "mosaic", [zed], "latter-half"
    )
    assert "differs in the first half (1;10, MLU 3.0): by mean fit" in turn
    assert re.search(r"result differs in the first half \(1;10 to", Shown("compare").text)


def test_no_change_is_not_a_fall_by_nothing():
    shown = Shown("development", child="Ruth", category="agreement", threshold="off")
    assert "stays at 0% for Ruth" in shown.text
    assert "by 0 percentage points" not in shown.text


def test_the_order_of_languages_is_of_means_and_names_its_exceptions(other_languages):
    high = make_study(["comer", "come"] * 9, ["comer pan", "come pan"], name="Ana", language="spa")
    found = compare_at_mlu(
        [*other_languages.values(), high.results], Setting.of("both-edges"), "mlu-2"
    )
    sentence = describe_language_order(found).item()
    assert "Ours are means" in sentence
    assert "but Ana (Spanish) is above Tim (French)" in sentence


def test_every_childs_choices_are_in_languages_and_in_children(tmp_path):
    for name in "Ana", "Bea":
        transcript = make_chat(
            ["comer", "come"] * 9, ["comer pan", f"come {name}"], name, language="spa"
        )
        (tmp_path / f"{name}.cha").write_bytes(transcript)
    visitor = with_uploads(two=sorted(tmp_path.iterdir()))
    corpus = visitor.sources["two"].open().corpus
    record = Storage({}).record(corpus.child("Bea"))
    kept = record.claim() | {record.choice_key("verb-share"): "70"}
    view = {"visitor": visitor, "kept": kept, "data": "two"}
    shown, [table] = Shown("languages", **view), downloads("languages", **view).values()
    assert '--for Bea "verb-share=70"' in shown.view.commands[0]
    assert table[0]["setting:Bea's verb-share"] == "70"
    assert "Bea-70" in shown.view.downloads["languages"].make()[0]
    studies = [
        mosaic.Study(corpus.child("Ana")),
        mosaic.Study(corpus.child("Bea"), mosaic.Choices(verb_share=70)),
    ]
    assert (
        "Bea's verb-share 70"
        in Provenance.from_table(mosaic.children(studies, period="whole")).format_caption()
    )


@pytest.mark.parametrize(
    "page, address, words",
    [
        ("network", {"phrase": "you"}, "knows of “you” was not saved"),
        ("network", {"learning": "both-edges"}, "Only pairs of words were saved"),
        ("explain", {"utterance": "I go"}, "can explain two words: he, he's"),
    ],
)
def test_saved_results_say_what_they_lack_and_offer_no_seed_that_they_ignore(page, address, words):
    assert words in Shown(page, **address).text
    seeded = Shown(page, **address | {"learning": "both-edges", "seed": "3"})
    assert "Seed" not in text_of(seeded.side)
    assert "seed 3" not in seeded.text
    assert "Seed" in text_of(Shown(page, data="practice", learning="right-edge").side)


def test_the_growing_network_has_beginnings_and_joins_and_drops_questions():
    view = {"learning": "both-edges", "step": "60"}
    text = Shown("network", sentences="he can go home\ndid she swim?", **view).text
    assert "he …" in text
    assert "he + go home" in text
    assert "she swim" not in text
    assert "she swim" in Shown("network", sentences="did she swim?", questions="heard", **view).text
    assert (
        "every line is a question" in Shown("network", sentences="is it?", questions="dropped").text
    )


def test_explain_tells_of_anchoring():
    results = make_study(["he can go home"] * 3, ["he go"])
    known = mosaic.explain(results, "go home", LATER)
    assert known.is_known
    assert "no statement in its input starts with “go”" in known.story[-1]
    assert "ends with “he”" in mosaic.explain(results, "he go home", LATER).story[-1]


def test_what_is_first_linked_and_then_learned_says_both():
    mother = ["that goes", "that sits", "her sits"] * 3 + ["her goes"] * 2
    found = mosaic.explain(make_study(mother, ["he go"]), "her goes", Setting.of(threshold=1))
    assert found.route == "rote"
    assert found.limits[-1].endswith("by a link, and later by rote.")


def test_explain_draws_the_nodes_and_the_link():
    def steps(**address):
        nodes = (each for each in walk(Shown("explain", **address).nodes) if isinstance(each, dict))
        return [text_of(each["children"][:1]) for each in nodes if each["class"] in DRAWN]

    assert steps(utterance="her does") == ["her", "link, overlap 88", "that", "test link", "does"]
    assert steps(utterance="that does") == ["that", "test link", "does"]


def test_plain_names_failed_claims_and_verbs_in_order():
    for section in "fits", "rules":
        prose = Shown("children", section=section).text.partition("The same from the command")[0]
        assert not re.search("other-children|links-off|truncation|every-word", prose)
    about = Shown("about")
    assert about.text.count("✗ Fails for Anne") == 2
    assert "scholar.google" not in str(about.nodes)
    verbs = Shown("verbs", data="languages", child="Tim")
    cells = (each for each in walk(verbs.nodes) if isinstance(each, dict) and each["tag"] == "td")
    rates = [text_of([c]) for c in cells if c["attributes"]["data-title"] == "Child's rate"]
    assert len(rates) > 20
    assert rates == sorted(rates, key=lambda rate: -int(rate[:-1]))
