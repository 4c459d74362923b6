"""Tokenize CHAT main tiers and plain text into lower-case words joined by single spaces.

Pronunciation is normalized, but grammar is not, because grammatical errors are the data.
A dropped utterance tokenizes to "".
"""

import re
import unicodedata
from collections.abc import Callable, Collection
from functools import cache, partial
from typing import NamedTuple

from mosaic.corpus import english
from mosaic.corpus.language import ENGLISH, UNKNOWN_LANGUAGE, parse_language_code
from mosaic.corpus.replacements import apply_replacement

# The reasons for dropping an utterance.
UNINTELLIGIBLE = "unintelligible"
EXCLUDED = "excluded"
NO_WORDS = "no words"
FOREIGN = "another language"

_UNINTELLIGIBLE_TOKENS = frozenset({"xxx", "yyy", "www", "xx", "yy"})
_APOSTROPHES = "’‘ʼ´`"  # noqa: RUF001
_CHARACTER_MAP = str.maketrans(dict.fromkeys(_APOSTROPHES, "'") | {"+": "_"})
_SYMBOL = re.compile(r"[^\w\s'-]|--+")
_EXCESS_DIACRITICS = re.compile(r"(?<=[^\w\s]{8})[^\w\s]+")

# The fast path: most tiers have only words and a terminator.
_LETTERS = "[a-zß-öø-ÿ]++"
_TIER_WITHOUT_MARKUP = re.compile(rf"((?:{_LETTERS}(?:['_-]{_LETTERS})*+ )++)[.?!]")
_FINAL_TIMESTAMP = re.compile(r"(\x15?)\d++_\d++\1")
_SEPARATOR = re.compile(" [,„‡](?= )")
_TIMESTAMP = re.compile(
    r"""[\x15•][^\x15•]*+[\x15•]
    | (?<!\S)·?\d++_\d++·?(?!\S)
    | ·?%(?:snd|mov):\s*+(?:"[^"]{,200}+"|[^\s_]++)[\s_]++\d++[\s_]++\d++·?  # in old files
    """,
    re.VERBOSE,
)
# Stuttered segments, overlap marks and underlining.
_IGNORED_MARKUP = re.compile(r"↫[^↫\s]*+↫|[⌈⌉⌊⌋]\d?|[\x01\x02]")
_CODE = r"\[[^\[\]]*+\]"
_TOKEN_WITH_CODES = re.compile(rf"{_CODE}|\+<|(<|>|[^\s<>\[\]]+)((?:\s*+{_CODE})*)")
_REPLACEMENT = re.compile(r"\[: ([^\[\]]*)\]")
_LANGUAGE_PRECODE = re.compile(r"\[- ?([a-z]+)\]")
_FOREIGN_MARKER = r"@s(?::([a-z]+))?(?![a-z])"
_FOREIGN_WORDS = re.compile(
    rf"<[^<>]*+>\s*+\[{_FOREIGN_MARKER}\]|(?<!\S)[^\s@<>]++(?:\s\[)?{_FOREIGN_MARKER}\S*+"
)
_PAUSE = re.compile(r"\([\d:.]+\)")
_NON_WORD_MARKER = re.compile(r"@(?:x|fp)\b")
_FORM_MARKER = re.compile(r"[@$].*|-0\w*\Z")
_PARENTHESIZED_SUFFIX = re.compile(r"([^()]*)\([^()]+\)")
# Matches word-internal marks, such as pitch, voice and length, but not those that separate words.
_WORD_INTERNAL_MARK = re.compile(r"[^\w\s'\-,.;?!„‡/\u0300-\u0dff]|[ˈˌːʔʕ]")

_PHRASE_BOUNDARY = re.compile(r"[,„‡]|\([\d:.]+\)|(?<!\S)#+(?!\S)")
_BOUNDARY_SENTINEL = "\N{LATIN LETTER LATERAL CLICK}"  # a letter, so tokenization preserves it
_QUESTION = re.compile(rf"\?[\s!.\"”'’)]*+(?:{_CODE}\s*+)*+\Z")
_REPEATED = re.compile(r"\[\+ (?:e?imit?(?:ation)?|i|r|rt|rou(?:tine)?)\]", re.IGNORECASE)


class _Replacement(NamedTuple):
    """The index of a replaced token in its tier, and the token that was spoken."""

    token_index: int
    said: str


