"""Morpheme omission: third singular -s, the auxiliary and the copula, in obligatory contexts."""

from typing import ClassVar

from mosaic.coding.patterns import PRENOMINAL, THIRD_SINGULAR, PatternScheme, expand_patterns
from mosaic.coding.scheme import OUT_OF_SCOPE, Category

SUBJECT = f"PRONOUN | {THIRD_SINGULAR}"
# "Me", "him" and "her" take no copula: "her a drink" is the end of "give her a drink".
COPULA_SUBJECT = "i | you | he | she | it | we | they | this | that | these | those"
COPULA_SUBJECT += " | this one | that one"
# After "this" or "that" an adjective may be part of the subject: "that big one".
ADJECTIVE_SUBJECT = "i | you | he | she | it | we | they | this one | that one"
COMPLEMENT = "ARTICLE OTHER | ARTICLE DEGREE | DEGREE OTHER | POSSESSIVE | NAME 's"

PATTERNS = [
    # "This flap" may be a noun phrase. "This flaps" is excluded too, or the rate would be biased.
    *expand_patterns(OUT_OF_SCOPE, f"{PRENOMINAL} | these | those", " | BE | HAVE", "NOMINAL"),
    # An adult's name with a bare verb may be a request. And here "has" and "does" are auxiliaries.
    *expand_patterns(OUT_OF_SCOPE, "REQUESTED", "BARE"),
    *expand_patterns(OUT_OF_SCOPE, THIRD_SINGULAR, "do | does | have | has", "got | gotta"),
    *expand_patterns("s-omitted", THIRD_SINGULAR, "BARE"),
    *expand_patterns("s-supplied", THIRD_SINGULAR, "S-FORM"),
    *expand_patterns("auxiliary-omitted", SUBJECT, "ING | PARTICIPLE"),
    *expand_patterns("auxiliary-supplied", SUBJECT, "BE | HAVE", "ING | PARTICIPLE"),
    *expand_patterns("copula-omitted", COPULA_SUBJECT, COMPLEMENT),
    *expand_patterns("copula-omitted", ADJECTIVE_SUBJECT, "ADJECTIVE"),
    *expand_patterns("copula-supplied", COPULA_SUBJECT, "BE", COMPLEMENT),
    *expand_patterns("copula-supplied", ADJECTIVE_SUBJECT, "BE", "ADJECTIVE"),
    *expand_patterns(OUT_OF_SCOPE, THIRD_SINGULAR, "do | does | have | has", "VERB"),
]

_OPTIONAL_TENSE_REASON = (
    "On the theory, a child may leave tense out, and these words and endings carry it."
)


def _define_omitted(context: str, meaning: str, example: str) -> Category:
    group = f"{context}-omitted"
    return Category(group, meaning, example, True, "predicted", _OPTIONAL_TENSE_REASON, context)


def _define_supplied(context: str, meaning: str, example: str) -> Category:
    return Category(f"{context}-supplied", meaning, example, context=context)


class OmissionsScheme(PatternScheme):
    """Codes each obligatory context as supplied or omitted.

    >>> import mosaic
    >>> mosaic.code(["I going", "that's mine"], "omissions")["category"].tolist()
    ['auxiliary-omitted', 'copula-supplied']
    """

    name = "omissions"
    title = "Morpheme omission"
    scope = "has a subject and then needs -s, an auxiliary or a copula"
    categories: ClassVar = {
        "s-omitted": _define_omitted("s", "A third singular subject has a bare verb.", "he go"),
        "s-supplied": _define_supplied(
            "s", "A third singular subject has a verb with -s.", "he goes"
        ),
        "auxiliary-omitted": _define_omitted(
            "auxiliary", "An -ing form or a participle has no auxiliary.", "I going"
        ),
        "auxiliary-supplied": _define_supplied(
            "auxiliary", "An -ing form or a participle has its auxiliary.", "I'm going"
        ),
        "copula-omitted": _define_omitted(
            "copula", "No form of “be” joins a pronoun to what is said of it.", "that mine"
        ),
        "copula-supplied": _define_supplied(
            "copula", "A form of “be” joins a pronoun to what is said of it.", "that's mine"
        ),
    }
    headline = "auxiliary-omitted"
    labels: ClassVar = {"s-omitted": "Ending -s omitted", "s-supplied": "Ending -s supplied"}
    patterns = PATTERNS
    version = 2
    uses_transcription = True

    def saved_utterances(self) -> list[str]:
        subjects = ["i", "i'm", "you", "you're", "he", "he's", "it", "it's", "that", "that's"]
        complements = ["mine", "yours", "big", "cold", "hot", "nice", "too big"]
        predicates = [*self.get_frequent_verbs("BARE", "S-FORM", "ING", "PARTICIPLE"), *complements]
        return self.build_in_scope_utterances(subjects, predicates)


SCHEME = OmissionsScheme
