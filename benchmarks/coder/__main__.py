import argparse
from collections.abc import Iterator, Mapping
from pathlib import Path

import pandas as pd

from benchmarks.coder import agreement, recall, samples, sensitivity
from benchmarks.markdown import TitledTable, print_tables
from mosaic import Choices, Study, load_corpus

FINITENESS_CHOICES = Choices(scheme="finiteness")


def load_studies(
    corpus_directory: Path, files_by_child: Mapping[str, str], choices: Choices
) -> dict[str, Study]:
    """Return a study under `choices` of each child in `files_by_child`, keyed by name."""
    return {
        name: Study(load_corpus(corpus_directory / file_name, child=name).child(), choices)
        for name, file_name in files_by_child.items()
    }


def build_held_out_table(corpus_directory: Path) -> pd.DataFrame:
    """Return each wider scheme's agreement with the labels, for each held-out group."""
    rows = []
    for group_name, files_by_child in samples.HELD_OUT_GROUPS.items():
        group = load_studies(corpus_directory, files_by_child, Choices())
        for scheme in samples.WIDER_SCHEMES:
            rows.append({"Children": group_name, **agreement.build_wider_scheme_row(scheme, group)})
    return pd.DataFrame(rows)


def draw_held_out_samples(corpus_directory: Path, seed: int) -> Iterator[pd.DataFrame]:
    """Yield a blind sample for each held-out group and wider scheme."""
    for files_by_child in samples.HELD_OUT_GROUPS.values():
        group = load_studies(corpus_directory, files_by_child, Choices()).values()
        for scheme in samples.WIDER_SCHEMES:
            sample = samples.draw_error_sample([study.under(scheme) for study in group], seed)
            yield sample.assign(sample=scheme)


def build_tables(corpus_directory: Path) -> Iterator[TitledTable]:
    """Yield each table of docs/coder.md, with its heading."""
    for files_by_child in samples.PRECISION_GROUPS:
        yield (
            "Precision on other corpora",
            agreement.build_precision_table(
                load_studies(corpus_directory, files_by_child, Choices())
            ),
        )
    manchester = load_corpus(corpus_directory / "Manchester.zip")
    manchester_studies = list(map(Study, manchester.children.values()))
    for table in recall.build_tables(manchester_studies):
        yield "Recall on marked errors", table
    yield "The wider schemes", build_held_out_table(corpus_directory)
    yield "The wider schemes", recall.build_omissions_table(manchester_studies)
    paper_choices = Choices(requests="counted")
    paper_studies = {
        name: Study(child, paper_choices) for name, child in manchester.children.items()
    }
    yield "Agreement by category", agreement.build_category_table(paper_studies)
    by_language = pd.DataFrame(
        agreement.build_language_row(
            language, load_studies(corpus_directory, files_by_child, FINITENESS_CHOICES)
        )
        for language, files_by_child in samples.LANGUAGE_GROUPS.items()
    )
    yield "Agreement in four languages", by_language
    yield "Sensitivity to the choices", sensitivity.build_table(manchester)


def draw_samples(corpus_directory: Path, seed: int) -> Iterator[pd.DataFrame]:
    """Yield every blind sample, drawn with `seed`, for labelling."""
    for files_by_child in samples.PRECISION_GROUPS:
        for study in load_studies(corpus_directory, files_by_child, Choices()).values():
            yield samples.draw_error_sample([study], seed).assign(sample="precision")
    yield from draw_held_out_samples(corpus_directory, seed)
    for files_by_child in samples.LANGUAGE_GROUPS.values():
        group = load_studies(corpus_directory, files_by_child, FINITENESS_CHOICES).values()
        yield samples.draw_language_sample(group, seed).assign(sample="languages")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print the tables of docs/coder.md.")
    parser.add_argument(
        "corpus_directory", type=Path, metavar="CORPORA", help="the directory of real corpora"
    )
    parser.add_argument("--draw", type=int, metavar="SEED", help="print new samples to label")
    arguments = parser.parse_args()
    if arguments.draw is None:
        print_tables(build_tables(arguments.corpus_directory))
    else:
        print(
            pd.concat(draw_samples(arguments.corpus_directory, arguments.draw)).to_csv(index=False),
            end="",
        )
