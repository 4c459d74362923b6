"""The words that a shared file may contain. Any other word may be a person's name."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import Self

from mosaic.coding import english
from mosaic.coding.tables import read_function_words, read_shipped_words
from mosaic.coding.vocabulary import Vocabulary
from mosaic.coding.word_classes import split_contraction
from mosaic.corpus import tokenize_text


@dataclass(frozen=True)
class AllowList:
    """A set of words that also contains their contractions, such as "baby's" for "baby".

    >>> from mosaic.coding.choices import Choices
    >>> allow_list = AllowList.from_vocabulary(Choices().build_default_vocabulary(), "Ivy")
    >>> [word in allow_list for word in ("ivy's", "goes", "ball", "aunty_marjorie")]
    [True, True, True, False]
    """

    words: frozenset[str]

    @classmethod
    def from_vocabulary(
        cls, vocabulary: Vocabulary, child_name: str, known_names: Collection[str] = ()
    ) -> Self:
        """Allow the words of the shipped tables, the classed verb forms and `child_name`.

        A table word can also be a name ("Rose"), so those in `known_names` are removed. A tagger
        can class a name as a verb, so a verb form in `vocabulary.names` must be a table word too.
        """
        table_words = read_shipped_words(vocabulary.language)
        common_words = table_words - vocabulary.names.union(known_names)
        verbs = vocabulary.verbs.keys() - (vocabulary.names - table_words) - {*vocabulary.subjects}
        name_parts = tokenize_text(child_name.replace("_", " ")).split()
        return cls(
            read_function_words().union(common_words, verbs, english.ADULT_NAMES, name_parts)
        )

    def __contains__(self, word: object) -> bool:
        return word in self.words or (
            isinstance(word, str) and split_contraction(word)[0] in self.words
        )

    def filter_words(self, words: Iterable[str]) -> tuple[str, ...]:
        """Return the allowed `words`, in order."""
        return tuple(word for word in words if word in self)

    def with_words(self, words: Iterable[str]) -> Self:
        """Return an allow list that also contains `words`."""
        return type(self)(self.words.union(words))
