"""Parse and detect languages, which are represented as three-letter ISO 639 codes."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice

ENGLISH = "eng"
UNKNOWN_LANGUAGE = "und"
LANGUAGE_NAMES = {
    "eng": "English",
    "spa": "Spanish",
    "fra": "French",
    "deu": "German",
    "nld": "Dutch",
}

_CODE_BY_ALIAS = {"en": "eng", "es": "spa", "fr": "fra", "fre": "fra", "de": "deu", "ger": "deu"}
_CODE_BY_ALIAS |= {"nl": "nld"} | {name.lower(): code for code, name in LANGUAGE_NAMES.items()}
# Frequent in English and rare in the other languages, so not "a", "no", "me", "in", "is" or "was".
_ENGLISH_MARKER_WORDS = frozenset(
    re.findall(
        r"\S+",
        """the you your it it's that that's this there there's what what's where where's who
        and with she she's he he's him his they are does did don't can isn't have got go goes
        going want wants like likes look not my i'm to out up yes yeah mummy mommy daddy""",
    )
)
_MIN_MARKER_PROPORTION = 0.1
_SAMPLE_UTTERANCE_COUNT = 5_000


def parse_language_code(text: str) -> str:
    """Return the code of the first language in `text`, a header value or a cell, or "".

    >>> parse_language_code("Spanish"), parse_language_code("fra eng")
    ('spa', 'fra')
    """
    match = re.search(r"[a-z]+", text.lower())
    return _CODE_BY_ALIAS.get(match[0], match[0]) if match else ""


def get_language_name(code: str) -> str:
    return LANGUAGE_NAMES.get(code, "an undeclared language" if code == UNKNOWN_LANGUAGE else code)


def detect_language(declared_codes: Iterable[str], utterances: Iterable[str]) -> str:
    """Return the most common of `declared_codes`; with none, test `utterances` for English."""
    code_counts = Counter(filter(None, declared_codes))
    if code_counts:
        [(code, _)] = code_counts.most_common(1)
        return code
    words = " ".join(islice(utterances, _SAMPLE_UTTERANCE_COUNT)).split()
    marker_count = sum(word in _ENGLISH_MARKER_WORDS for word in words)
    return ENGLISH if marker_count >= _MIN_MARKER_PROPORTION * len(words) else UNKNOWN_LANGUAGE
