"""The terms that the pages use. Each is explained here, once."""

import re

GLOSSARY = {
    "in scope": "The utterances that are coded. In English they start with a subject such as he, "
    "she, it or a name, and a verb follows. In other languages they are statements with a main "
    "verb. Each distinct utterance counts once.",
    "optional infinitive": "A verb with no tense where an adult would give it one, as in “he go”.",
    "case error": "Him, her or his as a subject, as in “her does”.",
    "agreement": "A verb's matching its subject, as in “she does” and “they do”.",
    "fit": "How far the model's shares are from the child's, in percentage points. It is the root "
    "mean square gap over the groups, so 0 is best.",
    "groups": "The few kinds of utterance that fit is measured over. The paper has four: no error, "
    "optional infinitive, case, and other tense or agreement.",
    "coverage": "The share of the child's utterances in scope that the model can say too.",
    "output size": "How many distinct utterances in scope the model can say. Nothing "
    "checks that they make sense, and a very large output is mostly nonsense.",
    "rote": "Said just as it was learned: these words stood together in the input.",
    "generated": "Put together by the model, and not learned as a whole.",
    "input": "The adult's speech that the model hears.",
    "node": "One sequence of words that the model has learned.",
    "test link": "A word that the model has learned can follow a node.",
    "generative link": "A bridge between two nodes that are used alike. The model can start an "
    "utterance at one and finish it from the other.",
    "overlap": "How alike two nodes are. In the rules of 2000 it is the number of next words that "
    "they share. In the rule of 2004 it is the share of their neighbours.",
    "threshold": "The overlap that two nodes need to be linked. For defaulting, the share of a "
    "verb's uses that one form needs.",
    "MLU": "Mean length of utterance, in words, over all of the child's intelligible utterances.",
    "type-based MLU": "MLU over distinct utterances, so it is higher than the usual MLU. A model "
    "has no frequencies, so it is matched to a child by this.",
    "pass": "One hearing of the whole input.",
    "seed": "The later rules learn at random. A seed fixes one run, and figures are means of five.",
    "shaky": "Resting on under 30 utterances, and so not to be trusted.",
    "ending": "The last words of an utterance, which the later rules learn first.",
    "join": "A first word put before an ending, with what lay between left out: “he” + “go home”, "
    "from “he can go home”.",
    "anchored": "The rule of 2015 says an ending only if its first word starts some statement. A "
    "join's first word must end some statement, and its second must start one.",
    "defaulting": "Using a verb's commonest form in place of a rarer one, as “go” for “goes”.",
    "non-finite": "Without tense: an infinitive, a participle or a gerund.",
    "compound": "An utterance with a finite verb and a non-finite one, as in “he can go”.",
    "ambiguous": "A form that can be read with tense or without, as “put” in “he put it there”.",
    "baseline": "A simple rival to the model. "
    "A model that fits no better than one explains little.",
    "noise floor": "The fit to expect between a child and a resample of that child's own speech.",
    "Wexler's theory": "Wexler (1994) holds that children know the grammar, but for a while may "
    "leave tense out. So it predicts some errors and rules others out.",
    "variational learner": "The theory of Legate & Yang (2007). A child weighs a grammar with "
    "tense against one without, and each verb that is heard to show tense counts for the first.",
    "rival": "Any other account of the child's speech, such as the output of your own model.",
    "synthetic": "Made up by a script. No real child or adult said it.",
}

_BY_SPELLING = {term.lower(): term for term in GLOSSARY}
_LONGEST_FIRST = "|".join(sorted(GLOSSARY, key=len, reverse=True))
TERM = re.compile(rf"(?<![\w-])(?P<term>{_LONGEST_FIRST})(?:e?s)?(?![\w-])", re.IGNORECASE)
"""A term or its plural, as a whole word."""


def term_of(match: re.Match[str]) -> str:
    return _BY_SPELLING[match["term"].lower()]
