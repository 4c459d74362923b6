"""Exclusions that depend on a line's transcription and not on its words."""

import re

from mosaic.coding.scheme import OUT_OF_SCOPE, Scheme
from mosaic.corpus import Line, tokenize_tier
from mosaic.corpus.tokenizer import strip_vocative, tokenize_intended_form

# CHAT's terminators for trailing off and interruption, and its linkers for a completion.
_INCOMPLETE = re.compile(r"(?<!\S)\+(?:\.\.[.?]|//?[.?]|[,+](?!\S))")
_COMMA = re.compile("[,„‡]")
_COMMA_TOKEN = "\N{LATIN LETTER LATERAL CLICK}"  # a letter, so that the tokenizer retains it
_OMISSION_MARK = re.compile(r"(?<![^\s=<-])0'?[a-z]|\([a-z']++\)|\[: ", re.IGNORECASE)
_OMITTED_SUFFIX = re.compile(r"(?:-| (?:\[\* )?(?:&=)?)0(ed|en|ing)\b\]?")
_OMITTED_S = re.compile(r"(?:-| (?:\[\* )?(?:&=)?)0e?s\b\]?")
_OMITTED_WORD = re.compile(r"(?:\[\* )?(?:&=|(?<![^\s<]))0([a-z]++(?:'[a-z]++)?)\]?", re.IGNORECASE)
_ERROR_CODE = re.compile(r"\[\*[^\[\]]*+\]")


def get_exclusion_reason(scheme: Scheme, line: Line) -> str:
    """Return why `scheme` does not analyse `line` whatever its words, or "" if it does."""
    if line.is_repeated:
        return "The transcriber marked it as an imitation or a routine."
    if scheme.statements_only and line.is_question:
        return "It is a question, and this scheme codes statements."
    if not scheme.uses_transcription:
        return ""
    if "+" in line.raw and _INCOMPLETE.search(line.raw):
        return "The transcriber marked it as broken off, or as completing an earlier utterance."
    if _COMMA.search(line.raw) and _is_split_by_comma(scheme, line):
        return "A comma separates the words that would decide its category."
    if (
        scheme.has_contexts()
        and _OMISSION_MARK.search(line.raw)
        and _has_other_target(scheme, line)
    ):
        return "The transcriber marked it as lacking a different word or ending."
    return ""


def _code_words(scheme: Scheme, line: Line, words: str) -> str:
    """Return the category of `words`, a reading of `line`, without any initial vocative."""
    return scheme.code_utterance(strip_vocative(line.raw, words, scheme.vocabulary.names))


def _is_split_by_comma(scheme: Scheme, line: Line) -> bool:
    """Return whether `line` is in scope but no comma-delimited phrase of it has its category."""
    category = _code_words(scheme, line, line.words)
    if category == OUT_OF_SCOPE:
        return False
    phrases = tokenize_tier(_COMMA.sub(f" {_COMMA_TOKEN} ", line.raw)).split(_COMMA_TOKEN)
    return category not in map(scheme.code_utterance, phrases)


def _has_other_target(scheme: Scheme, line: Line) -> bool:
    """Return whether restoring the marked omissions moves `line` out of its obligatory context."""
    spoken = scheme.categories.get(_code_words(scheme, line, line.words))
    if spoken is None:
        return False
    target = scheme.categories.get(_code_words(scheme, line, _restore_omissions(line.raw)))
    return target is None or target.context != spoken.context


def _restore_omissions(raw: str) -> str:
    """Return the words of `raw` with marked omissions restored, except a separately marked -s.

    >>> _restore_omissions("it knock [* &=0ed] it ."), _restore_omissions("he 0does not go .")
    ('it knocked it', 'he does not go')
    """
    tier = _OMITTED_SUFFIX.sub(r"\1", _OMITTED_S.sub("", raw))
    return tokenize_intended_form(_ERROR_CODE.sub("", _OMITTED_WORD.sub(r"\1", tier)))
