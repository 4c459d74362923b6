"""The fit of every predictor to every child.

`build_fit_table` is the only place where fits are assembled. The other tables select from it.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.predictors import (
    CROSS_VALIDATED,
    LINKS_OFF,
    MODEL,
    NOISE_FLOOR,
    OTHER_CHILDREN,
    OTHER_INPUT,
    PREDICTOR_NAMES,
    SAMPLED_BASELINES,
    get_input_baseline_counts,
    get_rival_counts,
    index_rivals_by_name,
    prefix_rival_columns,
)
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.rivals import Rival, Rivals, normalize_rivals
from mosaic.analysis.uncertainty import (
    ERROR_COLUMNS,
    estimate_sample_fit,
    estimate_seed_fit,
    flag_duplicates,
)
from mosaic.corpus.periods import FIFTHS
from mosaic.errors import InvalidValueError, NotSavedError
from mosaic.model import ALL_SEEDS, MATCH, RULES, Parameter, Rule, Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.results.counts import Counts, average_over_seeds, compute_seed_range
from mosaic.results.proportions import compute_proportions, compute_rmse, estimate_noise_floor
from mosaic.results.transcripts.precompute import precompute_grids
from mosaic.stats import compute_ratio

ACROSS_DEVELOPMENT = "development"
"""The span that is the mean over the fifths. Any other span is a period."""
_MODEL_MEASURES = ("coverage", "output_size", "generated_share")

Fits = Mapping[str, xr.Dataset]
"""By predictor: `fit`, any ERROR_COLUMNS and any other measures. The dimensions are `case`, which
has the children's names, and any swept parameters."""


@dataclass(frozen=True)
class ModelSpec:
    """A model to include in a fit table, and the predictors to derive from it.

    Attributes:
        name: The model's predictor name.
        setting: The model's setting. Across development, its exposure is matched to each fifth.
        swept_keys: The parameters that become dimensions of the fits, with every grid value.
        cross_validated_name: If set, adds a predictor of this name: the model at the strictness
            that fits the other children best.
        include_baselines: Whether to add LINKS_OFF and OTHER_INPUT from this model.
        counts: The counts at `setting`, if the caller has them. Only for a single period.
    """

    name: str
    setting: Setting
    swept_keys: Collection[str] = ()
    cross_validated_name: str = ""
    include_baselines: bool = False
    counts: Counts | None = None


@dataclass(frozen=True, eq=False)
class FitTable:
    """Fits by child, predictor and swept parameter, for one scheme and span.

    Attributes:
        children: The children, in the order of the dimension `case`.
        span: A period, ACROSS_DEVELOPMENT, or None for each child's chosen period.
        fits: Each predictor's fit and measures.
        counts: The counts by category of each model, input baseline and rival, for the children
            with analysed utterances. Empty if the fits are means over several periods.
    """

    children: Sequence[Results]
    span: str | None
    fits: Fits
    counts: Mapping[str, xr.DataArray]

    def reorder_predictors(self, predictors: Iterable[str]) -> FitTable:
        """Return a copy with those of `predictors` that it has first, in that order."""
        first_fits = {name: self.fits[name] for name in predictors if name in self.fits}
        return replace(self, fits=first_fits | dict(self.fits))

    def to_frame(self) -> pd.DataFrame:
        """Return one row per child, predictor and swept value, with each child's rows together.

        The columns are `child`, `scheme`, `period`, `predictor`, `fit`, the measures, any swept
        parameters, and last ERROR_COLUMNS, which are NaN where a fit is exact.
        """
        frames = [
            fits.to_dataframe().reset_index().assign(predictor=name)
            for name, fits in self.fits.items()
        ]
        table = pd.concat(frames).rename(columns={"case": "child"})
        periods = [self.span or child.get_period().name for child in self.children]
        period_by_child = dict(zip(_get_unique_names(self.children), periods, strict=True))
        table["scheme"] = self.children[0].scheme_name
        table["period"] = table["child"].map(period_by_child)
        first_columns = ["child", "scheme", "period", "predictor", "fit", *_MODEL_MEASURES]
        table = _move_errors_last(table, first_columns)
        child_indices, _ = pd.factorize(table["child"])
        return table.iloc[np.argsort(child_indices, kind="stable")].reset_index(drop=True)


