"""Each kernel's output equals that of its rule's reference implementation."""

import subprocess
import sys
from collections import Counter
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import mosaic
from mosaic.coding.schemes import SCHEMES
from mosaic.model import OFF, RULES, Input, Rule, VerbForms
from mosaic.model.automaton import Automaton
from mosaic.model.kernels.right_edge import links as right_edge_links
from mosaic.model.kernels.tree import output as tree_output
from mosaic.model.rules import BUILT_IN_RULE_NAMES
from mosaic.model.trained import ROUTES
from tests.samples import compute_reference_output, generate_utterances

VOCABULARY = mosaic.Choices().build_default_vocabulary()
TEST_SCHEMES = [SCHEMES[name](VOCABULARY) for name in ("paper", "finiteness")]
BUILT_IN_RULES = [RULES[name] for name in BUILT_IN_RULE_NAMES]
# "go" has two finite forms, so that defaulting maps different candidates to the same text.
VERBS = VerbForms(
    {"go": "go", "goes": "go", "went": "go", "put": "put", "has": "put"},
    {"goes", "went", "has"},
    {"can", "is"},
)


def count_by_route_and_category(output, scheme):
    counts = Counter((route, scheme.code_utterance(text)) for text, route in output.items())
    return [[counts[route, category] for category in scheme.categories] for route in ROUTES]


