"""The paper's Figures 1 and 2, and reference counts for the speech of Anne's mother."""

import numpy as np
import pytest

from mosaic.coding.vocabulary import build_subjects
from mosaic.model import OFF, RULES, Input, Setting
from mosaic.model.automaton import Automaton

SUBJECTS = build_subjects(["anne", "mummy"])
ACCEPT_ALL = Automaton.from_first_words([])


def get_rote_output(model, amount):
    return {utterance for utterance, _ in model.iter_output(OFF, amount)}


def get_overlaps(model, phrase, amount):
    overlaps = model.compute_overlaps(phrase, [amount])
    return {partner: values.item() for partner, values in overlaps.items()}


def compute_infinitive_percentages(counts):
    return 100 * counts[..., 2] / counts.sum(axis=-1)


def test_figure_1_adds_one_level_per_presentation():
    model = RULES["every-word"].train(Input(["she likes cats"] * 3), 0)
    first, second, third = (get_rote_output(model, amount) for amount in (1, 2, 3))
    assert first == {"she", "likes", "cats"}
    assert second - first == {"she likes", "likes cats"}
    assert third - second == {"she likes cats"}


def test_figure_2_links_he_and_she():
    utterances = ["he likes", "he jumps", "he laughs", "he sings loudly"]
    utterances += ["she likes", "she jumps", "she laughs again"]
    model = RULES["every-word"].train(Input(utterances * 3), 0)
    output = dict(model.iter_output(3, 21))
    assert get_overlaps(model, "he", 21) == {"she": 3}
    assert output["she laughs again"] == output["sings loudly"] == output["he jumps"] == "rote"
    generated = {utterance for utterance, route in output.items() if route == "generated"}
    assert generated == {"she sings", "she sings loudly", "he laughs again"}
    assert set(dict(model.iter_output(4, 21)).values()) == {"rote"}


def test_first_word_adds_one_node_per_presentation():
    model = RULES["first-word"].train(Input(["who came to"] * 5), 0)
    new_images = [
        get_rote_output(model, amount + 1) - get_rote_output(model, amount) for amount in range(5)
    ]
    assert new_images == [{"who"}, {"came"}, {"who came"}, {"to"}, {"who came to"}]


def test_new_node_is_used_within_the_same_utterance():
    model = RULES["every-word"].train(Input(["go go go"]), 0)
    assert get_rote_output(model, 1) == {"go", "go go"}


@pytest.fixture(scope="module")
def mother_utterances(corpora):
    return (corpora / "anne-mother.txt").read_text(encoding="utf-8").splitlines()


@pytest.fixture(scope="module")
def tree_models(mother_utterances):
    rule_names = "every-word", "first-word"
    return {name: RULES[name].train(Input(mother_utterances), 0) for name in rule_names}


@pytest.mark.parametrize(
    "rule_name, amount, node_count, primitive_count, overlap, rote_count, threshold, link_count, "
    "generated_count",
    [
        ("every-word", 10_000, 18_901, 1_579, 27, 1_736, 15, 403, 28_402),
        ("every-word", 36_471, 70_441, 3_235, 88, 6_132, 30, 1_165, 191_758),
        ("every-word", 36_471, 70_441, 3_235, 88, 6_132, 15, 7_320, 399_783),
        ("every-word", 36_471, 70_441, 3_235, 88, 6_132, 8, 35_521, 922_334),
        ("first-word", 36_471, 20_477, 2_557, 3, 2_420, 15, 340, 30_351),
    ],
)
def test_tree_reference_counts(
    tree_models,
    rule_name,
    amount,
    node_count,
    primitive_count,
    overlap,
    rote_count,
    threshold,
    link_count,
    generated_count,
):
    model = tree_models[rule_name]
    parents = [parent for event, parent in model.iter_learning_events() if event.exposure <= amount]
    assert len(parents) == node_count
    assert parents.count("") == primitive_count
    assert get_overlaps(model, "her", amount)["that"] == overlap
    counts = model.count_output(Automaton.from_first_words(SUBJECTS), [threshold], [amount])
    assert counts.ravel().tolist() == [rote_count, generated_count]

    images, child_counts = np.unique(parents, return_counts=True)
    linkable_images = [str(image) for image in images[child_counts >= threshold] if image]
    directed_link_count = sum(
        shared_count >= threshold
        for image in linkable_images
        for shared_count in get_overlaps(model, image, amount).values()
    )
    assert directed_link_count == 2 * link_count


