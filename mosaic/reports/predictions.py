"""The reports of `mosaic predictions`: the paper's Table 1, and its two samples."""

from mosaic.analysis.comparison import Comparison
from mosaic.analysis.predictions import predictions, samples
from mosaic.formatting import format_count
from mosaic.reports.comparison import list_comparison_warnings
from mosaic.reports.report import Report

EXAMPLE_COUNT = 2
"""The number of examples of a category from the child, and from each of the model's routes."""


def build_predictions_report(comparison: Comparison) -> Report:
    """Return each category's status in Wexler's theory, with its counts and examples."""
    table = predictions(comparison, EXAMPLE_COUNT)
    return Report(data=table, warnings=list_comparison_warnings(comparison))


def build_samples_report(comparison: Comparison, seed: int) -> Report:
    """Return the child's counts and those of two samples of the model's, drawn with `seed`."""
    return Report(
        data=samples(comparison, seed),
        warnings=list_comparison_warnings(comparison),
        notes=[describe_sampled_output(comparison)],
    )


def describe_sampled_output(comparison: Comparison) -> str:
    """Return the size and the generated proportion of the output that `samples` draws from."""
    if not comparison.counts.output_size.all():
        qualifier = " with some seeds" if comparison.counts.output_size.any() else ""
        return f"The samples are empty, since the model has no analysed utterances{qualifier}."
    utterances = format_count(comparison.get_measure("output_size"), "utterance")
    generated = comparison.get_measure("generated_share")
    text = f"The samples are drawn from {utterances}, of which {generated:.1%} are generated."
    if len(comparison.setting.seeds) > 1:
        text += " These are means over the seeds, whose outputs are pooled for sampling."
    return text
