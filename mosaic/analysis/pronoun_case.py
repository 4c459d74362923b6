"""The test of Pine, Rowland, Lieven & Theakston (2005): do agreeing verbs follow "him" and "her"?

Wexler's theory says that they do so no more often than noise, which the authors put at 10%. The
formula for the rate by chance is our reading of their abstract.
"""

from collections.abc import Iterable

import numpy as np
import pandas as pd
import scipy

from mosaic.analysis.fit_table import get_period_names, stack_child_counts
from mosaic.analysis.provenance import Provenance
from mosaic.coding.schemes import PRONOUNS
from mosaic.errors import InvalidValueError
from mosaic.model import Setting
from mosaic.results import HasResults, Results, get_results
from mosaic.stats import SIGNIFICANCE_LEVEL

MAX_NOISE_RATE = 0.1
NOMINATIVE_FORMS = {"him": "he", "her": "she"}
CHILD_SPEAKER, MODEL_SPEAKER = "child", "model"


def case_test(
    results: Iterable[Results | HasResults],
    setting: Setting | None = None,
    period: str | None = None,
) -> pd.DataFrame:
    """Test each child and its model, under the scheme `pronouns`.

    Args:
        results: Studies, or the children of saved results.
        setting: The model's setting; by default, the paper's.
        period: Which of each child's recordings; by default each child's own chosen period.

    Returns:
        A row for each child, pronoun and `speaker`, which is the child or its model. `observed`
        is the rate of agreeing verbs in the `utterances` with the non-nominative pronoun, and
        `by_chance` is that rate with either pronoun of the pair. There are `enough` utterances if
        `by_chance` would be significantly above 10% in so many, by a one-sided binomial test.
        Under a random rule, the model's counts are means over the seeds.

    >>> import mosaic
    >>> table = case_test(mosaic.open_results(mosaic.MANCHESTER).values(), period="whole")
    >>> table.query("speaker == 'child' and enough")["pronoun"].unique().tolist()
    ['him', 'her']
    """
    children = [get_results(child).under(PRONOUNS) for child in results]
    if not children:
        raise InvalidValueError("results is empty; give the results of at least one child")
    setting = setting or Setting.of()
    periods = get_period_names(children, period)
    counts = stack_child_counts(children, setting, period)
    counts_by_speaker = {
        CHILD_SPEAKER: counts.data["said"],
        MODEL_SPEAKER: counts.output.mean("seed"),
    }
    rows = []
    for name, period_name in zip(counts.data["case"].to_numpy().tolist(), periods, strict=True):
        for pronoun in NOMINATIVE_FORMS:
            for speaker, speaker_counts in counts_by_speaker.items():
                statistics = _test_pronoun(speaker_counts.sel(case=name).to_series(), pronoun)
                labels = {"child": name, "pronoun": pronoun, "speaker": speaker}
                rows.append(labels | statistics | {"period": period_name})
    return Provenance.from_results(children, setting, periods).attach_to(pd.DataFrame(rows))


def _test_pronoun(category_counts: pd.Series, pronoun: str) -> dict[str, float]:
    """Return the columns of `case_test` for one speaker and one non-nominative `pronoun`."""
    nominative = NOMINATIVE_FORMS[pronoun]
    agreeing_count = category_counts[f"{pronoun}-agreeing"]
    total = agreeing_count + category_counts[f"{pronoun}-other"]
    nominative_agreeing_count = category_counts[f"{nominative}-agreeing"]
    pair_total = total + nominative_agreeing_count + category_counts[f"{nominative}-other"]
    chance_rate = (
        (agreeing_count + nominative_agreeing_count) / pair_total if pair_total else np.nan
    )
    return {
        "utterances": total,
        "agreeing": agreeing_count,
        "observed": agreeing_count / total if total else np.nan,
        "by_chance": chance_rate,
        "enough": bool(total) and _is_above_noise(chance_rate, round(total)),
    }


def _is_above_noise(rate: float, sample_size: int) -> bool:
    p_value = scipy.stats.binom.sf(round(rate * sample_size) - 1, sample_size, MAX_NOISE_RATE)
    return bool(p_value < SIGNIFICANCE_LEVEL)
