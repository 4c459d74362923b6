"""Omissions, pronouns, wh-questions and subjects. The examples are model-labelled."""

import io
import math
import random
import zipfile
from collections import Counter

import pytest

import mosaic
from mosaic import OUT_OF_SCOPE, Choices, Setting
from mosaic.cli import main
from mosaic.coding.schemes import SCHEMES
from mosaic.coding.word_classes import get_word_classes, split_contraction
from mosaic.model import RULES
from mosaic.results.archive.writer import SavePlan, build_archive
from tests.samples import compute_reference_output, generate_setting, make_study

EXAMPLES = {
    "omissions": {
        "s-omitted": "the rabbit eat; oh he just go; this one have a hat; him want it",
        "s-supplied": "this one eats; Mummy wants it; it has a tail",
        "auxiliary-omitted": "we hopping; it gone; I not gonna do it; me going; the baby crying",
        "auxiliary-supplied": "we're hopping; the baby's crying; he has gone; I was not going",
        "copula-omitted": "that a duck; it blue; that mine; and this one too big; that Mummy's",
        "copula-supplied": "that's a duck; it is blue; they're not mine",
        OUT_OF_SCOPE: "I got one; he got wet; he has got it; that big one; that's big; "
        "her a drink; I go; he put it there; Mummy sit down; dogs go; he does go; you too",
    },
    "pronouns": {
        "i-agreeing": "I'm big; I was going",
        "i-other": "I want it; and I'll go",
        "me-agreeing": "me is going",
        "me-other": "me do it; my want it; no me not going",
        "he-agreeing": "he's going; he doesn't",
        "he-other": "he go",
        "him-agreeing": "him goes",
        "him-other": "him fell; his go",
        "she-agreeing": "she has it",
        "she-other": "she can",
        "her-agreeing": "her does; her's going",
        "her-other": "her did it",
        OUT_OF_SCOPE: "my car; let me go; it goes; me",
    },
    "wh": {
        "non-finite": "where he go?; where he going; what the baby doing; and why that one not go",
        "finite": "where's he going?; where does it go; what he wants; what that is doing",
        OUT_OF_SCOPE: "where you going; where is he; what's that; he go; what car do you want",
    },
    "subjects": {
        "omitted": "want cookie; oh fell down; like it; need a spoon",
        "pronoun": "I want it; it just fell; me need it; I like it",
        "other": "Mummy wants it; the big dog fell; dogs live here",
        OUT_OF_SCOPE: "go away; I go; don't want it; I want not that; put it; see that; "
        "I see it; like a drum",
    },
}


def list_examples(scheme):
    return [*examples.split("; ") for examples in EXAMPLES[scheme].values()]


@pytest.mark.parametrize("scheme", EXAMPLES)
def test_each_category_needs_no_corpus(scheme, tmp_path, capsys):
    (tmp_path / "said.txt").write_text("\n".join(list_examples(scheme)))
    assert main(["code", str(tmp_path / "said.txt"), "--scheme", scheme]) == 0
    coded = dict(line.split(",") for line in capsys.readouterr().out.splitlines()[1:])
    expected = {
        text: kind for kind, joined in EXAMPLES[scheme].items() for text in joined.split("; ")
    }
    assert coded == expected
    categories = SCHEMES[scheme].categories
    examples = [category.example for category in categories.values()]
    assert mosaic.code(examples, scheme)["category"].tolist() == list(categories)


def code_by_reference_matcher(scheme, utterance):
    """Return the category of the longest pattern that matches, trying each in turn."""
    parts = [*split_contraction(word) for word in utterance.split()]
    words = [{part, *get_word_classes(part, scheme.vocabulary)} for part in parts]
    if any(symbols & scheme.excluding_words for symbols in words):
        return OUT_OF_SCOPE
    words = [symbols for symbols in words if not symbols & {"ADVERB", "NOT"}]
    while words and "OPENER" in words[0]:
        words.pop(0)
    for expected, category in sorted(scheme.patterns, key=lambda pattern: -len(pattern.symbols)):
        if len(expected) <= len(words) and all(
            name in words[index] for index, name in enumerate(expected)
        ):
            return category
    return OUT_OF_SCOPE


def generate_mutated_examples(scheme, count, seed=0):
    """Yield `count` examples of `scheme`, each with up to two words inserted or replaced."""
    rng = random.Random(seed)
    examples = [text.lower().replace("?", "").split() for text in list_examples(scheme)]
    for words in map(list, rng.choices(examples, k=count)):
        for _ in range(rng.randint(0, 2)):
            index = rng.randrange(len(words))
            words[index : index + rng.randint(0, 1)] = [rng.choice(rng.choice(examples))]
        yield " ".join(words)


