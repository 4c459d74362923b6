"""The model of Freudenthal, Pine & Gobet (2004), with the link measure of their 2016 paper.

It learns utterance suffixes stochastically, and swaps words that have similar neighbours.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise

from numpy.random import RandomState

from mosaic.model.rule import OFF, Input, Output, Parameter, Rule, build_passes_parameter

Ngram = tuple[str, ...]
SIGMOID_OFFSET = 20
"""The pass at which a one-word suffix is learned with probability 0.5."""
MAX_PASSES = 100
MIN_GRID_OVERLAP = 0.1


def learn(utterances: Sequence[str], passes: int, seed: int) -> set[Ngram]:
    """Return the learned suffixes. Each presentation may add the shortest unknown one.

    >>> [sorted(learn(["she likes cats"], passes, seed=0)) for passes in (15, 23, 30)]
    [[], [('cats',)], [('cats',), ('likes', 'cats'), ('she', 'likes', 'cats')]]
    """
    rng = RandomState(seed)
    input_size = len(utterances)
    tokenized = [tuple(utterance.split()) for utterance in utterances]
    suffixes: set[Ngram] = set()
    timestamp = 0
    for _ in range(passes):
        for words, draw in zip(tokenized, rng.random_sample(input_size).tolist(), strict=True):
            for length in range(1, len(words) + 1):
                if words[-length:] not in suffixes:
                    probability = 1 / (1 + math.exp(SIGMOID_OFFSET - timestamp / input_size))
                    if draw < probability**length:
                        suffixes.add(words[-length:])
                    break
            timestamp += 1
    return suffixes


def find_links(ngrams: set[Ngram], overlap: float) -> dict[str, set[str]]:
    """Map each word to those whose neighbours have a Jaccard index above `overlap` on both sides.

    >>> find_links({(a, b, c) for a in "ab" for b in "xy" for c in "cd"}, overlap=0.2)["x"]
    {'y'}
    """
    before: dict[str, set[str]] = defaultdict(set)
    after: dict[str, set[str]] = defaultdict(set)
    for ngram in ngrams:
        for left, right in pairwise(ngram):
            before[right].add(left)
            after[left].add(right)
    words = [word for word in before if len(before[word]) >= 2 and len(after[word]) >= 2]
    links: dict[str, set[str]] = defaultdict(set)
    for first, second in combinations(words, 2):
        if all(_compute_jaccard(side[first], side[second]) > overlap for side in (before, after)):
            links[first].add(second)
            links[second].add(first)
    return links


def _compute_jaccard(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)


def speak(heard: Input, overlap: float, passes: int, seed: int) -> Output:
    """Return the learned suffixes as rote output, and their one-word swaps as generated."""
    suffixes = learn(heard.utterances, passes, seed)
    links = find_links(suffixes, overlap)
    generated = {
        " ".join((*suffix[:index], partner, *suffix[index + 1 :])): "generated"
        for suffix in suffixes
        for index, word in enumerate(suffix)
        for partner in links[word]
    }
    return generated | {" ".join(suffix): "rote" for suffix in suffixes}


def _parse_overlap(text: str, input_size: int) -> float | None:
    if text == "off":
        return OFF
    return float(text) if 0 <= float(text) < 1 else None


OVERLAP = Parameter(
    "overlap",
    "Link overlap",
    "The proportion of neighbours in common, before and after, that two words must exceed to be "
    "linked.",
    stops=(*(str(percent / 100) for percent in range(round(MIN_GRID_OVERLAP * 100), 41)), "off"),
    default="0.2",
    accepts="a number from 0 to below 1, or off",
    parse=_parse_overlap,
)
RULE = Rule(
    "right-edge",
    "Right edge (2004)",
    "It learns from the end of an utterance, "
    "slowly and at random (Freudenthal, Pine & Gobet, 2004).",
    strictness=OVERLAP,
    exposure=build_passes_parameter(MAX_PASSES, max_grid_value=30),
    speak=speak,
    seeds=(0, 1, 2, 3, 4),
    in_passes=True,
    has_links=True,
    kernel="mosaic.model.kernels.right_edge.model:RightEdgeModel",
)
