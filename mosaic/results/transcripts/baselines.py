"""The utterances of the bigram and truncation baselines, which need only the input."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise
from random import Random

_BOUNDARY = ""
"""The token before an utterance's first word, and after its last."""


def generate_bigram_utterances(input_utterances: Sequence[str]) -> set[str]:
    """Sample as many utterances as there are `input_utterances` from their bigram model.

    It is the simplest model that turns "does he go" into "he go".

    >>> sorted(generate_bigram_utterances(["he can go", "does he go"] * 20))
    ['does he can go', 'does he go', 'he can go', 'he go']
    """
    successors = defaultdict(list)
    for utterance in input_utterances:
        for word, successor in pairwise([_BOUNDARY, *utterance.split(), _BOUNDARY]):
            successors[word].append(successor)
    rng = Random(0)

    def sample_utterance() -> str:
        words = [rng.choice(successors[_BOUNDARY])]
        while words[-1] != _BOUNDARY:
            words.append(rng.choice(successors[words[-1]]))
        return " ".join(words[:-1])

    return {sample_utterance() for _ in input_utterances}


def truncate_utterances(utterances: Sequence[Sequence[str]], lengths: Sequence[int]) -> set[str]:
    """Return the final words of each of `utterances`, to a length sampled from `lengths`."""
    if not lengths:
        return set()
    sampled = Random(0).choices(lengths, k=len(utterances))
    return {" ".join(words[-length:]) for words, length in zip(utterances, sampled, strict=True)}
