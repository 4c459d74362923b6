"""The `children` command, whose `--table` option selects a report."""

from argparse import Namespace

from mosaic.analysis.fit_table import ACROSS_DEVELOPMENT
from mosaic.cli.options import CorpusRequest, load_rivals, parse_setting
from mosaic.cli.terminal import print_report
from mosaic.coding.schemes import PRONOUNS
from mosaic.errors import InvalidValueError
from mosaic.model import Setting
from mosaic.parallel import ALL_CORES
from mosaic.reports.children import (
    build_children_report,
    build_proportions_report,
    build_rules_report,
)
from mosaic.reports.pronoun_case import build_case_test_report
from mosaic.reports.standings import build_standings_report


def run_children(options: Namespace) -> None:
    setting, rivals = parse_setting(options), load_rivals(options)
    if options.table == "case" and rivals:
        raise InvalidValueError("--table case takes no --rival")
    if options.table == "standings" and (
        setting != Setting.of() or options.period or options.scheme
    ):
        raise InvalidValueError(
            "--table standings has every rule and scheme, and its own periods; "
            "omit --period, --scheme and the model's options"
        )
    request = CorpusRequest(options)
    period = request.period
    saved_periods = {child.about.choices.period for child in request.dataset.saved_results.values()}
    # None selects each child's own period. Saved results may hold a different one for each.
    common_period = period if options.period or len(saved_periods) < 2 else None
    match options.table:
        case "case":
            children = request.load_all_results(common_period, PRONOUNS)
            report = build_case_test_report(children, setting, common_period)
        case "standings":
            report = build_standings_report(request.load_all_results("whole"), rivals, ALL_CORES)
        case "development":
            children = request.load_all_results("whole")
            report = build_rules_report(children, setting, ACROSS_DEVELOPMENT, rivals, ALL_CORES)
        case "rules":
            children = request.load_all_results(period)
            report = build_rules_report(children, setting, period, rivals, ALL_CORES)
        case "fits":
            children = request.load_all_results(common_period)
            report = build_children_report(children, setting, common_period, rivals, ALL_CORES)
        case _:
            children = request.load_all_results(period)
            report = build_proportions_report(children, setting, period, rivals, ALL_CORES)
    print_report(report)
