"""Finiteness in wh-questions, after Freudenthal, Pine & Gobet (2005).

Questions are identified by their words, since the model's output has no question marks.
"""

from typing import ClassVar

from mosaic.coding.patterns import PRENOMINAL, THIRD_SINGULAR, PatternScheme, expand_patterns
from mosaic.coding.scheme import OUT_OF_SCOPE, Category

PATTERNS = [
    # "Where that flap" may have no verb. The finite forms are excluded too, to avoid a bias.
    *expand_patterns(OUT_OF_SCOPE, "WH", " | AUXILIARY", PRENOMINAL, "NOMINAL"),
    *expand_patterns(OUT_OF_SCOPE, "WH", PRENOMINAL, "FINITE-AUXILIARY NOMINAL"),
    *expand_patterns("finite", "WH", "FINITE-AUXILIARY", THIRD_SINGULAR, "MAIN"),
    *expand_patterns("finite", "WH", THIRD_SINGULAR, "FINITE-AUXILIARY MAIN | FINITE-MAIN"),
    *expand_patterns("non-finite", "WH", " | do | don't | have | haven't", THIRD_SINGULAR, "MAIN"),
    # In "what colour do you like", the noun is not the subject.
    *expand_patterns(OUT_OF_SCOPE, "what NOUN", "AUXILIARY", "i | you | we | they | he | she"),
]


class WhScheme(PatternScheme):
    """Codes a wh-question with a third singular subject as finite or non-finite.

    >>> import mosaic
    >>> mosaic.code(["where he go?", "where's he going?"], "wh")["category"].tolist()
    ['non-finite', 'finite']
    """

    name = "wh"
    title = "Finiteness in wh-questions"
    scope = "has a wh-word, a third singular subject and a main verb"
    categories: ClassVar = {
        "non-finite": Category(
            "non-finite",
            "No verb of the question is finite.",
            "where he go",
            error=True,
            wexler="predicted",
            why="On the theory, a child may leave tense out, in a question as in a statement.",
        ),
        "finite": Category("finite", "A verb of the question is finite.", "where's he going"),
    }
    headline = "non-finite"
    labels: ClassVar = {"non-finite": "Non-finite"}
    needs_questions = True
    patterns = PATTERNS
    version = 2
    uses_transcription = True

    def saved_utterances(self) -> list[str]:
        prefixes = ["what", "what's", "what does", "where", "where's", "where does"]
        verbs = self.get_frequent_verbs("BARE", "ING", "PARTICIPLE")
        return self.build_in_scope_utterances(prefixes, ["he", "she", "it", "that"], verbs)


SCHEME = WhScheme
