"""Making saved results."""

from pathlib import PurePosixPath

from mosaic.analysis.provenance import Provenance, sanitize_file_name
from mosaic.corpus.periods import PERIODS, format_period_title
from mosaic.formatting import join_names
from mosaic.results.archive import writer
from mosaic.results.archive.parts import ARCHIVE_SUFFIX
from mosaic.results.dataset import filter_codable_children
from mosaic.results.study import Study
from mosaic.views.command_lines import build_command
from mosaic.views.controls import text_field
from mosaic.views.document import Download, View, node, pack, warning
from mosaic.views.selection import Selection

LABEL = "Download saved results"
ABOUT = (
    "Saved results hold counts for every child, rule and scheme, with short examples but no "
    "transcript lines, and no name but the child's. Anyone can open them on this page, and a lab "
    "can host them. Making them takes some seconds for each child."
)


def view(selection: Selection) -> View:
    dataset = selection.dataset
    name = sanitize_file_name(PurePosixPath(dataset.name).stem) + ARCHIVE_SUFFIX
    if not dataset.corpus:
        as_it_came = Download(LABEL, lambda: (name, dataset.archive_bytes), _lacks(selection))
        return View([pack(node("p", ABOUT))], {"save": as_it_came})
    credit = selection.address.get("credit")
    period = selection.period if selection.period in PERIODS else dataset.get_default_period()

    by_name, left_out = filter_codable_children(
        dataset.child_names, lambda child: selection.study_of(child, selection.input_from)
    )
    studies = list(by_name.values())

    def file() -> tuple[str, bytes]:
        plan = writer.SavePlan.from_studies(
            studies, [selection.asked], credit=credit, period=period
        )
        return name, writer.build_archive(studies, plan, selection.jobs)

    provenance = _provenance(selection, studies, period, credit)
    renamings = writer.describe_renamed_children(studies)
    input_from = selection.input_from
    part = pack(
        node("p", ABOUT),
        text_field("Credit for the corpus, and its licence", "credit", credit),
        input_from
        and warning(f"In these results every model hears the input from {input_from.name}."),
        renamings and node("p", renamings),
        *(warning(f"Left out: {reason}") for reason in left_out),
    )
    return View(
        [part],
        {"save": Download(LABEL, file, leaves_out=_lacks(selection))},
        [build_command(selection, "save", provenance, "-o", f"results{ARCHIVE_SUFFIX}")],
    )


def _provenance(selection: Selection, studies: list[Study], period: str, credit: str) -> Provenance:
    asked = selection.asked
    if writer.is_saved_by_default(asked):
        provenance = Provenance.from_results(studies, period=period)
    else:
        sliders = [slider.key for slider in asked.rule.swept_parameters]
        provenance = Provenance.from_results(
            studies, asked, period, excluded_keys=[*sliders, "seed"]
        )
    return provenance.with_options(credit=credit) if credit else provenance


def _lacks(selection: Selection) -> str:
    lacks = []
    asked = selection.asked
    if selection.period not in PERIODS:
        lacks.append(
            f"the {format_period_title(selection.period)}, since it holds only the named periods"
        )
    if selection.address.get("pin"):
        lacks.append("which model is pinned")
    if not set(asked.seeds) <= set(asked.rule.seeds):
        lacks.append(f"seed {asked.seed}")
    return f"This file leaves out {join_names(lacks)}." if lacks else ""