def get_test_grid(rule, input_size):
    """Return the strictness values and the exposures at which to test `rule`."""
    amounts = [0, input_size // 3, input_size // 3, input_size - 1, input_size]
    return {
        "right-edge": ([0, 0.2, 0.25, 0.5, OFF], [5, 20, 22, 30]),
        "both-edges": ([50, 60, 66, 75, OFF], [5, 36, 40, 44, 60]),
    }.get(rule.name, ([1, 2, 3, 5, OFF], amounts))


def fill_other_parameters(rule, value):
    return {parameter.key: value for parameter in rule.others}


def run_reference(rule, model_input, strictness, exposure, seed, **others):
    values = {rule.strictness.key: strictness, rule.exposure.key: exposure} | others
    return rule.speak(model_input, **values, **({"seed": seed} if rule.is_stochastic else {}))


def assert_kernel_matches_reference(rule, utterances, seed, scheme, **others):
    model_input = Input(utterances, [*utterances, *["he go"] * (seed % 3 * 20)], VERBS)
    model = rule.train(model_input, seed, **others)
    thresholds, exposures = get_test_grid(rule, len(utterances))
    queries = list(dict.fromkeys([*generate_utterances(seed + 1), *utterances, "he unheard"]))
    counts = model.count_output(scheme.automaton, thresholds, exposures)
    derivations = model.find_derivations(queries, thresholds, exposures)
    group_per_query = np.eye(len(queries), dtype=bool)
    is_produced = derivations.count_producible(group_per_query, thresholds, len(exposures))
    for (i, threshold), (j, exposure) in product(enumerate(thresholds), enumerate(exposures)):
        expected = run_reference(rule, model_input, threshold, exposure, seed, **others)
        assert sorted(model.iter_output(threshold, exposure)) == sorted(expected.items())
        assert counts[i, j].tolist() == count_by_route_and_category(expected, scheme)
        assert is_produced[i, j].T.tolist() == [
            [expected.get(query) == route for route in ROUTES] for query in queries
        ]


@pytest.mark.parametrize("rule", BUILT_IN_RULES, ids=BUILT_IN_RULE_NAMES)
@pytest.mark.parametrize("seed", range(12))
def test_kernel_matches_reference_on_random_input(rule, seed, monkeypatch):
    batch_size = [3, 500][seed % 2]
    monkeypatch.setattr(tree_output, "NODES_PER_BATCH", batch_size)
    monkeypatch.setattr(right_edge_links, "WORDS_PER_BATCH", batch_size)
    scheme, others = TEST_SCHEMES[seed // 2 % 2], fill_other_parameters(rule, seed % 4)
    assert_kernel_matches_reference(rule, generate_utterances(seed), seed, scheme, **others)


def test_random_input_exercises_defaulting():
    rule, utterances = RULES["both-edges"], generate_utterances(1)
    model_input = Input(utterances, [*utterances, *["he go"] * 20], VERBS)
    with_defaulting = run_reference(rule, model_input, 50, 60, 1, omit=1)
    without_defaulting = run_reference(rule, model_input, OFF, 60, 1, omit=1)
    assert with_defaulting != without_defaulting


def test_default_kernel_matches_reference():
    rule = replace(RULES["both-edges"], kernel=Rule.kernel)
    assert_kernel_matches_reference(rule, generate_utterances(1), 1, TEST_SCHEMES[0], omit=1)


@pytest.mark.parametrize("rule", BUILT_IN_RULES, ids=BUILT_IN_RULE_NAMES)
@pytest.mark.parametrize("utterances", [["hello"], ["he go"], ["go go go go"] * 9])
def test_kernel_matches_reference_on_minimal_input(rule, utterances):
    others = fill_other_parameters(rule, 1)
    assert_kernel_matches_reference(rule, utterances, 0, TEST_SCHEMES[0], **others)


@pytest.mark.parametrize("rule", BUILT_IN_RULES, ids=BUILT_IN_RULE_NAMES)
def test_outcome_above_127_does_not_overflow(rule):
    automaton = Automaton(
        start=0,
        word_class=bool,
        step=lambda length, _: min(length + 1, 3),
        outcome=lambda length: 100 * length,
        outcome_count=301,
    )
    utterances = generate_utterances(0)
    model_input, others = Input(utterances, utterances), fill_other_parameters(rule, 1)
    thresholds, exposures = get_test_grid(rule, len(utterances))
    model = rule.train(model_input, 0, **others)
    counts = model.count_output(automaton, thresholds[1:2], exposures[-1:]).sum(axis=(0, 1, 2))
    output = run_reference(rule, model_input, thresholds[1], exposures[-1], 0, **others)
    expected = Counter(map(automaton.classify, output))
    assert {outcome: counts[outcome] for outcome in np.flatnonzero(counts)} == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    "rule_name, strictness, exposure",
    [
        ("every-word", "15", "100%"),
        ("every-word", "4", "10%"),
        ("every-word", "88", "100%"),
        ("every-word", "off", "50%"),
        ("first-word", "15", "100%"),
        ("first-word", "1", "20%"),
        ("right-edge", "0.2", "30"),
        ("right-edge", "0.12", "22"),
        ("both-edges", "65%", "40"),
        ("both-edges", "90%", "50"),
    ],
)
def test_kernel_matches_reference_on_anne(anne, rule_name, strictness, exposure):
    rule = RULES[rule_name]
    values = {rule.strictness.key: strictness, rule.exposure.key: exposure}
    setting = mosaic.Setting.of(rule_name, 0, **values)
    expected = compute_reference_output(anne, setting)
    cell = mosaic.compare(anne, setting, "whole").get_grid_counts().data.sel(values)
    assert cell["output"][0].values.tolist() == count_by_route_and_category(expected, anne.scheme)
    covered_counts = Counter(expected.get(utterance) for utterance in anne.speech.get_categories())
    assert cell["covered"][0].values.tolist() == [covered_counts[route] for route in ROUTES]


@pytest.mark.parametrize(
    "rule_name, strictness, exposure",
    [("every-word", 2, 100), ("right-edge", 0.2, 30), ("both-edges", 65, 60)],
)
def test_hash_priorities_are_uniform(rule_name, strictness, exposure):
    rule = RULES[rule_name]
    model = rule.train(Input(generate_utterances(0) * 2), 0, **fill_other_parameters(rule, 1))
    accept_all = Automaton.from_first_words([])
    output = model.select_output(accept_all, strictness, exposure, np.ones((2, 1)))
    priorities = np.sort([sampled.priority for sampled in output])
    assert len(priorities) > 100
    # The Kolmogorov-Smirnov test, at the 1% level.
    max_deviation = np.abs(priorities - np.linspace(0, 1, len(priorities))).max()
    assert max_deviation < 1.63 / len(priorities) ** 0.5


def test_seed_is_reproducible_across_platforms():
    """The onsets are pinned, so this fails if a platform or NumPy version draws other numbers."""
    model = RULES["right-edge"].train(Input(["she likes cats", "he likes dogs"]), 0)
    assert {event.ngram: event.exposure for event, _ in model.iter_learning_events()} == {
        "cats": 18,
        "dogs": 21,
        "likes cats": 23,
        "likes dogs": 22,
        "she likes cats": 24,
        "he likes dogs": 23,
    }


JIT_SCRIPT = """
import numba.core.caching as caching
{failure_code}
from mosaic.model.kernels.jit import jit_compile
print(jit_compile(__import__("loop").double)(21))
"""


@pytest.mark.parametrize(
    "failure_code, needs_warm_cache",
    [
        pytest.param(
            "caching._CacheLocator.ensure_cache_path = "
            "lambda self: open('/no/such/directory/file', 'w')",
            False,
            id="no writable directory",
        ),
        pytest.param(
            "caching.IndexDataCacheFile.save = lambda *_: "
            "(_ for _ in ()).throw(OSError(28, 'No space'))",
            False,
            id="full disk",
        ),
        pytest.param(
            "import pathlib; [path.write_bytes(b'junk') for path in "
            "pathlib.Path().rglob('*.nb[ic]')] or 1 / 0",
            True,
            id="corrupt cache",
        ),
    ],
)
def test_jit_compile_falls_back_when_the_cache_fails(failure_code, needs_warm_cache, tmp_path):
    (tmp_path / "loop.py").write_text("def double(x):\n    return 2 * x\n")
    for setup_code in ["", failure_code] if needs_warm_cache else [failure_code]:
        command = [sys.executable, "-c", JIT_SCRIPT.format(failure_code=setup_code)]
        process = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert process.stdout == "42\n"
