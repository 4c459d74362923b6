"""The counts for one child and its model, computed from transcripts or loaded from an archive.

Every analysis takes a `Results`, which reads plain arrays and tables from a `Store`.
`counts.Counts` labels the arrays. It needs xarray, so it is not imported here.
"""

from mosaic.results.metadata import ChildMetadata
from mosaic.results.periods import Period, format_age_range, format_period_span
from mosaic.results.results import HasResults, Results, describe_period, get_results

__all__ = [
    "ChildMetadata",
    "HasResults",
    "Period",
    "Results",
    "describe_period",
    "format_age_range",
    "format_period_span",
    "get_results",
]