def build_fit_table(
    children: Sequence[Results],
    span: str | None,
    models: Sequence[ModelSpec],
    rivals: Sequence[Rival] = (),
    *,
    include_measures: bool = True,
    include_noise_floor: bool = False,
) -> FitTable:
    """Fit `models`, the baselines and `rivals` to each child.

    Args:
        children: The children, all under one scheme. A period in which a child has no analysed
            utterances is skipped for that child.
        span: A period, ACROSS_DEVELOPMENT, or None for each child's chosen period.
        models: The models, and the predictors to derive from each.
        rivals: The user's models.
        include_measures: Whether to add each model's coverage, output size, generated proportion
            and range over seeds.
        include_noise_floor: Whether to add NOISE_FLOOR as a predictor.

    Returns:
        The predictors in this order: each model and its cross-validated version, the baselines from
        a model, those from the input, the rivals, OTHER_CHILDREN and NOISE_FLOOR. Those that need
        other children are omitted unless there are several children, all different.
    """
    models = [replace(model, setting=get_span_setting(model.setting, span)) for model in models]
    if not _supports_leave_one_out(children):
        models = [replace(model, cross_validated_name="") for model in models]
    tables = []
    for period in FIFTHS if span == ACROSS_DEVELOPMENT else [span]:
        if speakers := [child for child in children if child.get_period(period).counts.any()]:
            model_fits, model_counts = _fit_models(speakers, period, models, include_measures)
            fits, counts = _fit_baselines_and_rivals(speakers, period, rivals)
            if include_noise_floor:
                fits[NOISE_FLOOR] = _fit_noise_floor(speakers, period)
            tables.append(FitTable(speakers, period, model_fits | fits, model_counts | counts))
    fits = _average_over_periods([table.fits for table in tables], _get_unique_names(children))
    # The strictness is chosen once for the whole span, so this follows the averaging.
    for model in models if fits else ():
        parameter = model.setting.rule.strictness
        fits[model.name] = fits[model.name].assign(strictness=model.setting.strictness)
        if name := model.cross_validated_name:
            fits[name] = _cross_validate(fits[name], parameter)
        if model.include_baselines:
            fits[LINKS_OFF] = fits[LINKS_OFF].assign(strictness=parameter.stops[-1])
    return FitTable(children, span, fits, tables[0].counts if len(tables) == 1 else {})


def build_model_fit_table(
    children: Sequence[Results],
    setting: Setting,
    period: str | None,
    swept_keys: Collection[str] = (),
    rivals: Sequence[Rival] = (),
) -> FitTable:
    """Return the fits of the model at `setting`, of every baseline, and of `rivals`."""
    model = ModelSpec(MODEL, setting, swept_keys, CROSS_VALIDATED, include_baselines=True)
    return build_fit_table(children, period, [model], rivals).reorder_predictors(PREDICTOR_NAMES)


def build_rule_fit_table(
    children: Sequence[Results],
    settings: Sequence[Setting],
    span: str,
    swept_parameters: Collection[Parameter] = (),
    rivals: Sequence[Rival] = (),
) -> FitTable:
    """Return the fits of the baselines that need no model, of `rivals`, and of each rule.

    Each of `swept_parameters` is a dimension for the rules that have it. Across development each
    fifth has its own exposure, so exposure is never swept.
    """
    models = []
    for setting in settings:
        rule = setting.rule
        parameters = [rule.strictness] if span == ACROSS_DEVELOPMENT else rule.swept_parameters
        swept_keys = [parameter.key for parameter in parameters if parameter in swept_parameters]
        models.append(ModelSpec(setting.learning, setting, swept_keys))
    table = build_fit_table(children, span, models, rivals)
    rule_names = {model.name for model in models}
    return table.reorder_predictors(name for name in table.fits if name not in rule_names)


