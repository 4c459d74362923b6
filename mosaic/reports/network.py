"""The report on one word or phrase in the model's network."""

from mosaic.analysis.neighbourhood import neighbourhood
from mosaic.errors import InvalidValueError
from mosaic.model import Setting
from mosaic.reports.report import Report
from mosaic.results import Results

_SAVED_RESULTS_WARNING = (
    "Saved results contain only two-word sequences, and the links among their first words."
)


def build_network_report(results: Results, phrase: str, setting: Setting) -> Report:
    """Return the overlaps of `phrase` or, under a rule with no links, the output that it starts.

    Raises:
        InvalidValueError: If the model has not learned `phrase` at `setting`.
    """
    has_links = setting.rule.has_links
    has_full_utterances = results.utterance_source.has_full_utterances
    node = neighbourhood(results, phrase, setting)
    if node is None:
        problem = "is not a node" if has_full_utterances or has_links else "starts no saved pair"
        raise InvalidValueError(f"{results.about.corpus}: {phrase!r} {problem} at this setting")
    return Report(
        data=node.overlaps if has_links else node.pieces,
        warnings=[] if has_full_utterances else [_SAVED_RESULTS_WARNING],
    )
