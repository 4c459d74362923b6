"""A researcher's own categories for some of a child's utterances, and their CSV format."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import pandas as pd

from mosaic.coding.english import ADULT_NAMES
from mosaic.coding.scheme import OUT_OF_SCOPE, Scheme
from mosaic.coding.schemes import SCHEMES, get_default_scheme_name
from mosaic.corpus import Child, Corpus, read_table, tokenize_text
from mosaic.corpus.childes_db import RETRACING_CAUTION
from mosaic.corpus.children import match_child_name
from mosaic.corpus.tokenizer import strip_vocative, tokenize_intended_form, tokenize_tier_version_2
from mosaic.errors import InvalidValueError, MosaicError, ReadError
from mosaic.formatting import format_count, join_names

CORRECTION_COLUMNS = ["child", "utterance", "category"]

Corrections = Mapping[str, Mapping[str, Mapping[str, str]]]
"""The researcher's category, by child name, then scheme name, then utterance."""


def build_corrections_table(corrections: Corrections) -> pd.DataFrame:
    rows = [
        (child, utterance, category, scheme)
        for child, by_scheme in corrections.items()
        for scheme, categories in by_scheme.items()
        for utterance, category in categories.items()
    ]
    return pd.DataFrame(sorted(rows), columns=[*CORRECTION_COLUMNS, "scheme"])


def build_spelling_map(child: Child, names: Collection[str] = ()) -> dict[str, str]:
    """Map each accepted spelling of an utterance of `child` to its tokenized words.

    A correction may give the words after a vocative (which may be one of `names`), the words as the
    transcriber completed them, a gloss with its retracings, or the words under reading version 2.
    """
    lines = [*recording for recording in child.iter_child_lines()]
    names = ADULT_NAMES.union(child.proper_nouns, [child.first_name], names)
    spelling_map = {
        tokenize_intended_form(line.raw): line.words
        for line in lines
        if "(" in line.raw or "[:" in line.raw
    }
    if RETRACING_CAUTION in child.cautions:
        spelling_map |= {tokenize_text(line.raw): line.words for line in lines}
    for line in lines:
        if "[:" in line.raw:
            version_2_words = tokenize_tier_version_2(line.raw, child.language)
        else:
            version_2_words = child.version_2_words.get((line.raw, line.words), line.words)
        if version_2_words != line.words:
            stripped_words = strip_vocative(line.raw, line.words, names)
            spelling_map[strip_vocative(line.raw, version_2_words, names)] = stripped_words
            spelling_map[version_2_words] = line.words
    for line in lines:
        for words in strip_vocative(line.raw, line.words, names), line.words:
            spelling_map[words] = words
    return spelling_map


def validate_corrections(
    child: Child,
    scheme: type[Scheme],
    raw_pairs: Collection[tuple[str, str]],
    names: Collection[str] = (),
) -> dict[str, str]:
    """Normalize `raw_pairs` of utterance and category, and return the categories by utterance.

    Raise `InvalidValueError` for an unknown category or utterance, or for conflicting pairs.
    """
    if not raw_pairs:
        return {}
    spelling_map = build_spelling_map(child, names)
    valid_categories = [*scheme.categories, OUT_OF_SCOPE]
    category_by_spelling: dict[str, str] = {}
    for text, raw_category in raw_pairs:
        category = _normalize_category(raw_category)
        if category not in valid_categories:
            raise InvalidValueError(
                f"{raw_category!r} (for {text!r}) is not a category; "
                f"use {', '.join(valid_categories)}"
            )
        spelling = tokenize_text(text)
        if spelling not in spelling_map:
            raise InvalidValueError(
                f"{child.name} never says {text!r}; edit or remove that correction"
            )
        if category_by_spelling.setdefault(spelling, category) != category:
            raise InvalidValueError(f"{text!r} has two different categories; keep one")
    return resolve_spellings(category_by_spelling, spelling_map)


def resolve_spellings(
    categories: Mapping[str, str], spelling_map: Mapping[str, str]
) -> dict[str, str]:
    """Re-key `categories` through `spelling_map`, omitting the spellings that it lacks.

    Where several spellings name one utterance, the category of its exact words takes precedence.
    """
    return {
        spelling_map[spelling]: categories.get(spelling_map[spelling], category)
        for spelling, category in categories.items()
        if spelling in spelling_map
    }


