"""Run the speed benchmarks, and print the table of docs/speed.md."""

import argparse
from importlib import import_module
from pathlib import Path

from benchmarks.measurement import Measurement

BENCHMARK_MODULES = [
    "sliders",
    "clicks",
    "classroom",
    "counting",
    "reading",
    "starting",
    "pooled",
    "features",
    "extensions",
    "hosting",
]


def format_row(measurement: Measurement) -> str:
    """Return `measurement` as a Markdown table row, flagged if it exceeds its target."""

    def format_quantity(value: float) -> str:
        number = f"{value:,.0f}" if value >= 100 else f"{value:.2f}".rstrip("0").rstrip(".")
        return f"{number} {measurement.unit}".replace(" ×", "×").strip()

    target = "" if measurement.target is None else format_quantity(measurement.target)
    if measurement.target is not None and measurement.value > measurement.target:
        target += " **missed**"
    value = format_quantity(measurement.value)
    return f"| {measurement.description} | {value} | {target} | {measurement.detail} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Print the table of docs/speed.md.")
    parser.add_argument("corpora", type=Path, help="the directory of real transcripts")
    parser.add_argument("--only", choices=BENCHMARK_MODULES, action="append")
    options = parser.parse_args()
    print("| What | Measured | At most | From |\n|---|---|---|---|")
    for module_name in options.only or BENCHMARK_MODULES:
        module = import_module(f"benchmarks.{module_name}")
        for measurement in module.run_benchmarks(options.corpora.resolve()):
            print(format_row(measurement), flush=True)