def test_first_word_total_output(tree_models, mother_utterances):
    assert len(mother_utterances) == 36_471
    counts = tree_models["first-word"].count_output(ACCEPT_ALL, [15], [len(mother_utterances)])
    assert counts.ravel().tolist() == [20_477, 145_164]


@pytest.mark.core
def test_paper_examples_on_anne(anne):
    output = dict(anne.produce(Setting.of(), ["he", "him", "her"]))
    assert output["he look"] == output["him go"] == "rote"
    assert output["her does"] == output["he am"] == output["him do it"] == "generated"
    assert anne.results.utterance_source.get_overlaps("her", Setting.of())["that"] >= 15


@pytest.mark.parametrize("seed", [0, 1])
def test_right_edge_rote_reference_counts(anne, mother_utterances, seed):
    model, passes = RULES["right-edge"].train(Input(mother_utterances), seed), [21, 23, 30]
    suffix_counts = model.count_output(ACCEPT_ALL, [OFF], passes)[0, :, 0, 0]
    assert suffix_counts == pytest.approx([11_000, 33_000, 73_300], rel=0.03)
    assert model.compute_mlu(passes) == pytest.approx([2.2, 3.0, 4.6], abs=0.07)
    rote_counts = model.count_output(anne.scheme.automaton, [OFF], passes)[0, :, 0]
    assert compute_infinitive_percentages(rote_counts) == pytest.approx([32.5, 26.5, 20.5], abs=4)


def test_right_edge_generated_reference_counts(anne, mother_utterances):
    model, passes = RULES["right-edge"].train(Input(mother_utterances), 0), [23, 30]
    generated_counts = model.count_output(ACCEPT_ALL, [0.2], passes)[0, :, 1, 0]
    assert generated_counts == pytest.approx([95_000, 600_000], rel=0.15)
    counts = model.count_output(anne.scheme.automaton, [0.2], passes)[0].sum(axis=1)
    assert compute_infinitive_percentages(counts) == pytest.approx([36, 31], abs=4)
    assert (counts[:, 3:].sum(axis=1) < 0.1 * counts.sum(axis=1)).all()


@pytest.mark.parametrize(
    "passes, omit, suffix_count, rote_count, generated_count, mlu",
    [
        (36, 1, 2_451, 1_813, 2_075, 2.056),
        (40, 1, 14_000, 11_610, 4_311, 2.625),
        (44, 1, 45_513, 40_325, 8_602, 3.579),
        (40, 0, 14_000, 11_610, 0, 2.485),
        (40, 2, 14_000, 11_610, 8_013, 2.693),
    ],
)
def test_both_edges_reference_counts(
    mother_utterances, passes, omit, suffix_count, rote_count, generated_count, mlu
):
    model = RULES["both-edges"].train(Input(mother_utterances), 0, omit=omit)
    kinds = [event.kind for event, _ in model.iter_learning_events() if event.exposure <= passes]
    assert kinds.count("ending") == suffix_count
    counts = model.count_output(ACCEPT_ALL, [OFF], [passes])
    assert counts.ravel().tolist() == [rote_count, generated_count]
    assert model.compute_mlu([passes]).round(3) == mlu


def test_anne_has_the_papers_fifteen_subjects(anne):
    assert anne.about.subjects == SUBJECTS
    assert len(SUBJECTS) == 15
