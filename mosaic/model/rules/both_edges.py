"""The model of Freudenthal, Pine, Jones & Gobet (2015): both utterance edges, and defaulting.

It learns suffixes and first words, and joins them. The papers give three different formulas for the
learning probability, and do not say how many words a join may omit. This implementation is a
reconstruction; docs/model.md says which parts are published.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from numpy.random import RandomState

from mosaic.model.rule import OFF, Input, Output, Parameter, Rule, build_passes_parameter

Ngram = tuple[str, ...]
SIGMOID_OFFSET = 20
SIGMOID_SLOPE = 0.5
"""The learning probability is logistic in the pass, and is 0.5 at pass offset / slope."""
MAX_PASSES = 60
MIN_VERB_TOKEN_COUNT = 5


class DefaultForm(NamedTuple):
    """A verb's most frequent form, and its percentage of the verb's tokens."""

    form: str
    percentage: float


def learn(
    statements: Sequence[Ngram], passes: int, omit: int, seed: int
) -> tuple[set[Ngram], set[Ngram]]:
    """Return the learned suffixes and joins.

    A join is a statement's first word and one of its suffixes, with 1 to `omit` words omitted.

    >>> suffixes, joins = learn([("he", "can", "go", "home")], passes=60, omit=1, seed=0)
    >>> len(suffixes), joins
    (4, {('he', 'go', 'home')})
    """
    rng = RandomState(seed)
    input_size = len(statements)
    suffixes: set[Ngram] = set()
    first_words: set[str] = set()
    joins: set[Ngram] = set()
    timestamp = 0
    for _ in range(passes):
        draws = rng.random_sample((input_size, 2)).tolist()
        for words, (suffix_draw, first_word_draw) in zip(statements, draws, strict=True):
            probability = 1 / (
                1 + math.exp(SIGMOID_OFFSET - SIGMOID_SLOPE * timestamp / input_size)
            )
            length = 0  # of the longest known suffix
            while length < len(words) and words[-length - 1 :] in suffixes:
                length += 1
            if length < len(words) and suffix_draw < probability ** math.sqrt(length + 1):
                length += 1
                suffixes.add(words[-length:])
            if first_word_draw < probability:
                first_words.add(words[0])
            omitted_count = len(words) - 1 - length
            if words[0] in first_words and length and 1 <= omitted_count <= omit:
                joins.add((words[0], *words[-length:]))
            timestamp += 1
    return suffixes, joins


def compute_defaults(heard: Input, window_size: int) -> dict[str, DefaultForm]:
    """Map each finite form to its verb's most frequent form, where that is a different one.

    Only the last `window_size` words of an utterance are counted, up to any auxiliary among them.

    >>> from mosaic.model.rule import VerbForms
    >>> verbs = VerbForms({"go": "go", "goes": "go"}, finite={"goes"}, auxiliaries={"can"})
    >>> compute_defaults(Input([], ["we go"] * 4 + ["it goes", "can go"], verbs), window_size=2)
    {'goes': DefaultForm(form='go', percentage=80.0)}
    """
    verbs = heard.verbs
    counts_by_lemma: dict[str, Counter[str]] = defaultdict(Counter)
    for utterance in heard.with_questions:
        for word in utterance.split()[-window_size:]:
            if word in verbs.lemmas:
                counts_by_lemma[verbs.lemmas[word]][word] += 1
            if word in verbs.auxiliaries:
                break
    defaults = {}
    for form in verbs.finite:
        form_counts = counts_by_lemma[verbs.lemmas[form]]
        if form_counts.total() >= MIN_VERB_TOKEN_COUNT:
            most_frequent = max(sorted(form_counts), key=form_counts.__getitem__)
            if most_frequent != form:
                percentage = 100 * form_counts[most_frequent] / form_counts.total()
                defaults[form] = DefaultForm(most_frequent, percentage)
    return defaults


def get_window_size(mlu: float) -> int:
    """Return the `window_size` for `compute_defaults`: `mlu` rounded half up, and at least 1."""
    return max(1, math.floor(mlu + 0.5))


def speak(heard: Input, defaulting: float, passes: int, omit: int, seed: int) -> Output:
    """Return the anchored suffixes and joins, with finite forms replaced by their defaults.

    A suffix is anchored if its first word can begin a statement. A join also needs a first word
    that can end one, so that it does not split words that belong together. A default applies if its
    percentage is at least `defaulting`.
    """
    statements = [tuple(utterance.split()) for utterance in heard.utterances]
    suffixes, joins = learn(statements, passes, omit, seed)
    first_words = {words[0] for words in statements}
    last_words = {words[-1] for words in statements}
    rote = {words for words in suffixes if words[0] in first_words}
    ngrams = rote | {words for words in joins if words[0] in last_words and words[1] in first_words}

    mlu = sum(map(len, ngrams)) / max(len(ngrams), 1)
    replacements = {
        form: default.form
        for form, default in compute_defaults(heard, get_window_size(mlu)).items()
        if default.percentage >= defaulting
    }
    output = {tuple(replacements.get(word, word) for word in words) for words in ngrams}
    return {" ".join(words): "rote" if words in rote else "generated" for words in output}


def _parse_defaulting(text: str, input_size: int) -> float | None:
    if text == "off":
        return OFF
    percent = float(text.removesuffix("%"))
    return percent if 50 <= percent <= 100 else None


DEFAULTING = Parameter(
    "defaulting",
    "Defaulting threshold",
    "The proportion of a verb's tokens that one form needs to replace its finite forms. "
    "Published: 65%.",
    stops=(*(f"{percent}%" for percent in range(50, 101)), "off"),
    default="65%",
    accepts="a percentage from 50% to 100%, or off",
    parse=_parse_defaulting,
)
OMIT = Parameter(
    "omit",
    "Words a join may omit",
    "How many words may lie between a beginning and an ending that are joined. 0 gives no joins.",
    stops=("0", "1", "2", "3"),
    default="1",
)
RULE = Rule(
    "both-edges",
    "Both edges (2015)",
    "The current MOSAIC. It joins beginnings to endings, and falls back on a verb's commonest form "
    "(Freudenthal, Pine, Jones & Gobet, 2015).",
    strictness=DEFAULTING,
    exposure=build_passes_parameter(MAX_PASSES, max_grid_value=MAX_PASSES),
    speak=speak,
    others=(OMIT,),
    questions="dropped",
    seeds=(0, 1, 2, 3, 4),
    in_passes=True,
    anchored=True,
    also_saved=({"omit": "0"}, {"questions": "heard"}),
    kernel="mosaic.model.kernels.both_edges:BothEdgesModel",
)
