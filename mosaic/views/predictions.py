"""Predictions: the paper's Table 1, of what Wexler's theory allows and who says it."""

from functools import partial

from mosaic.analysis.comparison import Comparison, compare
from mosaic.analysis.predictions import predictions, sample_examples_by_source, samples
from mosaic.analysis.pronoun_case import CHILD_SPEAKER, MODEL_SPEAKER, case_test
from mosaic.analysis.provenance import Provenance
from mosaic.coding.scheme import Category
from mosaic.coding.schemes import PRONOUNS
from mosaic.reports.predictions import EXAMPLE_COUNT, describe_sampled_output
from mosaic.reports.pronoun_case import describe_case_test
from mosaic.results.dataset import filter_codable_children
from mosaic.views import frame, measures
from mosaic.views.command_lines import build_command
from mosaic.views.controls import checked_field
from mosaic.views.document import (
    TOTAL,
    Node,
    View,
    csv_download,
    explained,
    heading,
    lead,
    link,
    node,
    note,
    pack,
    table,
    warning,
)
from mosaic.views.selection import Selection

MOST_SEED = 10**9 - 1
SECTIONS = {
    "ruled out": "Errors that Wexler's theory rules out",
    "predicted": "Errors that it predicts",
    "": "All else",
}
ABOUT_THE_TEST = (
    "The rate by chance is the share of agreeing verbs after either pronoun of the pair, such as "
    "“she” and “her”. There are enough utterances to tell if that rate, over so many uses of the "
    "wrong case, would be significantly above 10%. Each model hears its own child's input."
)
TERMS = [
    "Wexler's theory",
    "optional infinitive",
    "case error",
    "rote",
    "generated",
    "in scope",
    "fit",
]


def view(selection: Selection) -> View:
    comparison = compare(selection.results, selection.setting, selection.period)
    shown = selection.address.number("each", EXAMPLE_COUNT, measures.MOST_EXAMPLES)
    seed = selection.address.number("sample", 0, MOST_SEED)
    provenance = comparison.get_provenance()
    examples = _examples(comparison, shown)
    page = node(
        "section",
        measures.shaky_child(selection, comparison),
        frame.caption(provenance),
        *_tables(comparison),
        *_samples(selection, comparison, seed),
        heading("Examples"),
        *examples,
        measures.why_no_words(comparison, shown),
        measures.more_button("each", shown, EXAMPLE_COUNT),
        measures.needs_transcripts(selection, "Whole utterances need transcripts."),
        style="on-release",
    )
    counts = partial(predictions, comparison, EXAMPLE_COUNT)
    of_case = _test_of_case(selection) if selection.scheme_name == PRONOUNS else View()
    return View(
        parts=[frame.slider_part(selection), *of_case.parts, pack(page)],
        downloads=csv_download("Download the counts", "predictions", counts)
        | csv_download("Download the samples", "samples", partial(samples, comparison, seed))
        | of_case.downloads,
        commands=[
            build_command(selection, "predictions", provenance),
            build_command(selection, "predictions", provenance.with_options(samples=seed)),
            *of_case.commands,
        ],
        notes=[provenance.credit],
        terms=TERMS,
    )


def _test_of_case(selection: Selection) -> View:
    compared, left_out = filter_codable_children(
        selection.dataset.child_names, selection.results_of, selection.period
    )
    tests = case_test(compared.values(), selection.asked, selection.period)
    provenance = Provenance.from_table(tests)
    rows = []
    for (child, pronoun), both in tests.groupby(["child", "pronoun"], sort=False):
        cells = {"child": child, "pronoun": pronoun}
        for test in both.to_dict("records"):
            test["enough"] = "Yes" if test["enough"] else "No"
            cells |= {f"{test['speaker']} {name}": value for name, value in test.items()}
        rows.append(cells)
    columns = {"child": ("Child", ""), "pronoun": ("Pronoun", "")}
    for speaker in CHILD_SPEAKER, MODEL_SPEAKER:
        columns |= {
            f"{speaker} utterances": (f"The {speaker}'s uses", ",.0f"),
            f"{speaker} observed": (f"Agreeing, {speaker}", ".0%"),
            f"{speaker} by_chance": (f"By chance, {speaker}", ".0%"),
            f"{speaker} enough": (f"Enough, {speaker}", ""),
        }
    section = node(
        "section",
        heading("The test of Pine et al. (2005)"),
        lead(describe_case_test(tests)),
        note(ABOUT_THE_TEST),
        *(warning(f"Left out: {reason}") for reason in left_out),
        table(rows, columns),
        frame.caption(provenance),
        style="on-release",
    )
    return View(
        parts=[pack(section)],
        downloads=csv_download("Download the test of case", "case", lambda: tests),
        commands=[build_command(selection, "children", provenance, "--table", "case")],
    )


def _examples(comparison: Comparison, shown: int) -> list[Node]:
    nodes = []
    for category, by_source in sample_examples_by_source(comparison, shown).items():
        examples = []
        for source, texts in by_source.items():
            examples += [(text, source) for text in texts]
        nodes.append(measures.example_links(comparison.counts.scheme.get_label(category), examples))
    return nodes


def _tables(comparison: Comparison) -> list[Node]:
    scheme = comparison.counts.scheme
    columns = {
        "name": ("Category", ""),
        "example": ("A textbook example", ""),
        "child": ("Child", ","),
        "rote": ("Model, rote", ","),
        "generated": ("Model, generated", ","),
    }
    if len(comparison.setting.seeds) > 1:
        columns |= {
            "seed_low": ("Both, lowest seed", ","),
            "seed_high": ("Both, highest seed", ","),
        }
    all_rows = predictions(comparison).to_dict("records")
    nodes = []
    for verdict, title in SECTIONS.items():
        rows = [cells for cells in all_rows if _section_of(cells["wexler"]) == verdict]
        if not rows:
            continue
        categories = [scheme.categories[cells["category"]] for cells in rows]
        for cells, category in zip(rows, categories, strict=True):
            cells["name"] = scheme.get_label(cells["category"])
            cells["example"] = link(category.example, "explain", utterance=category.example)
        nodes += [heading(title), table(rows, columns), *_reasons(categories)]
    return nodes


def _section_of(verdict: str) -> str:
    return verdict if verdict in SECTIONS else ""


def _reasons(categories: list[Category]) -> list[Node]:
    """A reason that several share is given once: in the last's place, with the first's example."""
    examples: dict[str, str] = {}
    for category in categories:
        if category.why:
            first_example = examples.pop(category.why, category.example)
            examples[category.why] = first_example
    return [node("p", node("b", f"“{example}”: "), why) for why, example in examples.items()]


def _samples(selection: Selection, comparison: Comparison, seed: int) -> list[Node]:
    scheme = comparison.counts.scheme
    counts = {
        kind: (scheme.get_label(kind), ",")
        for kind in [*scheme.get_groups(), *scheme.get_upper_bounds()]
    }
    columns = {"source": ("Whose", ""), "total": ("Total", TOTAL), **counts, "fit": ("Fit", ".1f")}
    return [
        heading("The paper's procedure"),
        explained(
            "The paper's authors coded two samples of the model's output, "
            "each the size of the child's data."
        ),
        checked_field("Seed for the two samples", "sample", str(seed), selection.address),
        table(samples(comparison, seed).to_dict("records"), columns),
        note(describe_sampled_output(comparison)),
    ]
