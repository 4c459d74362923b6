"""Count each word's part-of-speech tags, in the UD or the MOR tag set."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

NOUN, NAME, ADJECTIVE = "noun", "name", "adjective"
_WORD_CLASS_BY_CATEGORY = {
    "noun": NOUN,
    "n": NOUN,
    "propn": NAME,
    "n:prop": NAME,
    "adj": ADJECTIVE,
    "n:gerund": "",
}
_UD_VERB_CATEGORIES = {"verb", "aux"}
_MOR_VERB_CATEGORIES = {"v", "aux", "cop", "mod", "imp", "inf", "ger", "part"}
_MOR_VERB_CATEGORIES |= {"vinf", "vpart", "vimp"}
_UD_ONLY_CATEGORY = re.compile(r"(?<!\S)(?:verb|noun|pron|propn|adp|intj)\b")
_PUNCTUATION_CATEGORIES = {"cm", "end", "beg", "bq", "eq", "punct"}
# A tag is like "un#v:cop|be&PRES~neg|not". An omitted word's tag starts with 0, and does not match.
_TAG = re.compile(r"(?<!\S)(?:\w++#)*+(?P<category>[a-z]++)\S*+")
# The groups are the prefixes, the category, the lemma and the suffixes.
_TAG_FIELDS = re.compile(r"((?:\w++#)*+)([^|]*+)\|?([^-&=]*+)(.*+)")

_AUXILIARY_CATEGORIES = {"aux", "cop", "mod", "exist", "int"}
_INFINITIVE_FEATURES = {"inf", "vinf"}
_PARTICIPLE_FEATURES = {"ger", "gerund", "part", "vpart", "pp", "ppart", "presp", "prog"}
_NON_FINITE_FEATURES = _INFINITIVE_FEATURES | _PARTICIPLE_FEATURES
_NON_PRESENT_FEATURES = {"past", "pas", "pass", "pret", "impf", "fut", "cond", "cnd", "pqp"}


class VerbTagCounts(NamedTuple):
    """A word's token counts by tag. The field names are columns of the stored verb tables."""

    uses: int
    """All tagged tokens."""
    verb_uses: int
    """The tokens tagged as a verb. Each count below is a subset of these."""
    finite: int = 0
    present: int = 0
    infinitive: int = 0
    auxiliary: int = 0
    """Tokens of the copula, or of an auxiliary or modal that is not a main verb."""
    modal: int = 0
    """Tokens of a main verb that can take an infinitive, where the tag set marks that."""
    lemma: str = ""


_COUNT_FIELDS = [name for name in VerbTagCounts._fields if name != "lemma"]


def count_verb_tags(
    recordings: Iterable[Iterable[tuple[str, str]]], *, english: bool
) -> dict[str, VerbTagCounts]:
    """Return the counts for each word in `recordings`, each a series of (utterance, tags) pairs."""
    analyses_by_word: dict[str, Counter[VerbTagCounts]] = defaultdict(Counter)
    parse_tag = cache(_parse_tag)
    for recording in recordings:
        pair_counts = _count_word_tag_pairs(recording)
        is_ud = any(_UD_ONLY_CATEGORY.match(tag) for _, tag in pair_counts)
        for (word, tag), count in pair_counts.items():
            analyses_by_word[word][parse_tag(tag, is_ud, english)] += count
    return {word: _sum_analyses(analyses) for word, analyses in analyses_by_word.items()}


def count_word_classes(recordings: Iterable[Iterable[tuple[str, str]]]) -> dict[str, Counter[str]]:
    """Count each word's tokens in `recordings` as `NOUN`, `NAME`, `ADJECTIVE` or other ("")."""
    counts_by_word: dict[str, Counter[str]] = defaultdict(Counter)
    for (word, tag), count in _count_word_tag_pairs(chain.from_iterable(recordings)).items():
        _, category, _, _ = _TAG_FIELDS.findall(tag)[0]
        main_category, _, _ = category.partition(":")
        default_class = _WORD_CLASS_BY_CATEGORY.get(main_category, "")
        counts_by_word[word][_WORD_CLASS_BY_CATEGORY.get(category, default_class)] += count
    return counts_by_word


def _count_word_tag_pairs(recording: Iterable[tuple[str, str]]) -> Counter[tuple[str, str]]:
    """Count the (word, tag) pairs in the utterances of `recording` that have one tag per word."""
    pair_counts: Counter[tuple[str, str]] = Counter()
    for (utterance, tier), count in Counter(recording).items():
        words = utterance.split()
        matches = _TAG.finditer(tier.lower())
        tags = [match[0] for match in matches if match["category"] not in _PUNCTUATION_CATEGORIES]
        if len(tags) == len(words):
            pair_counts.update(list(zip(words, tags, strict=True)) * count)
    return pair_counts


def _sum_analyses(analyses: Counter[VerbTagCounts]) -> VerbTagCounts:
    """Return the sum of the single-token `analyses`, with their most common lemma."""
    totals: Counter[str] = Counter()
    lemma_counts: Counter[str] = Counter()
    for analysis, count in analyses.items():
        for name in _COUNT_FIELDS:
            if getattr(analysis, name):
                totals[name] += count
        if analysis.lemma:
            lemma_counts[analysis.lemma] += count
    lemma = max(lemma_counts, key=lambda lemma: lemma_counts[lemma], default="")
    return VerbTagCounts(**{name: totals[name] for name in _COUNT_FIELDS}, lemma=lemma)


def _parse_tag(tag: str, is_ud: bool, is_english: bool) -> VerbTagCounts:
    """Return the counts for a single token with `tag`."""
    parts = re.split(r"[~$]", tag)
    verb_categories = _UD_VERB_CATEGORIES if is_ud else _MOR_VERB_CATEGORIES
    if is_english:
        # French "c'est" counts as a verb, but English "it's" is a subject, and `inf` tags "to".
        parts = parts[:1]
        verb_categories = verb_categories - {"inf"}
    for part in parts:
        prefix, category, lemma, suffixes = _TAG_FIELDS.findall(part)[0]
        categories = category.split(":")
        if categories[0] in verb_categories or "gerund" in categories:
            # In UD, "=" follows a feature's key. In MOR, it precedes a translation.
            feature_text = suffixes if is_ud else suffixes.partition("=")[0]
            features = {*categories, *re.split(r"[-&:=|,]", feature_text)}
            is_finite = features.isdisjoint(_NON_FINITE_FEATURES)
            # In UD, `Imp` after a mood is the imperfect. By itself it is the imperative.
            is_imperfect = is_ud and "imp" in features and ("ind" in features or "sub" in features)
            is_present = not is_imperfect and features.isdisjoint(_NON_PRESENT_FEATURES)
            return VerbTagCounts(
                uses=1,
                verb_uses=1,
                finite=is_finite,
                present=is_finite and is_present,
                infinitive=bool(features & _INFINITIVE_FEATURES),
                auxiliary=bool(_AUXILIARY_CATEGORIES.intersection(categories)),
                modal="mdl" in categories,
                lemma=prefix.replace("#", "") + lemma,
            )
    return VerbTagCounts(uses=1, verb_uses=0)