@pytest.mark.parametrize("name", EXAMPLES)
def test_automaton_matches_the_reference_matcher(name):
    scheme = SCHEMES[name].from_child(None, Choices().build_default_vocabulary())
    for utterance in generate_mutated_examples(name, 1500):
        category = scheme.code_utterance(utterance)
        assert category == code_by_reference_matcher(scheme, utterance), utterance
        if category != OUT_OF_SCOPE:
            assert scheme.code_utterance(scheme.stand_in(utterance)) == category, utterance


@pytest.mark.parametrize("rule", RULES)
@pytest.mark.parametrize("name", EXAMPLES)
def test_model_counts_match_the_reference_rule(name, rule):
    study = make_study(
        generate_mutated_examples(name, 120),
        list_examples(name),
        Choices(scheme=name, period="whole"),
    )
    setting = generate_setting(random.Random(1), RULES[rule], seed=0)
    expected = Counter(map(study.scheme.code_utterance, compute_reference_output(study, setting)))
    del expected[OUT_OF_SCOPE]
    assert expected
    assert +Counter(mosaic.compare(study, setting).summary()["model"]["counts"]) == expected


ROTE_SETTING = Setting.of("first-word", threshold="off")


def make_omissions_study(input_lines, child_lines):
    return make_study(input_lines * 4, child_lines, Choices(scheme="omissions", period="whole"))


def test_proportions_and_fit_are_computed_within_the_childs_contexts():
    input_lines = ["he go", "he goes", "he sits", "he wants", "I going", "that mine"]
    comparison = mosaic.compare(
        make_omissions_study(input_lines, ["he go", "I going", "I'm going"]), ROTE_SETTING
    )
    table = comparison.table().set_index("category")
    assert table["child_total"].tolist() == [1, 2, 0]
    assert table["model"].tolist() == [0.25, 1, 1]
    assert comparison.fit == pytest.approx(((75**2 + 50**2) / 2) ** 0.5)
    assert "Error rate: model 50% (n = 6), Zed 67% (n = 3)" in comparison.sentence()


def test_a_model_that_lacks_one_of_the_childs_contexts_has_no_fit():
    comparison = mosaic.compare(
        make_omissions_study(["he go"], ["he go", "that mine"]), ROTE_SETTING
    )
    assert math.isnan(comparison.fit)
    assert "no rate of “copula omitted” errors" in comparison.sentence()


def test_corpus_tags_determine_the_nouns():
    input_lines = ["the blicket goes .\n%mor:\tdet|the n|blicket v|go-3S .", "go .\n%mor:\tv|go ."]
    coded = mosaic.code(["blicket go", "rabbit go"], make_omissions_study(input_lines, ["he go"]))
    assert coded["category"].tolist() == ["s-omitted", OUT_OF_SCOPE]


def test_saved_examples_show_the_error_and_no_noun_or_name():
    tags = "n:prop|quentin n|blicket n|rabbit v|go part|go-PRESP"
    input_lines = [f"quentin blicket rabbit go going .\n%mor:\t{tags} ."]
    child_lines = [
        "oh quentin going to the zoo",
        "the blicket go home",
        "that a rabbit",
        "where blicket go ?",
    ]
    study = make_omissions_study(input_lines, child_lines)
    archive_bytes = build_archive(
        [study], SavePlan.from_studies([study], rules=["first-word"], schemes=["omissions", "wh"])
    )
    with zipfile.ZipFile(io.BytesIO(archive_bytes)) as archive:
        text = "".join(
            archive.read(name).decode() for name in archive.namelist() if "npy" not in name
        )
    for example in "(name) going", "the (noun) go", "that a (noun)", "where (noun) go":
        assert f"\n{example}," in text
    assert not [word for word in ("quentin", "blicket", "zoo") if word in text]


def test_case_test_matches_hand_computed_values():
    verbs = ["goes", "sits", "wants", "go"]
    child_lines = [f"{pronoun} {verb}" for pronoun in ("she", "her") for verb in verbs] + ["him go"]
    study = make_study(
        ["she goes", "her go"] * 4, [*child_lines, "he goes"], Choices(period="whole")
    )
    table = mosaic.case_test([study], ROTE_SETTING).set_index(["speaker", "pronoun"])
    values = table[["utterances", "observed", "by_chance", "enough"]]
    assert values.loc["child", "her"].tolist() == [4, 0.75, 0.75, True]
    assert values.loc["child", "him"].tolist() == [1, 0, 0.5, False]
    assert values.loc["model", "her"].tolist() == [1, 0, 0.5, False]
