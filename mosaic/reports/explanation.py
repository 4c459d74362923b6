"""The report on one utterance: its category, and how the model produces it."""

from mosaic.analysis.explanation import Explanation, explain
from mosaic.model import Setting
from mosaic.reports.report import Report
from mosaic.results import Results


def build_explanation_report(results: Results, utterance: str, setting: Setting) -> Report:
    """Return the coding of `utterance`, its derivation at `setting`, and the child's use of it."""
    explanation = explain(results, utterance, setting)
    sentences = [
        f"Utterance: {explanation.utterance}",
        f"Category: {explanation.category or 'none'}",
        explanation.reason,
        *_describe_derivation(explanation),
    ]
    if prefix := explanation.opening:
        sentences += [f"Longest saved beginning: {prefix.utterance}", *_describe_derivation(prefix)]
    for ngram, exposure, source in explanation.tabulate_learning_events(results).to_numpy():
        sentences.append(f"“{ngram}” was learned at {exposure}, from the input “{source}”.")
    sentences.append(explanation.child)
    return Report(sentences=list(filter(None, sentences)))


def _describe_derivation(explanation: Explanation) -> list[str]:
    route = [f"Route: {explanation.route or 'none'}"] if explanation.answered else []
    return [*route, *explanation.story, *explanation.limits]
