"""Apply an English CHAT replacement, `said [: written]`, without adding morphemes to `said`."""

import re

from mosaic.corpus import english

# The spellings of the consonant by which a clitic or a form of "be" is audible.
_SIBILANT = "(?:[szx]h?|c[ei])"
_CONSONANT_BY_CLITIC = {"s": _SIBILANT, "re": "r", "m": "m", "ll": "[lw]", "ve": "[vf]", "d": "d"}
_CONSONANT_BY_COPULA = {"are": "r", "am": "m"}
_HEAD_BY_CONTRACTION = {
    "hafta": "have",
    "havta": "have",
    "hasta": "has",
    "hadta": "had",
    "wanna": "want",
    "wanta": "want",
    "needta": "need",
    "gotta": "got",
    "gimme": "give",
    "dunno": "don't",
}


def apply_replacement(said: str, written: str) -> str:
    """Return `written` without its unspoken clitics, or `said` if they still differ in grammar.

    >>> apply_replacement("dat", "that's"), apply_replacement("dats", "that's")
    ('that', "that's")
    >>> apply_replacement("hafta", "has to"), apply_replacement("hafta", "have to")
    ('hafta', 'have to')
    """
    if english.differ_in_grammar(said, written):
        return said
    words = written.split()
    words = [
        _strip_unspoken_clitic(said, word, is_last=index == len(words))
        for index, word in enumerate(words, start=1)
    ]
    if len(words) > 1:
        # Between two words a copula can reduce to a vowel, as in "whaddya [: what are you]".
        adds_grammar = any(_adds_grammar_to_phrase(said, word) for word in words) or any(
            _is_unspoken_copula(said, word) for word in (words[0], words[-1])
        )
    else:
        adds_grammar = any(_changes_word_grammar(said, word) for word in words)
    return said if adds_grammar else " ".join(words)


def _strip_unspoken_clitic(said: str, word: str, *, is_last: bool) -> str:
    """Remove the clitic of `word` if `said` lacks its consonant (at the end, if `is_last`)."""
    host, _, clitic = word.rpartition("'")
    consonant = _CONSONANT_BY_CLITIC.get(clitic)
    if not host or not consonant:
        return word
    return word if _has_consonant(said, rf"{consonant}e?\Z" if is_last else consonant) else host


def _changes_word_grammar(said: str, word: str) -> bool:
    """Return whether the one-word replacement `word` changes a pronoun or an inflection."""
    # The -s of "is" and "was" is no suffix, so "i [: is]" only respells.
    return english.differ_in_grammar(said, word) or (
        english.get_lemma(word) != "be" and _has_unspoken_s(said, word)
    )


def _adds_grammar_to_phrase(said: str, word: str) -> bool:
    """Return whether `word`, one of several in a replacement, shows a morpheme `said` lacks."""
    if head := _HEAD_BY_CONTRACTION.get(said):
        if word != head and english.differ_in_grammar(head, word):
            return True
    elif "'" not in said and english.differ_in_grammar(said, word):
        return True
    return _has_unspoken_s(said, word)


def _is_unspoken_copula(said: str, word: str) -> bool:
    """Return whether `word` is "am" or "are" while `said` lacks its consonant."""
    return word in _CONSONANT_BY_COPULA and not _has_consonant(said, _CONSONANT_BY_COPULA[word])


def _has_unspoken_s(said: str, word: str) -> bool:
    """Return whether `word` is inflected with -s while `said` has no sibilant."""
    is_inflected = word.endswith("s") and english.get_lemma(word) not in ("", word)
    return is_inflected and not _has_consonant(said, _SIBILANT)


def _has_consonant(said: str, pattern: str) -> bool:
    """Return whether `pattern` matches `said` at any index but that of a word's onset."""
    return bool(re.search(pattern, said[1:] or said))
