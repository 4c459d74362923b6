"""The comparison of the model at one setting with a child in one period."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import xarray as xr

from mosaic.analysis.fit_description import describe_fits
from mosaic.analysis.predictors import (
    compute_rival_proportions,
    get_rival_counts,
    index_rivals_by_name,
    prefix_rival_columns,
)
from mosaic.analysis.provenance import Provenance
from mosaic.analysis.rivals import Rival, Rivals, normalize_rivals
from mosaic.errors import NotSavedError
from mosaic.model import Setting
from mosaic.results import (
    HasResults,
    Period,
    Results,
    format_period_span,
    get_results,
)
from mosaic.results.counts import MEASURES, Counts
from mosaic.results.proportions import (
    compute_proportions,
    sum_by_kind,
    sum_denominators,
)
from mosaic.stats import compute_ratio, compute_wilson_interval


@dataclass(frozen=True, eq=False)
class Comparison:
    """The result of `compare`. Under a stochastic rule, model values are means over the seeds."""

    results: Results
    setting: Setting
    period: Period
    counts: Counts
    rivals: tuple[Rival, ...] = ()

    @property
    def fit(self) -> float:
        """The RMSE in percentage points, or NaN if the model has no analysed utterances."""
        return self.get_measure("fit")

    @property
    def coverage(self) -> float:
        """The proportion of the child's analysed utterances that the model can produce."""
        return self.get_measure("coverage")

    @property
    def child_total(self) -> int:
        return int(self.period.counts.sum())

    @property
    def model_mlu(self) -> float:
        return float(self.counts.data["mlu"].mean())

    def get_measure(self, name: str) -> float:
        """Return the measure `name` of MEASURES, or the model's proportion of the kind `name`."""
        return float(self.counts.compute_measure(name))

    def get_child_proportion(self, kind: str) -> float:
        """Return the child's proportion of `kind`, a category or group."""
        proportions = compute_proportions(self.counts.scheme, self.counts.data["said"], [kind])
        return float(proportions.item())

    def get_provenance(self, excluded_keys: Collection[str] = ()) -> Provenance:
        return Provenance.from_results(self.results, self.setting, self.period.name, excluded_keys)

    def get_sweep_counts(self, *swept_parameters: str) -> Counts:
        """Return the counts at every grid value of `swept_parameters`, with the others fixed."""
        cases = [(self.results, self.period.name)]
        return Counts.from_cases(cases, self.setting, swept_parameters).select_indices(case=0)

    def get_grid_counts(self) -> Counts:
        """Return the counts over the whole grid of the rule's swept parameters."""
        parameters = self.setting.rule.swept_parameters
        return self.get_sweep_counts(*(parameter.key for parameter in parameters))

    def table(self, kinds: Collection[str] | None = None) -> pd.DataFrame:
        """Return the child's and the model's proportions, with a row for each of `kinds`.

        The child's interval is Wilson's. The model's spans the range of 95% of samples of the
        child's size and the Wilson interval of its own output. `seed_low` to `seed_high` is its
        range over seeds. Each rival's proportions are in a column `rival:NAME`.

        Args:
            kinds: Categories or groups; by default, the groups that fit is measured over.
        """
        proportions = self.counts.compute_proportions(kinds, include_model_interval=True)
        proportions = proportions.assign(prefix_rival_columns(self.get_rival_proportions(kinds)))
        return self.get_provenance().attach_to(proportions.to_dataframe().reset_index())

    def get_rival_proportions(
        self, kinds: Collection[str] | None = None
    ) -> dict[str, xr.DataArray]:
        return compute_rival_proportions(self.results, self.rivals, kinds)

    def get_rival_intervals(self, kinds: Collection[str] | None = None) -> dict[str, xr.Dataset]:
        """Return each rival's proportions, with their counts, totals and Wilson intervals."""
        scheme = self.counts.scheme
        kinds = kinds or scheme.get_measured_groups()
        intervals = {}
        for name, counts in get_rival_counts([self.results], self.rivals).items():
            count = sum_by_kind(scheme, counts[0], kinds)
            total = sum_denominators(scheme, counts[0], kinds)
            low, high = compute_wilson_interval(count, total)
            columns = {
                "rival": compute_ratio(count, total),
                "rival_count": count,
                "rival_total": total,
            }
            intervals[name] = xr.Dataset(columns | {"rival_low": low, "rival_high": high})
        return intervals

    def summary(self) -> dict[str, Any]:
        """Return the setting, counts and measures as JSON-serialisable data."""
        metadata = self.results.about
        child = self._summarize_counts(self.period.counts)
        model = self._summarize_counts(self.counts.output.mean("seed").to_numpy())
        child |= {
            "mlu": self.period.mlu,
            "token_mlu": _to_json_float(self.period.token_mlu),
            "corrections": self.period.corrections,
        }
        options = self.setting.to_options()
        if not self.results.count_excluded_questions(self.setting):
            options["questions"] = "heard"
        return {
            "name": metadata.name,
            "synthetic": metadata.synthetic,
            "setting": options,
            "period": self.period.name,
            "span": format_period_span([self.period]),
            "scheme": self.results.scheme_name,
            "older_logic": self.results.has_older_logic(self.setting),
            "choices": dict(Provenance.from_results(self.results).options),
            "child": child,
            "model": model | {"mlu": self.model_mlu},
            "rivals": {
                name: self._summarize_counts(rival.count_categories(self.results).counts)
                for name, rival in index_rivals_by_name(self.rivals).items()
            },
            **{
                name: _to_json_float(self.get_measure(name))
                for name in MEASURES
                if name != "output_size"
            },
        }

    def _summarize_counts(self, counts: Any) -> dict[str, Any]:
        by_category = zip(self.counts.scheme.categories, counts, strict=True)
        return {
            "total": _to_json_count(counts.sum()),
            "counts": {category: _to_json_count(count) for category, count in by_category},
        }

    def sentence(self) -> str:
        """Return a description of where the model matches the child, with both error rates."""
        return str(describe_fits(self.counts, self.results, self.setting).item())

    def sample_utterances(self, count: int) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the child's and the model's utterances, shuffled, with `count` or more of a kind.

        A kind has fewer if no more exist. The model's table is empty if saved results omit it.
        """
        model = pd.DataFrame(columns=["utterance", "category", "route"])
        with suppress(NotSavedError):
            model = self.results.utterance_source.sample_model_utterances(self.setting, count)
        return self.results.utterance_source.sample_child_utterances(self.period.name), model

    def sample_examples(self, kind: str, count: int) -> list[pd.DataFrame]:
        """Return seeded, uniform samples of up to `count` of `kind`: the child's, the model's."""
        categories = self.counts.scheme.get_member_categories(kind)
        return [
            table[table["category"].isin(categories)].head(count)
            for table in self.sample_utterances(count)
        ]


def compare(
    results: Results | HasResults,
    setting: Setting | None = None,
    period: str | None = None,
    *,
    rivals: Rivals = None,
) -> Comparison:
    """Compare the model with a child.

    Args:
        results: A `Study`, or one child of saved results.
        setting: The model's setting; by default, the paper's.
        period: Which of the child's recordings; by default the chosen ones, or the latter half.
        rivals: Other models' utterances, as in `{"mine": ["he go", …]}`, or a list of results of
            `read_rival`. For several children, a rival may map each child's name to a list.

    Returns:
        A `Comparison`, with the fit, the coverage, and tables of proportions.

    >>> import mosaic
    >>> anne = mosaic.open_results(mosaic.MANCHESTER)["Anne"]
    >>> round(compare(anne, Setting.of(threshold=15)).fit, 1)
    19.6
    """
    results = get_results(results)
    child_period = results.require_period(period)
    setting = results.resolve_exposure(setting or Setting.of(), child_period.name)
    counts = Counts.from_cases([(results, child_period.name)], setting).select_indices(case=0)
    return Comparison(results, setting, child_period, counts, normalize_rivals(rivals))


def get_other_halves(children: Sequence[Results], period: str) -> list[str]:
    """Return the halves, other than `period`, in which all `children` have analysed utterances."""
    return [
        half
        for half in ("first-half", "latter-half")
        if half != period and all(child.get_period(half).counts.any() for child in children)
    ]


def _to_json_count(count: Any) -> float:
    """Return `count` as an int if it is whole. A mean over seeds is rounded to six decimals."""
    return int(count) if count == int(count) else round(float(count), 6)


def _to_json_float(value: float) -> float | None:
    """Return `value`, or None for NaN, which JSON cannot represent."""
    return None if np.isnan(value) else value
