"""The report of `mosaic claims`."""

from collections.abc import Sequence

from mosaic.analysis.claims import evaluate_claims
from mosaic.reports.report import Report
from mosaic.results import Results


def build_claims_report(
    child: Results, children: Sequence[Results], period: str | None = None
) -> Report:
    """Return the paper's claims, evaluated for `child` and over `children` in `period`.

    The report has no sentences, since each finding is a value in the table.
    """
    return Report(data=evaluate_claims(child, children, period))
