"""The four rules across development, and experiments on `both-edges`."""

from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np
import pandas as pd
import xarray as xr

import mosaic
from benchmarks.markdown import TitledTable
from benchmarks.replication.paper import PAPER_SETTING, build_ranking_table, format_mean
from mosaic import Results, Setting
from mosaic.analysis import fit_table
from mosaic.analysis.fit_table import ACROSS_DEVELOPMENT
from mosaic.corpus import Corpus
from mosaic.corpus.periods import DEFAULT_PERIOD
from mosaic.model import RULES
from mosaic.model.rules.both_edges import DEFAULTING, OMIT
from mosaic.stats import MIN_RELIABLE_COUNT, compute_mean_interval

BOTH_EDGES_SETTING = Setting.of("both-edges")
HEADLINE_GROUP = "optional-infinitive"
PUBLISHED_BY_PASS = {
    30: (173, 1.49),
    34: (960, 1.81),
    36: (2081, 2.01),
    38: (4158, 2.23),
    40: (7551, 2.51),
    44: (16052, 3.34),
    50: (18702, 4.69),
}
"""Types and MLU, over twelve Manchester models (Freudenthal, Pine, Jones & Gobet, 2016)."""


def build_decline_table(children: Sequence[Results]) -> pd.DataFrame:
    """Return the decline in optional infinitives from the first fifth to the last, in points.

    The last row instead starts at each child's first fifth with `MIN_RELIABLE_COUNT` utterances.
    """
    settings = {"The child": PAPER_SETTING} | {f"`{name}`": Setting.of(name) for name in RULES}
    settings["No defaulting"] = BOTH_EDGES_SETTING.but(defaulting="off")
    settings["Endings alone"] = BOTH_EDGES_SETTING.but(defaulting="off", omit=0)
    declines, reliable_declines = pd.DataFrame(), pd.DataFrame()
    for results, (title, setting) in product(children, settings.items()):
        fifths = mosaic.development(results, setting, [HEADLINE_GROUP])
        name = f"{results.about.name} ({fifths['child_total'].iloc[0]})"
        percentages = 100 * fifths["child" if title == "The child" else "model"]
        declines.loc[name, title] = percentages.iloc[0] - percentages.iloc[-1]
        reliable_declines.loc[name, title] = (
            percentages[fifths["child_total"] >= MIN_RELIABLE_COUNT].iloc[0] - percentages.iloc[-1]
        )
    table = declines.map("{:.0f}".format, "ignore").replace("-0", "0").fillna("–")
    table.loc["Mean"] = declines.apply(format_mean)
    table.loc["Mean, from a fifth that is not shaky"] = reliable_declines.apply(format_mean)
    return table.reset_index(names="Child (utterances in the first fifth)")


def build_question_table(children: Sequence[Results]) -> pd.DataFrame:
    settings = {"`every-word`, links off": PAPER_SETTING.but(threshold="off")}
    settings |= {f"`{name}`": Setting.of(name) for name in RULES}
    rows = []
    for name, setting in settings.items():
        counts_by_option = [
            fit_table.stack_child_counts(children, setting.but(questions=option), DEFAULT_PERIOD)
            for option in ("heard", "dropped")
        ]
        heard, dropped = (
            100 * counts.compute_measure(HEADLINE_GROUP) for counts in counts_by_option
        )
        difference = compute_mean_interval(dropped - heard, "case")
        mean, low, high = difference["mean"], difference["low"], difference["high"]
        rows.append(
            {
                "Rule": name,
                "Questions heard": f"{heard.mean():.0f}%",
                "Dropped": f"{dropped.mean():.0f}%",
                "Change in points": f"{mean:+.1f} ({low:+.1f} to {high:+.1f})",
                "Falls for": f"{int((dropped < heard).sum())} of {len(children)}",
                "Fit, heard / dropped": " / ".join(
                    f"{counts.compute_measure('fit').mean():.1f}" for counts in counts_by_option
                ),
            }
        )
    return pd.DataFrame(rows)


def build_cross_validation_table(children: Sequence[Results]) -> pd.DataFrame:
    """Rank the rules against `both-edges` with a leave-one-out setting for each child."""
    estimates = [
        fit_table.build_rule_fit_table(
            children, [BOTH_EDGES_SETTING.but(omit=omit)], ACROSS_DEVELOPMENT, [DEFAULTING]
        ).fits
        for omit in OMIT.stops
    ]
    fits = xr.concat(
        [estimate[BOTH_EDGES_SETTING.learning]["fit"] for estimate in estimates],
        pd.Index(OMIT.stops, name="omit"),
    )
    by_setting = fits.to_series().unstack("case")
    # Exclude from selection any child whose model has no output in some fifth at some setting.
    complete_fits, rows = by_setting.dropna(axis="columns"), []
    for name, child_fits in by_setting.items():
        best_index = int(complete_fits.drop(columns=name, errors="ignore").mean(axis=1).argmin())
        rows.append(
            (
                "omit {}, defaulting {}".format(*child_fits.index[best_index]),
                child_fits.iloc[best_index],
            )
        )
    selected = pd.DataFrame(rows, by_setting.columns, ["setting", "fit"])
    rule_rows = fit_table.build_rule_table(children, [BOTH_EDGES_SETTING], ACROSS_DEVELOPMENT)
    selected_rows = selected.reset_index(names="child").assign(predictor="cross-validated")
    table = build_ranking_table(pd.concat([rule_rows, selected_rows]), "cross-validated").drop(
        columns=["Coverage", "Output"]
    )
    choices = "; ".join(
        f"{name} for {child_count}"
        for name, child_count in selected["setting"].value_counts().items()
    )
    table.iloc[-1, -1] = f"It chose {choices}."
    return table


def build_output_by_pass_table(manchester: Corpus) -> pd.DataFrame:
    """Return mean type counts and MLUs by pass, with the first seed and no defaulting."""
    estimates = []
    for study in map(mosaic.Study, manchester.children.values()):
        settings = (
            BOTH_EDGES_SETTING.but(defaulting="off", passes=passes) for passes in PUBLISHED_BY_PASS
        )
        outputs = (mosaic.produce(study, setting)["utterance"] for setting in settings)
        estimates.append(
            [(len(utterances), utterances.str.count(" ").mean() + 1) for utterances in outputs]
        )
    rows = [
        (passes, f"{types:,}", f"{model_types:,.0f}", f"{mlu:.2f}", f"{model_mlu:.2f}")
        for (passes, (types, mlu)), (model_types, model_mlu) in zip(
            PUBLISHED_BY_PASS.items(), np.mean(estimates, axis=0), strict=True
        )
    ]
    return pd.DataFrame(
        rows, columns=["Pass", "Published types", "Ours", "Published MLU", "Our MLU"]
    )


def build_tables(children: Sequence[Results]) -> Iterator[TitledTable]:
    settings, _ = fit_table.list_rule_settings(children, PAPER_SETTING)
    for span in DEFAULT_PERIOD, ACROSS_DEVELOPMENT:
        yield (
            "The four rules",
            build_ranking_table(
                fit_table.build_rule_table(children, settings, span), BOTH_EDGES_SETTING.learning
            ),
        )
    yield "Do optional infinitives fade?", build_decline_table(children)
    yield "Choosing the later rule's setting", build_cross_validation_table(children)
    yield "Dropping the questions", build_question_table(children)
