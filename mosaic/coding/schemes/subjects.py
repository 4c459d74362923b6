"""Null subjects, by the method of Bloom (1990), which counts only verbs that cannot be
imperatives, since an imperative needs no subject.
"""

from typing import ClassVar

from mosaic.coding.patterns import PatternScheme, expand_patterns
from mosaic.coding.scheme import Category

# With no subject, Bloom's "see" and "forget" are often imperatives, "like" is a preposition, "miss"
# a title and "love" a vocative. A past may be an adjective ("dressed up") or a quotative ("said the
# bear"). Each restriction also applies after a subject, or the rate of omission would be too low.
NON_IMPERATIVE_VERBS = (
    "care | cry | fall | falls | grow | know | laugh | laughs | live | lives"
    " | need | sneeze | want | wants"
)
VERB = (
    f"{NON_IMPERATIVE_VERBS} | PAST-ONLY | PAST-OR-ADJECTIVE OBJECT-START"
    " | like it | like them | like to | love OBJECT-START | loves OBJECT-START | miss OBJECT-START"
)
OTHER_SUBJECT = (
    "NAME | NOUN | PLURAL | NAME NAME | NOUN NOUN | ADJECTIVE NOUN | this one | that one"
    " | DETERMINER OTHER | DETERMINER OTHER OTHER | NAME 's OTHER"
    " | somebody | someone | something | everybody | everyone | nobody"
)

PATTERNS = [
    *expand_patterns("omitted", VERB),
    *expand_patterns("pronoun", "PRONOUN | my", VERB),
    *expand_patterns("other", OTHER_SUBJECT, VERB),
]


class SubjectsScheme(PatternScheme):
    """Codes a statement's subject as omitted, a pronoun or other.

    >>> import mosaic
    >>> mosaic.code(["want cookie", "it fell", "go away"], "subjects")["category"].tolist()
    ['omitted', 'pronoun', 'out-of-scope']
    """

    name = "subjects"
    title = "Null subjects"
    scope = "is a statement whose first verb cannot be an imperative"
    categories: ClassVar = {
        "omitted": Category("omitted", "No subject comes before the verb.", "want it", error=True),
        "pronoun": Category("pronoun", "The subject is a pronoun.", "I want"),
        "other": Category("other", "The subject is a noun or a name.", "Mummy wants"),
    }
    headline = "omitted"
    labels: ClassVar = {
        "omitted": "Omitted subject",
        "pronoun": "Pronoun subject",
        "other": "Other subject",
    }
    statements_only = True
    patterns = PATTERNS
    version = 2
    uses_transcription = True
    excluding_words = frozenset({"not", "don't"})

    def saved_utterances(self) -> list[str]:
        verbs = [
            *NON_IMPERATIVE_VERBS.split(" | "),
            "love",
            "loves",
            "miss",
            *self.get_frequent_verbs("PAST"),
        ]
        names = [word for word in self.vocabulary.subjects if word in self.vocabulary.names]
        utterances = self.build_in_scope_utterances(
            ["", "i", "you", "he", "she", "it", *names], verbs
        )
        return utterances + self.build_in_scope_utterances(verbs, ["it"])


SCHEME = SubjectsScheme
