"""Commands written so that any shell reads them alike."""

import os
import re
import shlex
from collections.abc import Iterable


def command_line(words: Iterable[str]) -> str:
    """Command Prompt knows only double quotes, so those are used wherever they are safe.

    >>> command_line(["mosaic", "explain", "he's go", "--amount", "50%"])
    'mosaic explain "he\\'s go" --amount 50%'
    """
    return " ".join(map(_quoted, words))


def _quoted(word: str) -> str:
    if re.fullmatch(r"[\w%+:./-]+", word):
        return word
    if os.name == "nt" or not re.search(r'["$`\\!]', word):
        without_quotes = word.replace('"', "")
        return f'"{without_quotes}"'
    return shlex.quote(word)