def children(
    results: Iterable[Results | HasResults],
    setting: Setting | None = None,
    period: str | None = None,
    *,
    rivals: Rivals = None,
    jobs: int = 1,
) -> pd.DataFrame:
    """Return each child's fit under the model, the baselines and any rivals.

    Args:
        results: Studies, or the children of saved results.
        setting: The model's setting; by default, the paper's.
        period: Which of each child's recordings; by default each child's own chosen period.
        rivals: Your own models, as for `compare`.
        jobs: The number of processes to use on transcripts; -1 is one for each core.

    Returns:
        A row for each child and predictor. Predictors that need other children are omitted if there
        are none, or if one child is given twice. `fit_se`, `shared_se`, `se_df` and `fit_bias`
        give the error from a predictor's sample or seeds, which `verdicts` includes.

    >>> import mosaic
    >>> fits = children(mosaic.open_results(mosaic.MANCHESTER).values())
    >>> fits.groupby("predictor")["fit"].mean().round()[["mosaic", "links-off"]].tolist()
    [22.0, 11.0]
    """
    child_results = [get_results(child) for child in results]
    setting = setting or Setting.of()
    if not child_results:
        raise InvalidValueError("results is empty; give the results of at least one child")
    periods = get_period_names(child_results, period)
    totals = [child.require_period(period).counts.sum() for child in child_results]
    precompute_grids(child_results, [setting], jobs)
    fit_table = build_model_fit_table(child_results, setting, period, (), normalize_rivals(rivals))
    child_columns = {
        "noise_floor": [get_noise_floor(child, period) for child in child_results],
        "child_total": totals,
        "synthetic": [child.about.synthetic for child in child_results],
        "period": periods,
    }
    table = fit_table.to_frame().drop(columns=["scheme", "period"])
    table = table.join(pd.DataFrame(child_columns, _get_unique_names(child_results)), on="child")
    table = _move_errors_last(table).rename(columns={"strictness": setting.rule.strictness.key})
    return Provenance.from_results(child_results, setting, periods).attach_to(table)


def build_rule_table(
    children: Sequence[Results],
    settings: Sequence[Setting],
    span: str,
    rivals: Sequence[Rival] = (),
) -> pd.DataFrame:
    """Return the rules' fit table as one row per child and predictor, with each rule's setting."""
    table = build_rule_fit_table(children, settings, span, rivals=rivals).to_frame()
    table = table.drop(columns=["scheme", "period", "strictness"], errors="ignore")
    setting_by_rule = {
        setting.learning: _format_setting(get_span_setting(setting, span)) for setting in settings
    }
    table["setting"] = table["predictor"].map(setting_by_rule)
    period = None if span == ACROSS_DEVELOPMENT else span
    return Provenance.from_results(children, period=period).attach_to(_move_errors_last(table))


def build_proportion_table(
    children: Sequence[Results], setting: Setting, period: str, rivals: Sequence[Rival] = ()
) -> pd.DataFrame:
    """Return one row per group and child, with the proportions of child, model and `rivals`."""
    counts = stack_child_counts(children, setting, period)
    kinds = [*counts.scheme.get_groups(), *counts.scheme.get_upper_bounds()]
    rival_proportions = {
        name: compute_proportions(counts.scheme, rival_counts, kinds)
        for name, rival_counts in get_rival_counts(children, rivals).items()
    }
    proportions = counts.compute_proportions(kinds).assign(prefix_rival_columns(rival_proportions))
    titles = [child.about.title for child in children]
    proportions = proportions.assign_coords(case=titles).rename(case="name")
    table = proportions.to_dataframe(["category", "name"]).swaplevel().reset_index()
    return Provenance.from_results(children, setting, period).attach_to(table)


