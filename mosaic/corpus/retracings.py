"""Remove fillers and retracings from a childes-db gloss, using stems and tags, which omit them."""

import math
import re
from collections.abc import Callable
from difflib import SequenceMatcher

from mosaic.corpus import english

_MAX_WORD_COUNT = 40  # alignment is quadratic in the utterance's length
_MAX_STEMS_PER_WORD = 3  # "dunno" is "do not know"
_FUSED_STEM_SCORE = 0.9  # below 1, so that a stem prefers a word of its own
# The UD lemma of a personal pronoun is its nominative.
_NOMINATIVE_BY_PRONOUN = {"me": "i", "him": "he", "her": "she", "us": "we", "them": "they"}
_MOR_PRONOUN_TAG = re.compile(r"\bpro\b")
# For each stem that can follow another within one word, the endings of such words.
_ENDING_BY_FUSED_STEM = {
    stem: re.compile(rf".(?:{ending})\Z")
    for stem, ending in {
        "to": "[ntd]a",
        "of": "[tdp]a",
        "not": "n't|nnot|nno",
        "know": "nno",
        "be": "'s|'re|'m|cha",
        "have": "'s|'ve|'d|lda",
        "do": "'s|'d|cha|dya",
        "will": "'ll",
        "would": "'d",
        "'s": "'s",
        "us": "t's",
        "we": "t's",
        "me": "mme",
        "i": "mme",
        "you": "(?:ch|y|j)a",
    }.items()
}

SimilarityFunction = Callable[[str, str], float]


def compute_similarity(word: str, stem: str) -> float:
    """Return the similarity of `word` to `stem`, from 0 to 1; an inflected form of it scores 1."""
    word = word.partition("'")[0]
    if word == stem or english.get_lemma(word) == stem:
        return 1
    return SequenceMatcher(None, word, stem).ratio()


def _is_fused(word: str, stem: str) -> bool:
    """Return whether `stem` can be a non-initial part of `word`, as "to" is of "gonna"."""
    ending = _ENDING_BY_FUSED_STEM.get(stem)
    return bool(ending and ending.search(word))


def remove_retracings(
    utterance: str, stems: str, tags: str, similarity: SimilarityFunction = compute_similarity
) -> str:
    """Return the words of `utterance` that have a stem or a tag; a word may have several stems.

    >>> remove_retracings("um he goed he went", stems="he go", tags="pro v")
    'he went'
    >>> remove_retracings("she want she wants it", stems="", tags="pro v pro")
    'she wants it'
    >>> remove_retracings("i me wanna go", stems="I want to go", tags="")
    'me wanna go'
    """

    def score_ud_stem(word: str, stem: str) -> float:
        return (
            1
            if _NOMINATIVE_BY_PRONOUN.get(word.partition("'")[0]) == stem
            else similarity(word, stem)
        )

    # A MOR stem keeps the pronoun's case, so there "I" never stands for "me".
    score = similarity if _MOR_PRONOUN_TAG.search(tags) else score_ud_stem
    return _remove_unmatched(utterance, stems, tags, score, _is_fused)


def remove_version_2(
    utterance: str, stems: str, tags: str, similarity: SimilarityFunction = compute_similarity
) -> str:
    """Return the words that reading version 2 keeps, which stored corrections may name."""
    return _remove_unmatched(utterance, stems, tags, similarity, lambda _word, _stem: False)


def _remove_unmatched(
    utterance: str,
    stems: str,
    tags: str,
    similarity: SimilarityFunction,
    is_fused: Callable[[str, str], bool],
) -> str:
    """Return the words of `utterance` that align with `stems`, or with `tags` if it has none."""
    words = utterance.split()
    stem_list = stems.lower().split()
    if len(words) > _MAX_WORD_COUNT or len(stem_list) > _MAX_STEMS_PER_WORD * len(words):
        return utterance
    if stem_list:
        fused_count = sum(
            any(is_fused(word, stem) for word in words)
            for stem in stem_list[1:]
            if stem in _ENDING_BY_FUSED_STEM
        )
        if len(stem_list) - fused_count >= len(words):
            return utterance
        return " ".join(_align_words(words, stem_list, similarity, is_fused)) or utterance
    tagged_count = len(tags.split())
    if not 0 < tagged_count < len(words):
        return utterance
    # Tags give only the number of excess words, so remove only a restart on the same word.
    excess_count = len(words) - tagged_count
    for start in range(tagged_count):
        if words[start] == words[start + excess_count]:
            return " ".join(words[:start] + words[start + excess_count :])
    return utterance


def _align_words(
    words: list[str],
    stems: list[str],
    similarity: SimilarityFunction,
    is_fused: Callable[[str, str], bool],
) -> list[str]:
    """Return the subsequence of `words` that best covers `stems`, or [] if none covers them.

    A tie goes to the later word, since a retracing precedes its repair.
    """
    # For each number of stems, the best score so far and the words that give it.
    scores = [0.0] + [-math.inf] * len(stems)
    matches: list[list[str]] = [[] for _ in scores]
    for word in words:
        # In reverse, so that each word extends only alignments of earlier words.
        for start in reversed(range(len(stems))):
            if scores[start] == -math.inf:
                continue
            score = scores[start] + similarity(word, stems[start])
            for end in range(start + 1, min(start + _MAX_STEMS_PER_WORD, len(stems)) + 1):
                if end > start + 1:
                    if not is_fused(word, stems[end - 1]):
                        break
                    score += _FUSED_STEM_SCORE
                if round(score, 6) >= scores[end]:
                    scores[end] = round(score, 6)
                    matches[end] = [*matches[start], word]
    return matches[-1]