def tokenize_text(text: str) -> str:
    """Return the words of the plain `text`, or "" if any part is marked unintelligible.

    >>> tokenize_text("That’s Mummy's, isn't it?")
    "that's mummy's isn't it"
    """
    text = _SYMBOL.sub(_replace_symbol, text.lower().translate(_CHARACTER_MAP))
    # NFC normalization is quadratic in the number of diacritics on one letter.
    text = unicodedata.normalize("NFC", _EXCESS_DIACRITICS.sub("", text))
    words = [token.strip("'-_") for token in text.split()]
    return _join_words([word for word in words if word])


def tokenize_tier(tier: str, language: str = ENGLISH) -> str:
    """Return the words spoken in the CHAT main `tier`, or "" if the utterance is dropped.

    An utterance that is marked as not being in `language` is dropped, unless `language` is "".

    >>> tokenize_tier("<he go> [//] he goed [: went] &-um in dat [: that] .")
    'he goed in that'
    """
    return _tokenize_tier(tier, language, _strip_markup)


def tokenize_native_tier(tier: str, language: str) -> str:
    """Tokenize a `tier` that is known to be in `language`, ignoring its `@s` markers."""
    return tokenize_tier(tier.replace("@s", "@"), language)


def create_cached_tokenizer(language: str) -> Callable[[str], str]:
    """Return `tokenize_tier` for `language`, with caches of tiers and tokens for one file."""
    tokenize_cached = cache(
        partial(_tokenize_tier, language=language, strip_markup=cache(_strip_markup))
    )

    def tokenize_line(tier: str) -> str:
        # A timestamp is unique, so it would cause a cache miss.
        prefix, _, last_token = tier.rpartition(" ")
        return tokenize_cached(prefix if _FINAL_TIMESTAMP.fullmatch(last_token) else tier)

    return tokenize_line


def tokenize_tier_version_2(tier: str, language: str) -> str:
    """Return `tokenize_native_tier(tier, language)` in reading version 2, for old corrections."""
    tier = tier.replace("@s", "@")
    return _tokenize_tier(tier, language, _strip_markup, _apply_replacement_version_2)


def _apply_replacement_version_2(said: str, written: str) -> str:
    return said if english.differ_in_grammar(said, written) else written


def _tokenize_tier(
    tier: str,
    language: str,
    strip_markup: Callable[[str, bool], str],
    replace: Callable[[str, str], str] = apply_replacement,
) -> str:
    tier = _SEPARATOR.sub("", tier.lower())
    if match := _TIER_WITHOUT_MARKUP.fullmatch(tier):
        return _join_words(match[1].split())
    if "[+ exc]" in tier or _is_foreign(tier, language):
        return ""
    tokens = _extract_spoken_tokens(tier, language == ENGLISH, strip_markup, replace)
    return tokenize_text(" ".join(filter(None, tokens)))


def _extract_spoken_tokens(
    tier: str,
    is_english: bool,
    strip_markup: Callable[[str, bool], str],
    replace: Callable[[str, str], str],
) -> list[str]:
    """Return the tokens of `tier` without retracings or markup, with respellings applied."""
    tokens: list[str] = []
    scope_starts: list[int] = []  # the token index at each unclosed "<"
    replacements: list[_Replacement] = []
    tier = _IGNORED_MARKUP.sub("", _TIMESTAMP.sub(" ", tier))
    for token, codes in _TOKEN_WITH_CODES.findall(tier):
        start = len(tokens)
        if token == "<":
            scope_starts.append(start)
            continue
        if token == ">":
            start = scope_starts.pop() if scope_starts else start
        else:
            said = strip_markup(token, is_english)
            tokens.append(said)
            if codes and said and (match := _REPLACEMENT.search(codes)):
                written = " ".join(strip_markup(word, is_english) for word in match[1].split())
                replacements.append(_Replacement(start, said))
                tokens[start] = replace(said, written) if is_english else written
        is_removed = "[/" in codes or "[e]" in codes
        if is_removed or "[*" in codes:
            # With an error code, a replacement is the transcriber's correction, so revert it.
            while replacements and replacements[-1].token_index >= start:
                token_index, said = replacements.pop()
                tokens[token_index] = said
        if is_removed:
            del tokens[start:]
    return tokens


def tokenize_intended_form(tier: str) -> str:
    """Return the words of `tier` with its parenthesized sounds and its replacements applied.

    >>> tokenize_intended_form("he (is) go [: going] .")
    'he is going'
    """
    return tokenize_tier(re.sub(r"\(([^\d:.()]+)\)", r"\1", tier), language="")