def get_period_names(children: Sequence[Results], period: str | None) -> list[str]:
    """Return one period name per child: `period`, or the child's chosen period if it is None."""
    return [child.get_period(period).name for child in children]


def stack_child_counts(
    children: Sequence[Results],
    setting: Setting,
    period: str | None,
    swept_keys: Collection[str] = (),
) -> Counts:
    """Return the counts of `children` and their models, with a unique name for each `case`."""
    cases = list(zip(children, get_period_names(children, period), strict=True))
    counts = Counts.from_cases(cases, setting, swept_keys)
    return replace(counts, data=counts.data.assign_coords(case=_get_unique_names(children)))


def get_noise_floor(child: Results, period: str | None) -> float:
    """Return the cached noise floor in `period`, or NaN if it has no analysed utterances."""
    child_period = child.get_period(period)
    if not child_period.counts.any():
        return np.nan
    estimate = partial(estimate_noise_floor, child.scheme, child_period.counts)
    return child.get_or_compute(("noise floor", child_period.name), estimate)


def get_span_setting(setting: Setting, span: str | None) -> Setting:
    """Return `setting`, with its exposure matched to each fifth if `span` is ACROSS_DEVELOPMENT."""
    return replace(setting, exposure=MATCH) if span == ACROSS_DEVELOPMENT else setting


def list_rule_settings(
    children: Sequence[Results], setting: Setting
) -> tuple[list[Setting], list[str]]:
    """Return a setting for each rule available for `children`, and an error for each other rule."""
    settings, error_messages = [], []
    for rule in dict.fromkeys([*RULES.values(), setting.rule]):
        rule_setting = _transfer_setting(setting, rule)
        try:
            for child in children:
                child.check_available(rule_setting)
            settings.append(rule_setting)
        except NotSavedError as error:
            error_messages.append(str(error))
    return settings, error_messages


def _transfer_setting(setting: Setting, rule: Rule) -> Setting:
    """Return `rule` with the values of `setting` if both sweep the same parameters, or defaults."""
    seed = ALL_SEEDS if setting.seed is None else setting.seed
    if rule.swept_parameters != setting.rule.swept_parameters:
        return Setting.of(rule, seed)
    keys = {parameter.key for parameter in rule.parameters}
    values = {key: value for key, value in setting.to_options().items() if key in keys}
    return Setting.of(rule, seed, **values)


def _fit_models(
    children: Sequence[Results],
    period: str | None,
    models: Sequence[ModelSpec],
    include_measures: bool,
) -> tuple[dict[str, xr.Dataset], dict[str, xr.DataArray]]:
    """Return the fits of `models` and their derived predictors, and the counts of `models`.

    A cross-validated predictor still has its strictness as a dimension.
    """
    fit_counts = partial(_fit_model_counts, include_measures=include_measures)
    fits, baseline_fits, output_counts = {}, {}, {}
    for model in models:
        counts, swept_counts = _count_model(children, period, model)
        output_counts[model.name] = counts.output
        fits[model.name] = fit_counts(counts)
        if name := model.cross_validated_name:
            fits[name] = fits[model.name] if swept_counts is counts else fit_counts(swept_counts)
        if model.include_baselines:
            rote_counts = _select_rote_counts(swept_counts, model.setting.rule.strictness.key)
            baseline_fits[LINKS_OFF] = fit_counts(rote_counts)
            if _supports_leave_one_out(children):
                baseline_fits[OTHER_INPUT] = _fit_other_models(counts)
    return fits | baseline_fits, output_counts


