"""Time each kernel on its whole grid, against the reference implementation on one setting."""

import tracemalloc
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.coder.samples import WIDER_SCHEMES
from benchmarks.measurement import Measurement, build_ratio, build_worst_ratio, time_interleaved
from mosaic import Choices, Setting, Study, load_corpus
from mosaic.corpus import Child
from mosaic.model import Input
from mosaic.results.transcripts.precompute import precompute_grids

ENGLISH_CORPUS_FILES = {
    "Anne": "Manchester.zip",
    "Ruth": "Manchester.zip",
    "Eve": "Brown-2019-Eve.zip",
    "Nina": "Suppes-Nina.zip",
    "Trevor": "Demetras1-childes-db.csv",
}
MULTILINGUAL_CORPUS_FILES = {
    "Becky": "Manchester.zip",
    "Magín": "Spanish-three-children.zip",
    "Tim": "Lyon-French.zip",
    "Leo": "Leo-German.zip",
}
WIDER_SCHEME_CORPUS_FILES = {name: ENGLISH_CORPUS_FILES[name] for name in ("Anne", "Eve", "Trevor")}
EVERY_WORD = Setting.of()
RIGHT_EDGE = Setting.of("right-edge", 0, passes=30)
BOTH_EDGES = Setting.of("both-edges", 0, passes=60)


def load_children(corpora: Path, corpus_files: dict[str, str]) -> Iterator[tuple[str, Child]]:
    for name, filename in corpus_files.items():
        yield name, load_corpus(corpora / filename, child=name).child()


def find_codable_first_words(study: Study) -> set[str]:
    """Return the input words that can begin an utterance which the study's scheme codes."""
    scheme = study.scheme
    words = {*line.words.split() for line in study.input_lines}
    return {word for word in words if scheme.step(scheme.start, scheme.word_class(word))}


def run_reference(study: Study, setting: Setting, first_words: set[str]) -> None:
    """Train, enumerate and code one setting. A tree rule's output is limited to `first_words`."""
    rule, ([strictness], [exposure]) = setting.rule, study.results.get_positions(setting)
    arguments = {"seed": 0, **setting.get_retraining_values()} if rule.is_stochastic else {}
    arguments |= {"first_words": first_words} if rule.learn else {}
    assert rule.speak
    output = rule.speak(study.get_input(setting), strictness, exposure, **arguments)
    Counter(map(study.scheme.code_utterance, output))


def time_kernel_and_reference(
    child: Child, setting: Setting, choices: Choices, round_count: int = 3
) -> list[float]:
    """Return the median seconds of the kernel and of the reference implementation."""
    warm_study, *cold_studies = studies = [Study(child, choices) for _ in range(round_count + 1)]
    for study in studies:  # neither side is timed on preparing the input or the scheme
        study.results.require_period("whole")
        study.get_input(setting)
    precompute_grids([warm_study.results], [setting])  # loads numba
    return time_interleaved(
        lambda: precompute_grids([cold_studies.pop().results], [setting]),
        partial(run_reference, warm_study, setting, find_codable_first_words(warm_study)),
        rounds=round_count,
    )


def count_both_edges_grid(study: Study, utterances: list[str]) -> None:
    rule = BOTH_EDGES.rule
    model = rule.train(Input(utterances, utterances, study.vocabulary.build_verb_forms()), omit=1)
    grid = (parameter.get_grid_positions(0) for parameter in rule.swept_parameters)
    model.count_output(study.scheme.automaton, *grid)


def measure_input_scaling(manchester_path: Path) -> Iterator[Measurement]:
    """Compare time and peak memory on the pooled input with those on a tenth of it."""
    studies = list(map(Study, load_corpus(manchester_path).children.values()))
    pooled = [*study.get_input(BOTH_EDGES).utterances for study in studies]
    inputs = pooled, pooled[: len(pooled) // 10]
    tasks = [partial(count_both_edges_grid, studies[0], utterances) for utterances in inputs]
    full_seconds, tenth_seconds = time_interleaved(*tasks, rounds=3)
    yield build_ratio("`both-edges` at ten times the input: time", full_seconds, tenth_seconds, 12)
    peaks_mb = []
    for task in tasks:
        tracemalloc.start()
        task()
        peaks_mb.append(tracemalloc.get_traced_memory()[1] / 1e6)
        tracemalloc.stop()
    yield build_ratio("The same: memory", peaks_mb[0], peaks_mb[1], 12, "MB")


def measure_wider_schemes(corpora: Path) -> Iterator[Measurement]:
    children = dict(load_children(corpora, WIDER_SCHEME_CORPUS_FILES))
    for setting in EVERY_WORD, BOTH_EDGES:
        timings = {
            f"{name} under `{scheme}`": time_kernel_and_reference(
                child, setting, Choices(scheme=scheme), round_count=1
            )
            for name, child in children.items()
            for scheme in WIDER_SCHEMES
        }
        description = f"`{setting.learning}` under the wider schemes, the same"
        yield build_worst_ratio(description, timings, 2)


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    def time_children(
        corpus_files: dict[str, str], setting: Setting, choices: Choices
    ) -> dict[str, list[float]]:
        return {
            name: time_kernel_and_reference(child, setting, choices)
            for name, child in load_children(corpora, corpus_files)
        }

    for setting in EVERY_WORD, RIGHT_EDGE, BOTH_EDGES:
        timings = time_children(ENGLISH_CORPUS_FILES, setting, Choices())
        description = f"`{setting.learning}`, all settings / the plain rule's one"
        yield build_worst_ratio(description, timings, 1)
    for setting in EVERY_WORD, BOTH_EDGES:
        timings = time_children(MULTILINGUAL_CORPUS_FILES, setting, Choices(scheme="finiteness"))
        yield build_worst_ratio(f"`{setting.learning}` under `finiteness`, the same", timings, 2)
    yield from measure_wider_schemes(corpora)
    yield from measure_input_scaling(corpora / "Manchester.zip")
