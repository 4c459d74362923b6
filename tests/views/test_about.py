"""The About page agrees with the paper's coding scheme on what Wexler's theory predicts."""

import re

import pytest

from mosaic.coding.choices import Choices
from mosaic.coding.schemes.paper import PaperScheme
from tests.views.shown import Shown


@pytest.mark.parametrize(
    ("phrase", "expected"), [("It predicts", "predicted"), ("It rules out", "ruled out")]
)
def test_the_examples_have_the_prediction_that_the_page_states(phrase, expected):
    scheme = PaperScheme(Choices().build_default_vocabulary())
    [sentence] = re.findall(rf"{phrase} [^.]*“[^.]*\.", Shown("about").text)
    examples = re.findall(r"“(.*?)”", sentence)
    assert {scheme.categories[scheme.code_utterance(example)].wexler for example in examples} == {
        expected
    }
