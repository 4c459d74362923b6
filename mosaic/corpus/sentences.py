"""Split typed or generated text into utterances, without list marks or tokenizer artifacts."""

import re
from collections.abc import Iterator

_BOUNDARY_TOKENS = "s|bos|eos|sos|eot|pad|cls|sep|start|end|(?:start|end)_?of_?(?:text|turn)"
_BOUNDARY = re.compile(
    rf"""\n | ```\w*+  # a Markdown code fence
    | <\|\w{{1,40}}\|> | </?(?i:{_BOUNDARY_TOKENS})> | \[/?(?i:{_BOUNDARY_TOKENS})\]
    | (?<=[.?!])
      (?<![.(]\.) (?<!\b(?i:mr|ms|dr|st)\.) (?<!\b(?i:mrs)\.) (?<!\b\w\.\w\.)  # not sentence ends
      ["”’')]{{,3}}[^\S\t]++(?![.?!\t])  # a tab separates columns
    """,
    re.VERBOSE,
)
_UNKNOWN_TOKEN = re.compile(r"<(?:unk|mask)>|<\|unk\|>|\[(?:unk|mask)\]", re.IGNORECASE)
_UNINTELLIGIBLE = " xxx "
_LIST_MARK = re.compile(
    r"""(?: [-*•‣◦·\N{EN DASH}\N{EM DASH}](?=\s)
          | \d++(?:[.:](?!\d)|\s[-\N{EN DASH}](?=\s))
          | \(?(?:\d++|[a-z])\)
          | \[\d++\]
        )\s*+""",
    re.VERBOSE,
)
_SPLIT_CLITIC = re.compile(
    r"""(?<=\w)\ (?: n['’]t | ['’]\ ?(?:s|t|d|m|re|ve|ll) ) (?![\w'’])
    | (?<=\bgon|\bwan)\ na\b | (?<=\bgot)\ ta\b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def split_utterances(text: str) -> Iterator[str]:
    """Yield each utterance in `text`, with its capitals and final punctuation.

    A token for an unknown word becomes `xxx`, which marks the utterance as unintelligible.

    >>> list(split_utterances("1. He does n't fit. Is it Mr. Fox?<|endoftext|>it go"))
    ["He doesn't fit.", 'Is it Mr. Fox?', 'it go']
    """
    for sentence in _BOUNDARY.split(_UNKNOWN_TOKEN.sub(_UNINTELLIGIBLE, text)):
        utterance = sentence.strip()
        if list_mark := _LIST_MARK.match(utterance):
            utterance = utterance[list_mark.end() :]
        if any(map(str.isalnum, utterance)):
            yield _SPLIT_CLITIC.sub(lambda clitic: clitic[0].replace(" ", ""), utterance)
