"""Pronoun case: the counts for the test of Pine et al. (2005)."""

from typing import ClassVar

from mosaic.coding.patterns import Pattern, PatternScheme, expand_patterns
from mosaic.coding.scheme import OUT_OF_SCOPE, Category

CASE_PAIRS = {"i": "me", "he": "him", "she": "her"}
"""Maps each nominative pronoun to its non-nominative counterpart."""
PRONOUN_FORMS = {
    "i": "i",
    "me": "me | my",
    "he": "he",
    "him": "him | his",
    "she": "she",
    "her": "her",
}
"""The alternatives that are coded as each pronoun. A genitive counts as non-nominative."""

_WITH_OBJECT = "ADJECTIVAL OBJECT-START"
_NO_AGREEMENT_REASON = (
    "On the theory, only agreement gives a subject its case, and this verb shows none."
)
_AGREEMENT_REASON = "On the theory, a verb that agrees always gives its subject the right case."


def _build_patterns(pronoun: str) -> list[Pattern]:
    forms = PRONOUN_FORMS[pronoun]
    return [
        # "My stocking" and "her broken car" are noun phrases. These verb forms are excluded after
        # every pronoun, or the rate would be biased. A participle with an object is a verb.
        *expand_patterns(OUT_OF_SCOPE, forms, " | BE | HAVE", "NOMINAL | ADJECTIVAL"),
        *expand_patterns(f"{pronoun}-agreeing", forms, "AGREEING", f" | {_WITH_OBJECT}"),
        *expand_patterns(f"{pronoun}-other", forms, "VERB"),
        *expand_patterns(f"{pronoun}-other", forms, " | BE | HAVE", _WITH_OBJECT),
    ]


def _format_pronoun(pronoun: str) -> str:
    return "I" if pronoun == "i" else pronoun


def _build_categories(nominative: str, non_nominative: str) -> dict[str, Category]:
    categories: dict[str, Category] = {}
    agreeing_verb = "am" if nominative == "i" else "does"
    for pronoun in nominative, non_nominative:
        words = " or ".join(
            f"“{_format_pronoun(word)}”" for word in PRONOUN_FORMS[pronoun].split(" | ")
        )
        agreeing = Category(
            pronoun,
            f"The subject is {words}, and the verb shows agreement.",
            f"{_format_pronoun(pronoun)} {agreeing_verb}",
            context=nominative,
        )
        other = Category(
            pronoun,
            f"The subject is {words}, and the verb shows no agreement.",
            f"{_format_pronoun(pronoun)} did",
            context=nominative,
        )
        if pronoun == non_nominative:
            agreeing = agreeing._replace(error=True, wexler="ruled out", why=_AGREEMENT_REASON)
            other = other._replace(error=True, wexler="predicted", why=_NO_AGREEMENT_REASON)
        categories |= {f"{pronoun}-agreeing": agreeing, f"{pronoun}-other": other}
    return categories


def _build_labels(nominative: str, non_nominative: str) -> dict[str, str]:
    labels = {}
    for pronoun, label in (
        (nominative, "Subject {}"),
        (non_nominative, non_nominative.capitalize() + "-for-{}"),
    ):
        labels[pronoun] = label.format(_format_pronoun(nominative))
        labels[f"{pronoun}-agreeing"] = f"{labels[pronoun]}, agreeing"
        labels[f"{pronoun}-other"] = f"{labels[pronoun]}, other verb"
    return labels


class PronounsScheme(PatternScheme):
    """Codes a subject pronoun's case, and whether its verb agrees.

    >>> import mosaic
    >>> mosaic.code(["me do it", "she's going"], "pronouns")["category"].tolist()
    ['me-other', 'she-agreeing']
    """

    name = "pronouns"
    title = "Pronoun case"
    scope = "starts with a verb after I, he, she, or one of those in the wrong case"
    categories: ClassVar = {**_build_categories(*pair) for pair in CASE_PAIRS.items()}
    headline = "me"
    labels: ClassVar = {**_build_labels(*pair) for pair in CASE_PAIRS.items()}
    patterns: ClassVar = [*_build_patterns(pronoun) for pronoun in PRONOUN_FORMS]
    version = 2
    uses_transcription = True

    def saved_utterances(self) -> list[str]:
        subjects = ["i", "me", "my", "he", "him", "his", "she", "her"]
        verbs = self.get_frequent_verbs("AUXILIARY", "BARE", "S-FORM", "ING", "PAST")
        return self.build_in_scope_utterances(subjects, verbs)


SCHEME = PronounsScheme