def _count_model(
    children: Sequence[Results], period: str | None, model: ModelSpec
) -> tuple[Counts, Counts]:
    """Return the counts of `model`, and the same with strictness swept if a predictor needs it."""
    setting, parameter = model.setting, model.setting.rule.strictness
    count = partial(stack_child_counts, children, setting, period)
    needs_sweep = model.cross_validated_name or model.include_baselines
    if not needs_sweep or parameter.key in model.swept_keys:
        counts = model.counts or count(model.swept_keys)
        return counts, counts
    swept_counts = count({parameter.key, *model.swept_keys})
    if setting.strictness not in parameter.stops:
        return count(model.swept_keys), swept_counts
    index = parameter.stops.index(setting.strictness)
    return _select_grid_index(swept_counts, parameter.key, index), swept_counts


def _select_grid_index(counts: Counts, key: str, index: int) -> Counts:
    return replace(counts, data=counts.data.isel({key: index}, drop=True))


def _select_rote_counts(swept_counts: Counts, key: str) -> Counts:
    """Return the counts of the rote output at the strictest value of the parameter `key`."""
    data = _select_grid_index(swept_counts, key, -1).data
    is_rote = data["route"] == "rote"
    rote_data = {name: data[name].where(is_rote, 0) for name in ("output", "covered")}
    return replace(swept_counts, data=data.assign(rote_data))


def _fit_model_counts(counts: Counts, include_measures: bool) -> xr.Dataset:
    fit_by_seed = counts.compute_measure_by_seed("fit")
    estimate = estimate_seed_fit(fit_by_seed)
    if not include_measures:
        return estimate
    measures = {name: counts.compute_measure(name) for name in _MODEL_MEASURES}
    seed_range = compute_seed_range(fit_by_seed) if fit_by_seed.sizes["seed"] > 1 else {}
    return estimate.assign(measures | seed_range)


def _fit_other_models(counts: Counts) -> xr.Dataset:
    """Return the fit to each child of the mean proportions of the other children's models."""
    by_seed = _average_all_others(compute_proportions(counts.scheme, counts.output))
    estimate = estimate_seed_fit(compute_rmse(by_seed, counts.child_proportions))
    return estimate.assign(fit=compute_rmse(average_over_seeds(by_seed), counts.child_proportions))


def _fit_baselines_and_rivals(
    children: Sequence[Results], period: str | None, rivals: Sequence[Rival]
) -> tuple[dict[str, xr.Dataset], dict[str, xr.DataArray]]:
    """Return the fits and counts of `rivals` and of the baselines that need no model."""
    scheme, periods = children[0].scheme, get_period_names(children, period)
    child_counts = xr.DataArray(
        [child.get_period(period).counts for child in children],
        {"case": _get_unique_names(children)},
        ["case", "category"],
    )
    observed = compute_proportions(scheme, child_counts)
    counts = get_input_baseline_counts(children, period) | get_rival_counts(children, rivals)
    rivals_by_name = index_rivals_by_name(rivals)
    inputs = [
        child.about.input_from or (child.about.corpus, child.about.name) for child in children
    ]
    fits = {}
    for name, predicted_counts in counts.items():
        if name in rivals_by_name:
            rival = rivals_by_name[name]
            is_shared = flag_duplicates([rival.get_lines(child) for child in children])
            coverage = list(map(rival.compute_coverage, children, periods, strict=True))
            estimate = estimate_sample_fit(scheme, predicted_counts, observed, is_shared)
            fits[name] = estimate.assign(coverage=("case", coverage))
        elif name in SAMPLED_BASELINES:
            is_shared = flag_duplicates(inputs)
            fits[name] = estimate_sample_fit(scheme, predicted_counts, observed, is_shared)
        else:
            predicted = compute_proportions(scheme, predicted_counts)
            fits[name] = xr.Dataset({"fit": compute_rmse(predicted, observed)})
    if _supports_leave_one_out(children):
        predicted = _average_available_others(observed)
        fits[OTHER_CHILDREN] = xr.Dataset({"fit": compute_rmse(predicted, observed)})
    return fits, counts


