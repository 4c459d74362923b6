"""The text of `Comparison.sentence()`: in which groups the model matches the child."""

import math
from collections.abc import Mapping
from typing import Any, NamedTuple

import xarray as xr

from mosaic.formatting import lowercase_first
from mosaic.model import Setting
from mosaic.results import Results
from mosaic.results.counts import Counts, average_over_seeds
from mosaic.results.proportions import compute_error_rate
from mosaic.stats import MIN_RELIABLE_COUNT, map_elementwise

MAX_CLOSE_DIFFERENCE = 0.05
"""The largest difference at which a proportion inside the child's interval is similar to the
child's. It is also the largest RMSE at which a model is close."""
_MIN_VISIBLE_PROPORTION = 0.005  # A smaller proportion is displayed as 0%.
_FLOAT_TOLERANCE = 1e-9

type GroupProportions = Mapping[Any, float]


class FitAssessment(NamedTuple):
    """A qualitative result. Two that agree have the same `outcome`, whatever their `text`."""

    outcome: str
    text: str


def describe_fits(counts: Counts, results: Results, setting: Setting) -> xr.DataArray:
    """Return, for each setting in `counts`, its assessment and both speakers' error rates.

    `results` and `setting` are those that `counts` was computed from.
    """
    scheme = counts.scheme
    assessor = _FitAssessor(counts, results, setting)
    proportions = assessor.proportions
    child_error_rate = compute_error_rate(scheme, counts.data["said"]).item()
    child_text = f"{assessor.child_name} {child_error_rate:.0%} (n = {int(counts.child_total):,})"
    min_child_total = int(proportions["child_total"].min())

    def describe_fit(
        output_size: float, error_rate: float, min_model_total: float, *model_proportions: float
    ) -> str:
        if math.isnan(error_rate):
            subject = "the model, with some seeds," if output_size else "the model"
            return f"At this setting {subject} produces no utterance that {scheme.scope}."
        model = dict(zip(assessor.groups, model_proportions, strict=True))
        if undefined_groups := [group for group in model if math.isnan(model[group])]:
            label = lowercase_first(scheme.get_label(undefined_groups[0]))
            return f"At this setting the model has no rate of “{label}” errors, and so no fit."
        text = (
            f"{assessor.assess_model(model, min_model_total).text} "
            f"Error rate: model {error_rate:.0%} (n = {output_size:,.0f}), {child_text}."
        )
        if min(min_model_total, min_child_total) < MIN_RELIABLE_COUNT:
            qualifier = " in at least one obligatory context" if scheme.has_contexts() else ""
            text += f" The sample is small (n < {MIN_RELIABLE_COUNT}){qualifier}."
        return text

    return map_elementwise(
        describe_fit,
        counts.output_size.mean("seed"),
        average_over_seeds(compute_error_rate(scheme, counts.output)),
        assessor.min_model_total,
        *(proportions["model"].sel(category=group, drop=True) for group in assessor.groups),
    )


def assess_fit(counts: Counts, results: Results, setting: Setting) -> FitAssessment | None:
    """Return the assessment of `counts` at one setting, or None if its fit is undefined."""
    if math.isnan(float(counts.compute_measure("fit"))):
        return None
    assessor = _FitAssessor(counts, results, setting)
    model = assessor.proportions["model"].to_series().to_dict()
    return assessor.assess_model(model, assessor.min_model_total.item())


