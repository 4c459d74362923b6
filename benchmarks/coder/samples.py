"""Blind samples of children's utterances. Labels are stored by position, without the text."""

from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from mosaic.coding.scheme import OUT_OF_SCOPE
from mosaic.results.study import Study

LABEL_DIRECTORY = Path(__file__).with_name("labels")
KEY_COLUMNS = ["child", "file", "turn"]
PRECISION_GROUPS = [
    {"Adam": "Brown-Adam.zip", "Nina": "Suppes-Nina.zip", "Eve": "Brown-2019-Eve.zip"},
    dict.fromkeys(["Juan", "Magin"], "Spanish-three-children.zip")
    | dict.fromkeys(["Tim", "Anais"], "Lyon-French.zip"),
]
"""The corpus file of each child sampled under `paper`, then of each under `finiteness`."""
HELD_OUT_GROUPS = {
    "Nina, Eve, Trevor": {
        "Nina": "Suppes-Nina.zip",
        "Eve": "Brown-2019-Eve.zip",
        "Trevor": "Demetras1-childes-db.csv",
    },
    "Wells": dict.fromkeys(["Abigail", "Benjamin", "Betty"], "Wells-three-children.zip"),
}
"""The corpus file of each child sampled under the wider schemes. Each group has its own samples."""
WIDER_SCHEMES = ("omissions", "pronouns", "wh", "subjects")
LANGUAGE_GROUPS = {
    "English": {"Anne": "Manchester.zip", "Becky": "Manchester.zip"},
    "Spanish": {"Juan": "Spanish-three-children.zip", "Lucía": "Spanish-three-children.zip"},
    "French": {"Tim": "Lyon-French.zip", "Anais": "Lyon-French.zip"},
    "German": {"Leo": "Leo-German.zip"},
}


def build_line_table(studies: Iterable[Study]) -> pd.DataFrame:
    """Return every child line in `studies`, with its category and its preceding lines."""
    tables = []
    for study in studies:
        audit = study.speech.build_audit_table("whole", include_out_of_scope=True)
        file_names = audit["file"].str.rpartition("/")[2]
        errors = [name for name in study.scheme.categories if study.scheme.is_error(name)]
        is_error = audit["category"].isin(errors)
        tables.append(audit.assign(child=study.about.name, file=file_names, error=is_error))
    return pd.concat(tables, ignore_index=True)


def draw_error_sample(studies: Iterable[Study], seed: int) -> pd.DataFrame:
    """Return 100 utterance types coded as errors, shuffled with 50 other in-scope types."""
    lines = build_line_table(studies).query("category != @OUT_OF_SCOPE")
    return _draw_stratified_sample(lines, lines["error"], seed)


def draw_language_sample(studies: Iterable[Study], seed: int) -> pd.DataFrame:
    """Return 100 in-scope statement types, shuffled with 50 other multi-word types."""
    lines = build_line_table(studies)
    is_excluded = lines["reason"].str.contains("is a question, and|marked it as")
    lines = lines[
        ~is_excluded & (lines["utterance"].str.contains(" ") | (lines["category"] != OUT_OF_SCOPE))
    ]
    return _draw_stratified_sample(lines, lines["category"] != OUT_OF_SCOPE, seed)


def load_labelled_sample(name: str, studies: Mapping[str, Study]) -> pd.DataFrame:
    """Return the labels of the sample `name`, joined with the categories from `studies`."""
    labels = pd.read_csv(
        LABEL_DIRECTORY / f"{name}.csv", keep_default_na=False, dtype={"verbs": str}
    )
    child_labels = labels[labels["child"].isin(list(studies))]
    return child_labels.merge(
        build_line_table(studies.values()), "left", KEY_COLUMNS, validate="one_to_one"
    )


def _draw_stratified_sample(lines: pd.DataFrame, is_target: pd.Series, seed: int) -> pd.DataFrame:
    """Return 100 utterance types of `lines` for which `is_target` holds, and 50 others."""
    distinct = lines.sample(frac=1, random_state=seed).drop_duplicates("utterance")
    is_distinct_target = is_target[distinct.index]
    sample = pd.concat(
        [distinct[is_distinct_target].head(100), distinct[~is_distinct_target].head(50)]
    )
    # Vary the permutation between samples, or a labeller could learn the positions of the errors.
    shuffled = sample.sample(frac=1, random_state=seed + len(lines))
    return shuffled[[*KEY_COLUMNS, "before", "line", "utterance"]]
