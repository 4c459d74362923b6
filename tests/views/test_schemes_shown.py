"""The wider schemes on the pages."""

import pytest

import mosaic
from mosaic.cli import main
from mosaic.coding.schemes import SCHEMES
from mosaic.model import RULES
from tests.views.shown import Shown, walk
from tests.views.test_every_view import SECTIONS, WITH_A_MODEL, draw, valid_and_unwarned

WIDER = ["omissions", "pronouns", "wh", "subjects"]
WITH_A_SCHEME = [each for each in WITH_A_MODEL if each[0] not in ("languages", "verbs")]


@pytest.mark.slow
@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("scheme", WIDER)
def test_every_page_on_the_shipped_results(scheme, rule):
    valid_and_unwarned(WITH_A_SCHEME, scheme=scheme, learning=rule, questions="heard")


@pytest.mark.slow
@pytest.mark.parametrize("scheme", WIDER)
def test_every_page_on_transcripts(scheme):
    for page, more in SECTIONS:
        draw(page, data="practice", scheme=scheme, **more)


def test_each_is_offered_by_its_title_after_the_papers():
    offered = Shown("compare").offered("Coding scheme")
    assert offered[0] == "The paper's errors"
    assert offered[2:] == [SCHEMES[name].title for name in WIDER]


def test_the_bars_are_the_rates_in_each_context_with_their_counts(manchester):
    shown = Shown("compare", scheme="omissions").move(threshold="40")
    setting = mosaic.Setting.of(threshold=40)
    counts = mosaic.compare(manchester["Anne"].under("omissions"), setting).summary()
    for bar, who in zip(shown.charts[0]["data"], ["child", "model"], strict=True):
        numbers = list(counts[who]["counts"].values())
        pairs = list(zip(numbers[::2], numbers[1::2], strict=True))
        assert bar["x"] == pytest.approx([a / (a + b) for a, b in pairs], abs=1e-4)
        assert all(f"{a:,}{a + b:,}" in shown.text for a, b in pairs)


def test_a_context_that_the_child_never_uses():
    for page in "compare", "development", "children":
        assert draw(
            page, scheme="pronouns", child="Warren", category="her", period="fifth-1"
        ).charts


@pytest.mark.parametrize("scheme", WIDER)
def test_each_saved_example_is_explained_as_what_it_is_an_example_of(scheme, manchester):
    anne = manchester["Anne"].under(scheme)
    shown = Shown("compare", scheme=scheme, period="whole")
    links = [n for n in walk(shown.nodes) if isinstance(n, dict) and n["class"] == "example"]
    explanations = [mosaic.explain(anne, link["go"]["utterance"]) for link in links]
    assert len(links) > 6
    assert explanations[-1].route
    assert {each.category for each in explanations} <= set(
        anne.scheme.get_member_categories(anne.scheme.headline)
    )
    assert "The model " in Shown("explain", scheme=scheme).text
    assert "was not saved" not in Shown("explain", scheme=scheme).text


def test_a_longer_utterance_is_explained_by_its_saved_opening(manchester):
    explanation = mosaic.explain(manchester["Anne"].under("wh"), "where he go with my car then")
    assert (explanation.category, explanation.opening.utterance) == ("non-finite", "where he go")


def test_a_model_that_hears_no_questions_is_said_to_ask_none(capsys):
    why = "they are dropped from the model's input"
    assert why in Shown("compare", scheme="wh", learning="both-edges").warnings[0]
    assert not Shown("compare", scheme="wh", learning="both-edges", questions="heard").warnings
    main(["compare", "demo:manchester", "--child=Anne", "--scheme=wh", "--learning=both-edges"])
    assert why in capsys.readouterr().err


def test_predictions_gives_the_test_of_case_for_each_child(manchester, capsys):
    shown = Shown("predictions", scheme="pronouns", period="whole")
    assert all(f"{name}her" in shown.text for name in manchester)
    assert "Pine et al." not in Shown("predictions").text
    assert main(["children", "demo:manchester", "--table", "case", "--period", "whole"]) == 0
    assert capsys.readouterr().err.splitlines()[-1] in shown.text
    assert SCHEMES["pronouns"].get_label("me") in shown.text


def test_development_does_not_call_one_contexts_count_the_output_size():
    text = Shown("development", scheme="omissions").text
    assert "Model's contexts" in text
    assert "Output size" not in text


@pytest.mark.parametrize("learning", ["every-word", "right-edge"])
def test_network_on_shipped_results_counts_all_the_verbs_after_a_subject(anne, learning):
    context = mosaic.neighbourhood(anne, "i", mosaic.Setting.of(learning)).context
    verb_count = len(context["after"] & anne.vocabulary.verbs.keys())
    shown = Shown("network", scheme="omissions", phrase="i", learning=learning)
    assert f" {verb_count} verbs after it" in shown.text
