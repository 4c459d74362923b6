"""Commands on the twelve Manchester children pooled, which is 9.3 times Anne's input."""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.measurement import Measurement, build_ratio, monitor_memory, time_call


class ResourceUsage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_mb: float


def measure_command(*arguments: object) -> ResourceUsage:
    """Run `mosaic` with `arguments`, and return the resource usage of all its processes."""
    command = [sys.executable, "-m", "mosaic", *map(str, arguments)]
    start_cpu_seconds = _get_child_cpu_seconds()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    with monitor_memory(process.pid) as usage:
        elapsed_s = time_call(process.wait)
    if process.returncode:
        raise RuntimeError(f"mosaic {arguments[0]} exited with status {process.returncode}")
    return ResourceUsage(elapsed_s, _get_child_cpu_seconds() - start_cpu_seconds, usage.peak_mb)


def _get_child_cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_benchmarks(corpora: Path) -> Iterator[Measurement]:
    def measure_pooled_and_anne(name: str, *flags: object) -> tuple[ResourceUsage, ResourceUsage]:
        command = name, corpora / "Manchester.zip", *flags
        pooled = measure_command(*command, "--group-by", "none")
        return pooled, measure_command(*command, "--child", "Anne")

    measure_command("sweep", "demo:practice", "--child", "Alpha")  # warm-up: compiles the kernels
    with tempfile.TemporaryDirectory() as output_directory:
        for name, *flags in ["sweep"], ["export", "-o", f"{output_directory}/page.html"]:
            pooled, anne = measure_pooled_and_anne(name, *flags)
            description = f"`{name}` on the twelve pooled / on Anne, in processor time"
            yield build_ratio(description, pooled.cpu_seconds, anne.cpu_seconds, 12)
        pooled, anne = measure_pooled_and_anne("save", "-o", f"{output_directory}/all.mosaic")
    yield build_ratio(
        "`save` of the twelve pooled / of Anne", pooled.wall_seconds, anne.wall_seconds, 12
    )
    yield Measurement(
        "The same: memory", pooled.peak_mb, "MB", 1500, f"Anne takes {anne.peak_mb:,.0f} MB"
    )
