"""The names and titles of predictors, and the counts of those that need no model.

A predictor is any row of a fit table: the model, a built-in baseline, or a user's rival.
"""

from collections.abc import Collection, Mapping, Sequence

import xarray as xr

from mosaic.analysis.rivals import Rival
from mosaic.model import RULES
from mosaic.results import Results
from mosaic.results.proportions import compute_proportions

MODEL = "mosaic"
CROSS_VALIDATED = "cross-validated"
LINKS_OFF = "links-off"
OTHER_INPUT = "other-input"
OTHER_CHILDREN = "other-children"
NOISE_FLOOR = "noise-floor"
SAMPLED_BASELINES = ("truncation", "bigram")
INPUT_BASELINES = ("input", *SAMPLED_BASELINES)
PREDICTOR_NAMES = (MODEL, CROSS_VALIDATED, LINKS_OFF, *INPUT_BASELINES, OTHER_INPUT, OTHER_CHILDREN)
"""The model and its baselines, in the order of a table's rows."""
CROSS_VALIDATED_PREFIX = f"{CROSS_VALIDATED} "
"""With a rule's name after it, names that rule at the best strictness for the other children."""
BUILT_IN_TITLES = {
    MODEL: "Model",
    CROSS_VALIDATED: "Cross-validated model",
    LINKS_OFF: "Rote output",
    "input": "Input",
    "truncation": "Truncated input",
    "bigram": "Bigram model",
    OTHER_INPUT: "Other children's models",
    OTHER_CHILDREN: "Other children's mean",
    NOISE_FLOOR: "Noise floor",
}
_DIMENSIONS = ("case", "category")


def get_predictor_title(name: str) -> str:
    """Return the display title of the predictor `name`. A rival's title is its name."""
    if name in RULES:
        return RULES[name].title
    if (rule_name := name.removeprefix(CROSS_VALIDATED_PREFIX)) in RULES:
        return f"{RULES[rule_name].title}, cross-validated"
    return BUILT_IN_TITLES.get(name, name)


def index_rivals_by_name(rivals: Sequence[Rival]) -> dict[str, Rival]:
    """Return `rivals` by unique predictor name. A name that is taken gets a numeric suffix.

    The names and titles of the built-in predictors are reserved. Wherever a predictor's name is a
    key beside other keys, it must have a prefix, as in `prefix_rival_columns`.
    """
    built_in_names = [*BUILT_IN_TITLES, *RULES, *(CROSS_VALIDATED_PREFIX + rule for rule in RULES)]
    reserved_names = {*built_in_names, *map(get_predictor_title, built_in_names)}
    rivals_by_name: dict[str, Rival] = {}
    for rival in rivals:
        name, suffix = rival.name, 1
        while name in rivals_by_name or name in reserved_names:
            suffix += 1
            name = f"{rival.name} ({suffix})"
        rivals_by_name[name] = rival
    return rivals_by_name


def get_input_baseline_counts(
    children: Sequence[Results], period: str | None
) -> dict[str, xr.DataArray]:
    """Return the counts of each of INPUT_BASELINES in `period`, by case and category."""
    tables = [child.get_baseline_counts(child.get_period(period).name) for child in children]
    # An archive may hold more baselines than are known here, or fewer.
    return {
        name: xr.DataArray([table.loc[name].to_numpy() for table in tables], dims=_DIMENSIONS)
        for name in INPUT_BASELINES
        if all(name in table.index for table in tables)
    }


def get_rival_counts(
    children: Sequence[Results], rivals: Sequence[Rival]
) -> dict[str, xr.DataArray]:
    """Return the counts of each of `rivals`, by case and category."""
    return {
        name: xr.DataArray(
            [rival.count_categories(child).counts for child in children], dims=_DIMENSIONS
        )
        for name, rival in index_rivals_by_name(rivals).items()
    }


def compute_rival_proportions(
    child: Results, rivals: Sequence[Rival], kinds: Collection[str] | None
) -> dict[str, xr.DataArray]:
    """Return each rival's proportions of `kinds`; NaN if it has too few analysed utterances."""
    return {
        name: compute_proportions(child.scheme, counts.squeeze("case"), kinds)
        for name, counts in get_rival_counts([child], rivals).items()
    }


def prefix_rival_columns[T](values_by_rival: Mapping[str, T]) -> dict[str, T]:
    """Return `values_by_rival` with keys that cannot collide with a table's other columns."""
    return {f"rival:{name}": values for name, values in values_by_rival.items()}
