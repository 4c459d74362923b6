"""The reader of utterance text, for a rival, plain input and `mosaic code`.

An utterance holds only words and the punctuation of prose. Any other line is refused.
"""

import re
from collections.abc import Iterable, Iterator

from mosaic.corpus.limits import Limits
from mosaic.corpus.sentences import split_utterances
from mosaic.corpus.text_records import NotUtteranceError, Record, extract_records, unwrap_json

# Most lines match this, and need no splitting or validation.
_BARE_UTTERANCE = re.compile(r"(?:(?!n't|na\b|ta\b)[^\W\d_][\w'-]*+,? ?)++[.?!]?", re.IGNORECASE)
_SPEAKER_LABEL = re.compile(
    r"""(?:[\[(]?[\d:.,]{4,12}[\])]?\s++)?  # a timestamp
    \**+ ([^\W\d_][\w.'-]*+(?:\ \(?\w++\)?){,2}) \**+ \ ?(?::|\t)
    """,
    re.VERBOSE,
)
_MARKUP = re.compile(
    r"""[\t=\#*|<>\[\]{}\\@^▁]
    | \$(?!\d) | (?<!\d)[%/] | (?<!\w)\+ | (?<!\S)_(?!\S)
    | \A\(?\d++:\d\d(?!\W*+\Z)  # a timestamp
    | \A"?[\d.]++"?[,;]"?[^\W\d] | [^\d\s][,;]-?[\d.]++\Z  # a numeric cell
    | \A"\w++":  # a JSON key
    """,
    re.VERBOSE,
)


def read_utterances(name: str, text: str, limits: Limits) -> list[str]:
    """Return the utterances in `text`, the contents of the file `name`, in order.

    >>> from mosaic.corpus import LAPTOP
    >>> read_utterances("a.csv", "id,text\\n1,He go. Is it?\\n2,<s> it 's here </s>", LAPTOP)
    ['He go.', 'Is it?', "it's here"]
    """
    limits.check("lines", text.count("\n"), name)
    limits.check("words", text.count(" "), name)
    utterances = []
    for utterance in _parse_records(name, extract_records(name, text)):
        utterances.append(utterance)
        if len(utterances) > limits.utterances:
            limits.check("utterances", len(utterances), name)
        if len(utterance) > 2 * limits.utterance_words:  # a word takes a letter and a space
            limits.check_utterance(utterance, name)
    return utterances


def parse_utterances(name: str, lines: Iterable[str]) -> list[str]:
    """Return the utterances in `lines`, which error messages call `name`."""
    records = (unwrap_json(name, Record(*line)) for line in enumerate(lines, start=1))
    return list(_parse_records(name, records))


def _parse_records(name: str, records: Iterable[Record]) -> Iterator[str]:
    first_records: dict[str, Record] = {}
    for record in records:
        if _BARE_UTTERANCE.fullmatch(text := record.text.strip()):
            yield text
            continue
        for utterance in split_utterances(text):
            if label_match := _SPEAKER_LABEL.match(utterance):
                label = label_match[1]
                first_record = first_records.setdefault(label, record)
                # A lower-case word and a colon are speech unless they recur: "look: a dog".
                if not label.islower() or first_record is not record:
                    cause = "its lines start with speakers' labels"
                    raise NotUtteranceError.from_record(name, first_record, cause)
            if _MARKUP.search(utterance):
                raise NotUtteranceError.from_record(name, record, "it has markup or columns")
            yield utterance
