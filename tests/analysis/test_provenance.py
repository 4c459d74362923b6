"""Captions and downloads describe the child's stage and the model's input as they were."""

from pathlib import Path

import mosaic
from mosaic.analysis.provenance import Provenance
from tests.samples import make_study

WHOLE = mosaic.Choices(period="whole")
NO_QUESTIONS = mosaic.Setting.of(questions="dropped")


def test_a_stage_is_named_by_the_mlu_of_all_utterances():
    child = make_study(["he goes"], ["no"] * 8 + ["he go", "he go in there"], WHOLE)
    comparison = mosaic.compare(child)
    assert "MLU 1.4)" in comparison.get_provenance().format_caption()
    assert comparison.summary()["child"]["token_mlu"] == 1.4
    assert round(comparison.summary()["child"]["mlu"], 2) == 2.33


def test_an_older_file_has_only_the_type_based_mlu():
    path = Path(__file__).parents[1] / "saved" / "format-2-synthetic.mosaic"
    older = next(iter(mosaic.open_results(path).values()))
    comparison = mosaic.compare(older)
    assert (
        f"type-based MLU {comparison.period.mlu:.1f})"
        in comparison.get_provenance().format_caption()
    )
    assert comparison.summary()["child"]["token_mlu"] is None


def test_input_with_no_question_marks_is_not_said_to_lose_its_questions():
    comparison = mosaic.compare(
        make_study(["he goes", "does he go"], ["he go"], WHOLE), NO_QUESTIONS
    )
    provenance = Provenance.from_table(comparison.table())
    assert "questions none marked" in provenance.format_caption()
    assert provenance.to_columns()["setting:questions"] == "none marked"
    assert "heard all of its input" in " ".join(provenance.notes)
    assert comparison.summary()["setting"]["questions"] == "heard"


def test_input_with_question_marks_loses_its_questions():
    comparison = mosaic.compare(
        make_study(["he goes", "does he go ?"], ["he go"], WHOLE), NO_QUESTIONS
    )
    assert "questions dropped" in comparison.get_provenance().format_caption()
