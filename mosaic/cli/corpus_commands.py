"""The commands `dashboard`, `utterances`, `report` and `save`."""

from argparse import Namespace
from itertools import chain
from pathlib import Path

from mosaic.cli.options import CorpusRequest, open_dataset, parse_setting
from mosaic.cli.terminal import (
    flush_notes,
    print_report,
    print_text,
    queue_notes,
    queue_synthetic_warning,
)
from mosaic.corpus.speakers import explain_missing_child
from mosaic.errors import InsufficientDataError, InvalidValueError
from mosaic.parallel import ALL_CORES
from mosaic.reports.corpus import build_corpus_report
from mosaic.results.archive import writer
lazy from mosaic.dashboard.server import serve  # imports Streamlit


def run_dashboard(options: Namespace) -> None:
    if options.port is not None and not 1 <= options.port <= 65535:
        raise InvalidValueError(f"--port must be from 1 to 65535, not {options.port}")
    sources = options.corpus or ["demo:manchester"]
    dataset = open_dataset(sources, group_by=options.group_by)
    child = dataset.resolve_child_name(options.child) if options.child else None
    flush_notes()
    serve(sources, dataset, child, options.group_by, options.port)


def run_utterances(options: Namespace) -> None:
    request = CorpusRequest(options)
    child = request.dataset.require_corpus().child(options.child)
    if child.synthetic:
        queue_synthetic_warning(child.name)
    if options.speaker == "input":
        lines = request.load_study().input_lines
    else:
        lines = list(chain.from_iterable(child.iter_child_lines()))
        if not lines:
            reason = explain_missing_child(child.labels)
            raise InsufficientDataError(f"{request.dataset.name}: {reason}")
    question_mark = "?" if options.question_marks else ""
    print_text(*(line.words + (question_mark if line.is_question else "") for line in lines))


def run_report(options: Namespace) -> None:
    request = CorpusRequest(options)
    print_report(build_corpus_report(request.dataset.require_corpus(), request.load_study))


def run_save(options: Namespace) -> None:
    setting = parse_setting(options)
    request = CorpusRequest(options)
    path = Path(options.output)
    studies = request.load_all_studies()
    rules = _split_names(options.rules)
    writer.save(
        studies,
        path,
        jobs=ALL_CORES,
        settings=[setting] if options.learning or rules is None else [],
        rules=rules,
        schemes=_split_names(options.schemes),
        credit=options.credit,
        period=request.period,
    )
    queue_notes(f"Saved {', '.join(study.about.name for study in studies)} to {path}.")
    queue_notes(writer.describe_renamed_children(studies))


def _split_names(text: str | None) -> list[str] | None:
    return None if text is None else text.replace(",", " ").split()