def strip_vocative(raw: str, words: str, names: Collection[str]) -> str:
    """Return `words` without any initial `names` that a comma or a pause follows in `raw`.

    >>> strip_vocative("Mommy (.) he go .", "mommy he go", {"mommy"})
    'he go'
    """
    if words.partition(" ")[0] not in names:
        return words
    delimited_words = tokenize_tier(_PHRASE_BOUNDARY.sub(f" {_BOUNDARY_SENTINEL} ", raw))
    *non_final_phrases, _ = delimited_words.split(_BOUNDARY_SENTINEL)
    vocative_length = 0
    for phrase in non_final_phrases:
        if not all(word in names for word in phrase.split()):
            break
        vocative_length += len(phrase.split())
    return " ".join(words.split()[vocative_length:]) or words


def is_question(raw: str) -> bool:
    """Return whether the terminator of `raw` is `?`, ignoring later codes and timestamps."""
    return "?" in raw and bool(_QUESTION.search(_TIMESTAMP.sub("", raw)))


def is_repeated(raw: str) -> bool:
    """Return whether a postcode marks `raw` as an imitation or a routine."""
    return "[+" in raw and bool(_REPEATED.search(raw))


def get_marked_language(raw: str, second_language: str = UNKNOWN_LANGUAGE) -> str:
    """Return the language with which all of `raw` is marked, or "" if there is none.

    A word with an unqualified `@s` is in `second_language`.

    >>> get_marked_language("[- spa] ya está ."), get_marked_language("ya@s está@s .", "spa")
    ('spa', 'spa')
    >>> get_marked_language("she wants leche@s:spa .")
    ''
    """
    tier = raw.lower()
    if precode := _LANGUAGE_PRECODE.search(tier):
        return parse_language_code(precode[1])
    foreign_words = _FOREIGN_WORDS.search(tier) if "@s" in tier else None
    if not foreign_words:
        return ""
    native_words = tokenize_tier(_FOREIGN_WORDS.sub(" ", tier), language="")
    if native_words:
        return ""
    phrase_language, word_language = foreign_words.groups()
    return parse_language_code(phrase_language or word_language or second_language)


def get_drop_reason(raw: str, language: str = ENGLISH) -> str:
    """Return why `raw` tokenizes to "" in a corpus in `language`."""
    tier = raw.lower()
    if "[+ exc]" in tier:
        return EXCLUDED
    if _is_foreign(tier, language):
        return FOREIGN
    is_intelligible = _UNINTELLIGIBLE_TOKENS.isdisjoint(re.findall(r"\w+", tier))
    return NO_WORDS if is_intelligible else UNINTELLIGIBLE


def _is_foreign(tier: str, language: str) -> bool:
    return bool(language) and get_marked_language(tier) not in ("", language)


def _strip_markup(token: str, is_english: bool) -> str:
    """Return `token` without its markup, or "" for a filler, an omitted word or a pause."""
    if token.replace("'", "").isalpha() and token.isascii():
        return token
    if token in ".?!" or token.lstrip('“"‹').startswith(("&", "0", "+")):  # noqa: RUF001
        return ""
    if _PAUSE.fullmatch(token) or _NON_WORD_MARKER.search(token):
        return ""
    spelling = _FORM_MARKER.sub("", token).translate(_CHARACTER_MAP).strip('“”".,?!')
    word = _WORD_INTERNAL_MARK.sub("", spelling)
    # Parentheses usually mark elided sounds, but a whole word or suffix in them is an omission.
    if match := _PARENTHESIZED_SUFFIX.fullmatch(spelling):
        stem = _WORD_INTERNAL_MARK.sub("", match[1])
        if not stem or (is_english and english.has_ending(word, stem)):
            return stem
    return word


def _replace_symbol(match: re.Match[str]) -> str:
    """Return the matched symbol if it is a combining mark, and otherwise a space."""
    symbol = match.group()
    return symbol if unicodedata.category(symbol[0]).startswith("M") else " "


def _join_words(words: list[str]) -> str:
    """Return `words` as an utterance, or "" if any is unintelligible."""
    if not _UNINTELLIGIBLE_TOKENS.isdisjoint(words):
        return ""
    # The Manchester corpus transcribes "won't" as "willn't" to show its morphemes.
    return " ".join(words).replace("willn't", "won't")