def read_corrections(
    file_name: str,
    data: bytes,
    corpus: Corpus,
    existing: Corrections | None = None,
    scheme: str = "",
) -> tuple[Corrections, list[str]]:
    """Return `existing` updated from the CSV `data`, and a warning if any rows do not apply.

    A row whose `category` equals its `coder` column removes a correction. If there is no `scheme`
    column, the rows are for `scheme`, unless only another scheme has all of their categories.
    """
    table = read_table(file_name, data, CORRECTION_COLUMNS)
    if table.empty:
        raise ReadError(f"{file_name}: no corrections under the header")
    if not table["utterance"].str.strip().any():
        raise ReadError(f"{file_name}: the utterance column is empty")
    existing = existing or {}
    corrections = {
        child_name: {name: dict(categories) for name, categories in by_scheme.items()}
        for child_name, by_scheme in existing.items()
    }
    child_keys = table["child"].str.casefold()
    has_single_child = len(corpus.children) == 1 and child_keys.nunique() == 1
    unmatched: list[str] = []
    try:
        for _, child_rows in table.groupby(child_keys, sort=False):
            child = _find_child(corpus, child_rows["child"].iloc[0], has_single_child)
            spelling_map = build_spelling_map(child)
            default_scheme = scheme or get_default_scheme_name(child.language)
            for scheme_name, rows in _group_by_scheme(child_rows, default_scheme):
                categories = corrections.setdefault(child.name, {}).setdefault(scheme_name, {})
                unmatched += _apply_rows(
                    rows, categories, child, SCHEMES[scheme_name], spelling_map
                )
    except MosaicError as error:
        raise ReadError(f"{file_name}: {error}") from None

    unmatched_message = f"{file_name}: the child never says {join_names(map(repr, unmatched), 5)}"
    if build_corrections_table(corrections).empty and build_corrections_table(existing).empty:
        raise ReadError(
            unmatched_message if unmatched else f"{file_name}: no category differs from the coder's"
        )
    if unmatched:
        row_count = format_count(len(unmatched), "row")
        return corrections, [f"{unmatched_message}, so {row_count} did not apply."]
    return corrections, []


def _group_by_scheme(rows: pd.DataFrame, default_scheme: str) -> Iterator[tuple[str, pd.DataFrame]]:
    """Yield each scheme's name with its `rows`."""
    if "scheme" not in rows:
        rows = rows.assign(scheme=_infer_scheme(rows["category"], default_scheme))
    for name, scheme_rows in rows.groupby(rows["scheme"].str.lower().replace("", default_scheme)):
        if name not in SCHEMES:
            raise InvalidValueError(f"{name!r} is not a scheme; use {' or '.join(SCHEMES)}")
        yield str(name), scheme_rows


def _apply_rows(
    rows: pd.DataFrame,
    categories: dict[str, str],
    child: Child,
    scheme: type[Scheme],
    spelling_map: Mapping[str, str],
) -> list[str]:
    """Update `categories` in place from `rows`, and return the utterances not in `spelling_map`."""
    if "coder" in rows:  # an edited download of all the coded utterances
        is_unchanged = rows["category"].map(_normalize_category) == rows["coder"].map(
            _normalize_category
        )
        for text in rows.loc[is_unchanged, "utterance"]:
            categories.pop(tokenize_text(text), None)
        rows = rows[~is_unchanged]
    is_matched = rows["utterance"].map(tokenize_text).isin(spelling_map.keys())
    raw_pairs = rows.loc[is_matched, ["utterance", "category"]].to_numpy().tolist()
    categories.update(validate_corrections(child, scheme, raw_pairs))
    return rows.loc[~is_matched, "utterance"].tolist()


def _find_child(corpus: Corpus, name: str, has_single_child: bool) -> Child:
    # An unnamed child takes the name of a file or directory, which may have been renamed since.
    if has_single_child and not corpus.child().stated_name:
        return corpus.child()
    # A download escapes a name that looks like a spreadsheet formula with an apostrophe.
    name = name.removeprefix("'")
    try:
        return corpus.children[match_child_name(corpus.name, corpus.children, name)]
    except MosaicError:
        by_first_name = {child.first_name: child for child in corpus.children.values()}
        has_unique_first_names = len(by_first_name) == len(corpus.children)
        first_name = name.casefold().split("_")[0]
        if has_unique_first_names and first_name in by_first_name:
            return by_first_name[first_name]
        raise


def _infer_scheme(raw_categories: Iterable[str], default_scheme: str) -> str:
    """Return the first scheme that has all `raw_categories`, trying `default_scheme` first."""
    categories = set(map(_normalize_category, raw_categories)) - {OUT_OF_SCOPE}
    for name in default_scheme, *SCHEMES:
        if categories <= SCHEMES[name].categories.keys():
            return name
    return default_scheme


def _normalize_category(text: str) -> str:
    return "-".join(text.lower().split())
