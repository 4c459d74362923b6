"""The commands that compare children with the model."""

import json
from argparse import Namespace

import mosaic
from mosaic.analysis.languages import CROSS_LINGUISTIC_RULE
from mosaic.cli.options import CorpusRequest, load_rivals, parse_setting
from mosaic.cli.terminal import print_report, print_text, queue_coding_warnings, queue_notes
from mosaic.coding.schemes import FINITENESS, PAPER
from mosaic.parallel import ALL_CORES
from mosaic.reports.claims import build_claims_report
from mosaic.reports.comparison import (
    build_comparison_json,
    build_comparison_report,
    list_comparison_warnings,
)
from mosaic.reports.development import build_development_report
from mosaic.reports.landscape import build_landscape_report, build_sweep_report
from mosaic.reports.languages import build_languages_report
from mosaic.reports.predictions import build_predictions_report, build_samples_report
from mosaic.reports.verbs import build_verbs_report
from mosaic.results import Results
from mosaic.results.transcripts.precompute import precompute_grids


def run_compare(options: Namespace) -> None:
    setting = parse_setting(options)
    rivals = load_rivals(options)
    request = CorpusRequest(options)
    comparison = mosaic.compare(request.load_results(), setting, request.period, rivals=rivals)
    if options.json:
        print_text(json.dumps(build_comparison_json(comparison), indent=2))
        queue_notes(*list_comparison_warnings(comparison))
        return
    print_report(build_comparison_report(comparison, setting))
    if request.dataset.corpus:
        queue_coding_warnings(request.load_study())


def run_sweep(options: Namespace) -> None:
    setting = parse_setting(options)
    print_report(build_sweep_report(CorpusRequest(options).load_results(), setting))


def run_landscape(options: Namespace) -> None:
    kinds = [options.category] if options.category else []
    comparison = _load_comparison(options)
    print_report(build_landscape_report(comparison, kinds, pareto_only=options.unbeaten))


def run_development(options: Namespace) -> None:
    setting = parse_setting(options)
    rivals = load_rivals(options)
    print_report(build_development_report(CorpusRequest(options).load_results(), setting, rivals))


def run_predictions(options: Namespace) -> None:
    comparison = _load_comparison(options)
    if options.samples is None:
        print_report(build_predictions_report(comparison))
    else:
        print_report(build_samples_report(comparison, options.samples))


def run_claims(options: Namespace) -> None:
    request = CorpusRequest(options, every_child=True)
    children = request.load_all_results(request.period, PAPER)
    child = request.load_results(options.child) if options.child else children[0]
    print_report(build_claims_report(child, children, request.period))


def run_languages(options: Namespace) -> None:
    setting = parse_setting(options, CROSS_LINGUISTIC_RULE)
    children = [
        *mosaic.open_results(mosaic.LANGUAGES).values(),
        mosaic.open_results(mosaic.MANCHESTER)["Anne"],
    ]
    if options.corpus:
        user_children = CorpusRequest(options).load_all_results("whole", FINITENESS)
        precompute_grids(user_children, [setting], ALL_CORES)
        shipped_keys = set(map(_get_child_key, children))
        children += [child for child in user_children if _get_child_key(child) not in shipped_keys]
    print_report(build_languages_report(children, setting, options.period))


def run_verbs(options: Namespace) -> None:
    setting = parse_setting(options, CROSS_LINGUISTIC_RULE)
    request = CorpusRequest(options, every_child=options.pool)
    period = options.period or "whole"
    if not options.pool:
        print_report(build_verbs_report(request.load_results(), setting, period))
        return
    children = request.load_all_results(period, FINITENESS)
    selected_child = request.load_results(options.child) if options.child else children[0]
    language = selected_child.about.language
    pooled_children = [child for child in children if child.about.language == language]
    print_report(build_verbs_report(pooled_children, setting, period))


def run_export(options: Namespace) -> None:
    setting = parse_setting(options)
    request = CorpusRequest(options)
    results = request.load_results()
    mosaic.export(results, options.output, setting, request.period, credit=options.credit)
    queue_notes(f"Wrote {options.output}.")


def _load_comparison(options: Namespace) -> mosaic.Comparison:
    setting = parse_setting(options)
    request = CorpusRequest(options)
    return mosaic.compare(request.load_results(), setting, request.period)


def _get_child_key(child: Results) -> tuple[str, str]:
    return child.about.corpus, child.about.name
