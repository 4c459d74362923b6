"""English morphology for the tokenizer: distinguish a change of grammar from a respelling."""

import re

_PRONOUNS = {"i", "me", "my", "he", "him", "his", "she", "her", "we", "us", "our"}
_PRONOUNS |= {"they", "them", "their"}
_CLITIC = re.compile(r"(?:n't|'s|'re|'m|'ll|'ve|'d)\Z")
_POSSESSIVE = re.compile(r"\A(your|her|our|their)s\Z")
_REGULAR_SUFFIX = re.compile(r"(?:e?[sd]|ing)\Z")


def has_ending(word: str, stem: str) -> bool:
    """Return whether `word` is the word `stem` with a clitic or an inflection.

    >>> has_ending("liked", "like"), has_ending("mummy's", "mummy"), has_ending("and", "an")
    (True, True, False)
    """
    word = _get_compound_head(word)
    stem = _get_compound_head(stem)
    return (
        _CLITIC.sub("", word) == stem
        or _POSSESSIVE.sub(r"\1", word) == stem
        or get_lemma(word) == stem
    )


def _get_compound_head(word: str) -> str:
    return re.split("[-_]", word)[-1]


def differ_in_grammar(said: str, written: str) -> bool:
    """Return whether the replacement `written` changes an inflection or a pronoun of `said`.

    >>> pairs = [("goed", "went"), ("her", "she"), ("dat", "that")]
    >>> [differ_in_grammar(*pair) for pair in pairs]
    [True, True, False]
    """
    said_host, _, said_clitic = said.partition("'")
    written_host, _, written_clitic = written.partition("'")
    if {said_host, written_host} <= _PRONOUNS and said_clitic == written_clitic:
        return True
    said = _CLITIC.sub("", said)
    written = _CLITIC.sub("", written)
    if said == written:
        return True
    lemma = get_lemma(written)
    if not lemma:
        return False
    # No lexicon lists an overregularized form, such as "comed".
    return lemma == get_lemma(said) or (lemma != written and lemma in _list_candidate_stems(said))


def _list_candidate_stems(word: str) -> set[str]:
    """Return the possible stems of `word` if it has a regular suffix: "come", "com" for "comed"."""
    if not _REGULAR_SUFFIX.search(word):
        return set()
    return {word, word[:-1], _REGULAR_SUFFIX.sub("", word)}


def get_lemma(word: str) -> str:
    """Return the lemma of `word` as a verb, or else as a noun; "" if it is neither."""
    from lemminflect import getAllLemmas  # slow to import, and many corpora never need it

    lemmas_by_class = getAllLemmas(word)
    lemmas = lemmas_by_class.get("VERB") or lemmas_by_class.get("NOUN")
    return str(lemmas[0]) if lemmas else ""