class _FitAssessor:
    """Compares a model's proportions with one child's proportions and Wilson intervals."""

    def __init__(self, counts: Counts, results: Results, setting: Setting) -> None:
        self._scheme = counts.scheme
        self.child_name = results.about.title
        input_has_questions = results.get_input_size(setting) > results.about.statements
        self._lacks_questions = self._scheme.needs_questions and not input_has_questions
        # A context that the child never uses has no proportion to compare with.
        self.groups = counts.child_proportions.dropna("category")["category"].to_numpy().tolist()
        self.proportions = counts.compute_proportions(self.groups)
        self.min_model_total = self.proportions["model_total"].min("category")
        self._child = self._index_by_group("child")
        self._child_low = self._index_by_group("child_low")
        self._child_high = self._index_by_group("child_high")
        self._error_groups = [group for group in self.groups if self._scheme.is_error(group)]
        self._assessed_groups = self._error_groups if len(self._error_groups) > 1 else self.groups
        self._labels = {group: self._format_label(group) for group in self.groups}

    def assess_model(self, model: GroupProportions, min_model_total: float) -> FitAssessment:
        """Assess `model`, whose utterance count in its rarest context is `min_model_total`."""
        name = self.child_name
        if self._lacks_questions:
            return FitAssessment(
                "no questions",
                f"The model heard no utterance marked as a question, so it is no test of {name}'s.",
            )
        differences = {
            group: abs(model[group] - self._child[group]) for group in self._assessed_groups
        }
        has_enough_output = min_model_total >= MIN_RELIABLE_COUNT
        if mismatched := [group for group in differences if not self._is_in_interval(model, group)]:
            return self._assess_mismatch(model, differences, mismatched, has_enough_output)
        if not any(
            self._child[group] or model[group] > _MIN_VISIBLE_PROPORTION
            for group in self._error_groups
        ):
            return FitAssessment("no errors", f"{name} and the model have no errors to compare.")
        worst_group = max(differences, key=differences.__getitem__)
        detail = f"the largest difference is in {self._describe_group(model, worst_group)}"
        if not has_enough_output:
            text = f"The model's output is too small to compare with {name}; {detail}."
            return FitAssessment("inconclusive", text)
        if (
            self._has_shared_error(model)
            and differences[worst_group] <= MAX_CLOSE_DIFFERENCE
            and self._has_close_fit(model)
        ):
            return FitAssessment("close", f"The model is close to {name} throughout; {detail}.")
        text = f"{name}'s sample is too small to distinguish from the model; {detail}."
        return FitAssessment("inconclusive", text)

    def _assess_mismatch(
        self,
        model: GroupProportions,
        differences: GroupProportions,
        mismatched_groups: list[str],
        has_enough_output: bool,
    ) -> FitAssessment:
        """Assess a `model` that is outside the child's interval in `mismatched_groups`."""
        worst_group = max(mismatched_groups, key=differences.__getitem__)
        verb = "overproduces" if model[worst_group] > self._child[worst_group] else "underproduces"
        mismatch = f"{verb} {self._describe_group(model, worst_group)}"
        poor_fit = f"The model is not close to {self.child_name}. In particular, it {mismatch}."
        similar_groups = [
            group
            for group, difference in differences.items()
            if difference <= MAX_CLOSE_DIFFERENCE
            and group not in mismatched_groups
            and self._is_produced_by_both(model, group)
        ]
        if not (similar_groups and has_enough_output and self._has_shared_error(model)):
            return FitAssessment("not close", poor_fit)
        if self._scheme.headline in similar_groups:
            best_group = self._scheme.headline
        else:
            best_group = min(similar_groups, key=differences.__getitem__)
        similarity = self._describe_group(model, best_group)
        if self._has_close_fit(model):
            text = f"The model is close to {self.child_name} in {similarity}, but {mismatch}."
        else:
            text = f"{poor_fit} The two are similar in {similarity}."
        return FitAssessment(f"similar in {best_group}", text)

    def _has_close_fit(self, model: GroupProportions) -> bool:
        squared_errors = [(model[group] - self._child[group]) ** 2 for group in self.groups]
        return math.sqrt(sum(squared_errors) / len(squared_errors)) <= MAX_CLOSE_DIFFERENCE

    def _is_in_interval(self, model: GroupProportions, group: str) -> bool:
        low = self._child_low[group] - _FLOAT_TOLERANCE
        high = self._child_high[group] + _FLOAT_TOLERANCE
        return low <= model[group] <= high

    def _is_produced_by_both(self, model: GroupProportions, group: str) -> bool:
        return min(model[group], self._child[group]) > _MIN_VISIBLE_PROPORTION

    def _has_shared_error(self, model: GroupProportions) -> bool:
        return any(self._is_produced_by_both(model, group) for group in self._error_groups)

    def _describe_group(self, model: GroupProportions, group: str) -> str:
        rates = f"model {model[group]:.0%}, {self.child_name} {self._child[group]:.0%}"
        return f"{self._labels[group]} ({rates})"

    def _format_label(self, group: str) -> str:
        noun = "errors" if group in self._error_groups else "utterances"
        return f"{lowercase_first(self._scheme.get_label(group))} {noun}"

    def _index_by_group(self, column: str) -> dict[str, float]:
        return dict(zip(self.groups, self.proportions[column].to_numpy().tolist(), strict=True))
