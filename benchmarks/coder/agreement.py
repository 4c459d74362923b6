"""The coder's agreement with blind, model-labelled samples."""

from collections.abc import Mapping

import pandas as pd

from benchmarks.coder.samples import load_labelled_sample
from mosaic.coding.scheme import OUT_OF_SCOPE
from mosaic.results.study import Study


def format_proportion(matches: pd.Series) -> str:
    return f"{matches.sum()} of {len(matches)} ({matches.mean():.0%})" if len(matches) else "none"


def build_precision_table(studies: Mapping[str, Study]) -> pd.DataFrame:
    """Return the proportion labelled as errors, of each child's coded errors and of the rest."""
    rows = []
    for name, lines in load_labelled_sample("precision", studies).groupby("child", sort=False):
        is_error = lines["label"] == "error"
        rows.append(
            (
                name,
                format_proportion(is_error[lines["error"]]),
                format_proportion(is_error[~lines["error"]]),
            )
        )
    return pd.DataFrame(
        rows, columns=["Child", "Coded as errors, and read so", "Not coded so, but read so"]
    )


def build_wider_scheme_row(scheme: str, studies: Mapping[str, Study]) -> dict[str, str]:
    lines = load_labelled_sample(
        scheme, {name: study.under(scheme) for name, study in studies.items()}
    )
    is_error = lines["label"] == "error"
    return {
        "Scheme": f"`{scheme}`",
        "Coded as errors, and read so": format_proportion(is_error[lines["error"]]),
        "Not coded so, but read so": format_proportion(is_error[~lines["error"]]),
    }


def build_category_table(studies: Mapping[str, Study]) -> pd.DataFrame:
    lines = load_labelled_sample("manchester", studies)
    agrees = lines["category"] == lines["label"]
    rows = [
        (f"`{name}`", format_proportion(part)) for name, part in agrees.groupby(lines["category"])
    ]
    return pd.DataFrame(
        [*rows, ("All", format_proportion(agrees))], columns=["Coder's category", "Agreement"]
    )


def build_language_row(language: str, studies: Mapping[str, Study]) -> dict[str, str]:
    """Return the agreement for `language`. The `verbs` column has 1-based word positions."""
    lines = load_labelled_sample("languages", studies)
    agrees = lines["category"] == lines["label"]
    is_unlisted = [
        utterance.split()[int(position) - 1] not in studies[child].vocabulary.verbs
        for child, utterance, positions in lines[["child", "utterance", "verbs"]].to_numpy()
        for position in positions.split()
    ]
    return {
        "Language": f"{language} ({', '.join(studies)})",
        "Agreement": format_proportion(agrees),
        "Where the coder has it in scope": format_proportion(
            agrees[lines["category"] != OUT_OF_SCOPE]
        ),
        "Verb forms not on the list": format_proportion(pd.Series(is_unlisted)),
    }
