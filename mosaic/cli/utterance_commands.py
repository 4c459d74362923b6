"""The commands `produce`, `code`, `audit`, `forms`, `explain` and `network`."""

import sys
from argparse import Namespace
from itertools import islice
from pathlib import Path

from mosaic.analysis import utterance_tables
from mosaic.cli.options import CorpusRequest, parse_choices, parse_setting
from mosaic.cli.terminal import print_csv, print_report, print_text, queue_notes
from mosaic.corpus import LAPTOP, decode_text
from mosaic.corpus.language import ENGLISH
from mosaic.corpus.limits import MB
from mosaic.corpus.utterance_reader import read_utterances
from mosaic.errors import ReadError, wrap_file_errors
from mosaic.model import Setting
from mosaic.reports.explanation import build_explanation_report
from mosaic.reports.network import build_network_report
from mosaic.results import Results

_PRINT_BATCH_SIZE = 10_000


def run_produce(options: Namespace) -> None:
    request = CorpusRequest(options)
    study = request.load_study()
    _, setting = _resolve_single_seed(request, parse_setting(options))
    # The rows are streamed, as there can be many millions. They bypass the CSV writer, which is
    # safe because cleaned words never need quoting or start a spreadsheet formula.
    lines = map(",".join, study.produce(setting, options.starting_with))
    print_text("utterance,route")
    while batch := "\n".join(islice(lines, _PRINT_BATCH_SIZE)):
        print_text(batch)


def run_code(options: Namespace) -> None:
    utterances = _read_utterances(options.file)
    if options.corpus:
        print_csv(utterance_tables.code(utterances, CorpusRequest(options).load_results()))
    else:
        choices = parse_choices(options)
        scheme = choices.get_scheme(ENGLISH).from_child(None, choices.build_default_vocabulary())
        print_csv(utterance_tables.code(utterances, scheme))
        queue_notes("Without --corpus, verbs come from the shipped table of the Manchester input.")


def _read_utterances(file: str) -> list[str]:
    """Return the utterances in `file`, or in standard input if `file` is "-"."""
    name = "standard input" if file == "-" else file
    path = Path(file)
    with wrap_file_errors(path), sys.stdin.buffer if file == "-" else path.open("rb") as stream:
        data = stream.read(LAPTOP.upload_mb * MB + 1)
    LAPTOP.check("upload_mb", len(data) / MB, name)
    utterances = read_utterances(name, decode_text(data, name), LAPTOP)
    if not utterances:
        raise ReadError(f"{name}: no utterances. Put one on each line.")
    return utterances


def run_audit(options: Namespace) -> None:
    request = CorpusRequest(options)
    print_csv(
        utterance_tables.audit(request.load_study(), request.period, everything=options.everything)
    )


def run_forms(options: Namespace) -> None:
    print_csv(utterance_tables.forms(CorpusRequest(options).load_results()))


def run_explain(options: Namespace) -> None:
    requested_setting = parse_setting(options)
    results, setting = _resolve_single_seed(CorpusRequest(options), requested_setting)
    print_report(build_explanation_report(results, options.utterance, setting))


def run_network(options: Namespace) -> None:
    requested_setting = parse_setting(options)
    results, setting = _resolve_single_seed(CorpusRequest(options), requested_setting)
    print_report(build_network_report(results, options.phrase, setting))


def _resolve_single_seed(request: CorpusRequest, setting: Setting) -> tuple[Results, Setting]:
    """Return the child's results, and `setting` with one seed and any `match` exposure resolved."""
    results = request.load_results()
    matched_setting = results.resolve_exposure(setting, request.period)
    resolved_setting = results.utterance_source.resolve_setting(matched_setting)
    if resolved_setting.seed != setting.seed:
        queue_notes(f"This output is from the model run with seed {resolved_setting.seed}.")
    return results, resolved_setting
