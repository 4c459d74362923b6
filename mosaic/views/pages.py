"""The pages: what each is for, and which controls it obeys."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from mosaic.analysis.languages import CROSS_LINGUISTIC_RULE

_USUAL_CONTROLS = "data child period learning scheme input"


class Page(NamedTuple):
    group: str
    title: str
    question: str
    guide: str
    """How to read it."""
    controls: str = _USUAL_CONTROLS
    """Those of the sidebar that bear on it."""
    defaults: Mapping[str, str] = MappingProxyType({})
    swept: bool = False
    """Whether it needs every setting counted. Until they are, it shows the current one."""


FIRST_PAGE = "compare"
FIRST_PAGE_ALSO = ("", "home")
"""Other addresses of the first page."""

_START = "Start here"
_WHY = "Why it says that"
_HOW_FAR = "How far it holds"
_MORE = "More"
_WITH_CATEGORY = f"{_USUAL_CONTROLS} category"
_OF_WORDS = f"{_USUAL_CONTROLS} one-seed"
PAGES = {
    "compare": Page(
        _START,
        "Compare",
        "Does the model make the child's errors?",
        "MOSAIC is a model of how children learn grammar: it hears a parent's speech, remembers "
        "and links sequences of words, and then speaks. Drag a slider or press Play, and see how "
        "near its errors, such as “he go”, come to the child's.",
        controls=_WITH_CATEGORY,
        swept=True,
    ),
    "landscape": Page(
        _START,
        "Fit landscape",
        "At which setting does the model fit best?",
        "Each cell is one position of the two sliders. Click a cell to go there. Read fit together "
        "with coverage and output size, since a close fit can be made of nonsense.",
        controls=_WITH_CATEGORY,
        swept=True,
    ),
    "explain": Page(
        _WHY,
        "Explain",
        "How does the model come by an utterance?",
        "Type an utterance. The page says whether the model can say it, by rote or as something "
        "generated, and how far the sliders can move before that changes.",
        controls=_OF_WORDS,
    ),
    "network": Page(
        _WHY,
        "Network",
        "What has the model learned about a word?",
        "Choose a word to see what it is linked or joined to. Further down, watch the model learn "
        "from sentences of your own, one node at a time.",
        controls=_OF_WORDS,
    ),
    "predictions": Page(
        _WHY,
        "Predictions",
        "Who makes the errors that a grammar theory rules out?",
        "Wexler's theory says that children know the grammar, and only leave tense out. MOSAIC has "
        "no grammar. The tables count each kind of utterance for the child and for the model.",
    ),
    "development": Page(
        _HOW_FAR,
        "Development",
        "Do the model's errors fade as the child's do?",
        "The child's recordings are cut into fifths. Each is set against the model that has heard "
        "the same input, or under the later rules has the same type-based MLU. Compare the slopes.",
        controls="data child learning scheme input category",
        swept=True,
    ),
    "children": Page(
        _HOW_FAR,
        "Children",
        "Does it hold for other children, and beat simpler accounts?",
        "Each child has a model of its own, trained on that child's input. A good model should "
        "follow the differences between children, and have a closer fit than any baseline.",
        controls="data period learning scheme category",
    ),
    "languages": Page(
        _HOW_FAR,
        "Languages",
        "Does one learner give each language its own rate of errors?",
        "Children leave tense out more in some languages than in others. MOSAIC learns the last "
        "words of an utterance first, so it should err most where the input most often ends in a "
        "non-finite verb. Children and models are compared at the same type-based MLU.",
        controls="data learning",
        defaults={"learning": CROSS_LINGUISTIC_RULE, "scheme": "finiteness"},
    ),
    "verbs": Page(
        _HOW_FAR,
        "Verbs",
        "Do children err most with the verbs that they hear in compounds?",
        "If “he go” is “he can go” with a word missing, a verb that is often heard in a compound "
        "should often lack its tense. MOSAIC predicts points that rise to the right, and a theory "
        "about the whole grammar predicts no slope. Click a verb for its counts.",
        controls="data child period learning input one-seed",
        defaults={"learning": CROSS_LINGUISTIC_RULE, "period": "whole", "scheme": "finiteness"},
    ),
    "corpus": Page(
        _MORE,
        "Corpus",
        "What was read, and how is it coded?",
        "Add your own transcripts, check each coded utterance against its line, change the choices "
        "and save the results.",
        controls="data child period scheme",
    ),
    "about": Page(
        _MORE,
        "About",
        "What is MOSAIC, and which of the paper's claims hold?",
        "This page gives the model, the method, each claim with its figure, and what to cite.",
        controls="",
    ),
}
