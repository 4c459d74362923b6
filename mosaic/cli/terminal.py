"""Terminal output: data on standard output, and notes and a progress bar on standard error."""

import errno
import io
import os
import sys
from argparse import Namespace
from collections.abc import Callable

import pandas as pd

# A command that draws no table or progress bar does not import rich.
lazy from rich.console import Console
lazy from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn
lazy from rich.table import Column, Table
lazy from rich.text import Text

from mosaic.csv_output import to_csv
from mosaic.errors import FileAccessError
from mosaic.plugins import wrap_plugin_errors
from mosaic.progress import capture_progress
from mosaic.reports.report import DisplayTable, Report
lazy from mosaic.reports.corpus import describe_coding_warnings
lazy from mosaic.results.study import Study

MAX_CODING_WARNING_COUNT = 3
_PROGRESS_BAR_WIDTH = 20
_MAX_TABLE_WIDTH = 1000


class _ProgressBar:
    """A transient progress bar on standard error, shown only if that is a terminal."""

    def __init__(self) -> None:
        self._display: Progress | None = None

    def update(self, fraction: float, description: str) -> None:
        if self._display is not None:
            [task_id] = self._display.task_ids
            self._display.update(task_id, completed=fraction, description=description)
        elif fraction < 1 and sys.stderr.isatty():
            self._display = Progress(
                BarColumn(_PROGRESS_BAR_WIDTH),
                TaskProgressColumn(),
                # A description can contain the name of a file or a child, so it is not markup.
                TextColumn(
                    "{task.description}", markup=False, table_column=Column(no_wrap=True, ratio=1)
                ),
                console=Console(stderr=True),
                expand=True,
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._display.add_task(description, total=1)
            self.update(fraction, description)
            self._display.start()

    def clear(self) -> None:
        """Erase the bar, until the next `update`."""
        if self._display is not None:
            self._display.live.stop()
            self._display = None


_progress_bar = _ProgressBar()
_queued_notes: list[str] = []


def execute_command(command: Callable[[Namespace], None], options: Namespace) -> None:
    """Call `command` with `options` under a progress bar, and print its notes if it succeeds."""
    _queued_notes.clear()
    try:
        with capture_progress(_progress_bar.update), wrap_plugin_errors():
            command(options)
        sys.stdout.flush()
    except OSError as error:
        # Otherwise the flush of standard output at exit would fail too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A pipe closed by a reader such as `head` is not a failure. Windows reports it as EINVAL.
        if error.filename or error.errno not in (errno.EPIPE, errno.EINVAL):
            name = error.filename or "standard output"
            raise FileAccessError(f"{name}: {error.strerror}") from None
    finally:
        _progress_bar.clear()
    flush_notes()


def queue_notes(*notes: str) -> None:
    """Queue the non-empty `notes` until the command succeeds, so that a failure is one line."""
    _queued_notes.extend(filter(None, notes))


def queue_synthetic_warning(name: str) -> None:
    queue_notes(f"{name} is synthetic: no real child or adult said this.")


def queue_coding_warnings(study: Study) -> None:
    if warnings := describe_coding_warnings(study, MAX_CODING_WARNING_COUNT):
        queue_notes("Coding check (mosaic report gives it in full):", *warnings)


def flush_notes() -> None:
    """Print each distinct queued note to standard error, and empty the queue."""
    _progress_bar.clear()
    for note in dict.fromkeys(_queued_notes):
        print(note, file=sys.stderr)
    _queued_notes.clear()


def print_text(*lines: str) -> None:
    _progress_bar.clear()
    print(*lines, sep="\n")


def print_csv(table: pd.DataFrame) -> None:
    print_text(to_csv(table).removesuffix("\n"))


def print_report(report: Report) -> None:
    """Print `report.data` as CSV if it has any, and otherwise its caption, tables and sentences.

    Warnings and notes, and any sentences that accompany a CSV, go to standard error.
    """
    queue_notes(*report.warnings)
    if report.data is not None:
        print_csv(report.data)
        queue_notes(*report.sentences)
    else:
        blocks = [report.caption, *map(format_table, report.tables), "\n".join(report.sentences)]
        print_text("\n\n".join(filter(None, blocks)))
    queue_notes(*report.notes)


def format_table(table: DisplayTable) -> str:
    """Return `table` as aligned plain text."""
    grid = Table(box=None, pad_edge=False)
    for heading in table.rows.columns:
        grid.add_column(Text(heading), justify="right" if heading in table.formats else "left")
    formats = [table.formats.get(heading, "") for heading in table.rows.columns]
    for row in table.rows.itertuples(index=False):
        cells = zip(row, formats, strict=True)
        grid.add_row(*(Text("–" if pd.isna(cell) else format(cell, spec)) for cell, spec in cells))
    console = Console(file=io.StringIO(), width=_MAX_TABLE_WIDTH, color_system=None)
    with console.capture() as capture:
        console.print(grid)
    lines = [table.title, *map(str.rstrip, capture.get().splitlines())]
    return "\n".join(lines).strip("\n")