def _fit_noise_floor(children: Sequence[Results], period: str | None) -> xr.Dataset:
    noise_floors = [get_noise_floor(child, period) for child in children]
    return xr.Dataset({"fit": ("case", noise_floors)}, {"case": _get_unique_names(children)})


def _average_over_periods(
    fits_by_period: Sequence[Fits], child_names: list[str]
) -> dict[str, xr.Dataset]:
    """Return the mean of each predictor's measures, with `child_names` along `case`."""
    means = {}
    for name in dict.fromkeys(name for fits in fits_by_period for name in fits):
        period_fits = [fits[name] for fits in fits_by_period if name in fits]
        mean = period_fits[0]
        if len(period_fits) > 1:
            # The mean skips a period that lacks the child. One in which the predictor has no fit
            # must make the mean NaN, so it is infinite meanwhile.
            period_fits = [fits.fillna(np.inf) for fits in period_fits]
            mean = xr.concat(period_fits, "period", join="outer").mean("period")
            mean = mean.where(np.isfinite(mean))
        is_aligned = mean["case"].to_numpy().tolist() == child_names
        means[name] = mean if is_aligned else mean.reindex(case=child_names)
    return means


def _cross_validate(swept_fits: xr.Dataset, parameter: Parameter) -> xr.Dataset:
    """Return each child's measures at the value of `parameter` that fits the others best."""
    key, fits = parameter.key, swept_fits["fit"]
    # A child with no fit at any grid value is excluded from the choice.
    has_fit = fits.notnull().any(key)
    has_others = has_fit.sum("case") > has_fit
    other_fits = _average_all_others(fits.where(has_fit, 0)).where(has_others)
    # Rounding removes floating-point error, so that a tie goes to the strictest value.
    other_fits = other_fits.round(9).fillna(np.inf)
    strictest_first = other_fits.isel({key: slice(None, None, -1)})
    best_index = fits.sizes[key] - 1 - strictest_first.reduce(np.argmin, key)
    best_value = best_index.copy(data=np.array(parameter.stops, object)[best_index])
    best_fits = swept_fits.drop_vars(key).isel({key: best_index}).assign(strictness=best_value)
    return best_fits.where(other_fits.min(key) < np.inf)


def _supports_leave_one_out(children: Sequence[Results]) -> bool:
    """Return whether there are several children and no duplicate, which would predict itself."""
    identities = {(child.about.corpus, child.about.name) for child in children}
    return 1 < len(identities) == len(children)


def _average_all_others(values: xr.DataArray) -> xr.DataArray:
    """Return the leave-one-out mean over `case`, or NaN where any other case is NaN."""
    other_count = values.count("case") - values.notnull()
    return _average_available_others(values).where(other_count == values.sizes["case"] - 1)


def _average_available_others(values: xr.DataArray) -> xr.DataArray:
    """Return the leave-one-out mean over `case`, skipping NaN."""
    filled = values.fillna(0)
    return compute_ratio(filled.sum("case") - filled, values.count("case") - values.notnull())


def _get_unique_names(children: Sequence[Results]) -> list[str]:
    """Return each child's name. A duplicate gets its input as a suffix, or else a number."""
    name_counts = Counter(child.about.name for child in children)
    names = []
    for child in children:
        name = child.about.name
        if child.about.input_from and name_counts[name] > 1:
            name += f" (input from {child.about.input_from})"
        names.append(name)
    return [
        f"{name} ({names[: index + 1].count(name)})" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]


def _move_errors_last(table: pd.DataFrame, first_columns: Sequence[str] = ()) -> pd.DataFrame:
    """Return `table` with `first_columns` first and ERROR_COLUMNS last, adding any missing."""
    other_columns = [name for name in table if name not in (*first_columns, *ERROR_COLUMNS)]
    return table.reindex(columns=[*first_columns, *other_columns, *ERROR_COLUMNS])


def _format_setting(setting: Setting) -> str:
    options = setting.to_options()
    return ", ".join(f"{name} {value}" for name, value in options.items() if name != "learning")
