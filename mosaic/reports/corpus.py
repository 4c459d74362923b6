"""The report on what was read from a corpus, with the coding check of each child."""

import shlex
from collections.abc import Callable
from contextlib import suppress

import pandas as pd

from mosaic.analysis import coding_check
from mosaic.corpus import Corpus
from mosaic.corpus import report as corpus_tables
from mosaic.errors import MosaicError
from mosaic.reports.report import DisplayTable, Report
from mosaic.results.study import Study


def build_corpus_report(corpus: Corpus, load_study: Callable[[str], Study]) -> Report:
    """Return the children, speakers, skipped files, cautions and coding checks of `corpus`.

    `load_study` returns the study of a child, given its name.
    """
    tables = [_build_count_table("Children", corpus_tables.build_children_table(corpus))]
    for child in corpus.children.values():
        speakers = corpus_tables.speakers_table(child)
        tables.append(_build_count_table(f"Utterances by speaker, for {child.name}", speakers))
    if corpus.skipped:
        tables.append(DisplayTable("Skipped files", corpus_tables.build_skipped_table(corpus)))
    sentences = [f"Caution: {caution}" for caution in corpus.cautions]
    for name in corpus.children:
        with suppress(MosaicError):  # an uncodable child has no coding to check
            warnings = describe_coding_warnings(load_study(name))
            sentences += [f"Coding check for {name}: {warning}" for warning in warnings]
    has_synthetic = any(child.synthetic for child in corpus.children.values())
    return Report(
        tables=tables,
        sentences=sentences,
        warnings=[f"{corpus.name} contains synthetic transcripts."] if has_synthetic else [],
    )


def describe_coding_warnings(study: Study, max_count: int | None = None) -> list[str]:
    """Describe the first `max_count` rows of the coding check, each with its remedy's option."""
    return [
        f"{coding_check.format_check_row(row)} "
        f"To apply it, use --{row['option']} {shlex.quote(row['value'])}"
        for row in coding_check.check(study).to_dict("records")[:max_count]
    ]


def _build_count_table(title: str, rows: pd.DataFrame) -> DisplayTable:
    return DisplayTable(title, rows, dict.fromkeys(rows.select_dtypes("number").columns, ","))
