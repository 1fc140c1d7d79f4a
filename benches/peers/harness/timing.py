"""The best of several runs. `src/job.rs` and `timing.R` follow the same rule."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Effort:
    """Work is repeated until `seconds` are spent, within the limits on runs.

    Two runs at least, so that no side is charged for compiling or loading on its first.
    """

    least_runs: int = 2
    most_runs: int = 100
    seconds: float = 0.5


ONCE = Effort(least_runs=1, most_runs=1)


@dataclass(frozen=True)
class Timing:
    """The best time of some work, and what its last run gave."""

    seconds: float
    value: Any
    megabytes: float | None = None
    """How far the work raised the process's resident memory, where the system tells."""

    def memory_beside(self, peer: "Timing") -> dict[str, tuple[float, float]]:
        """As a figure of quality."""
        if self.megabytes is None or peer.megabytes is None:
            return {}
        return {"megabytes": (self.megabytes, peer.megabytes)}


def peak_megabytes(reset: bool = False) -> float | None:
    """The most that this process has held, since the last reset."""
    try:
        if reset:
            Path("/proc/self/clear_refs").write_text("5")
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    except OSError:
        return None


def best_time(work: Callable[[], Any], effort: Effort) -> Timing:
    times: list[float] = []
    before = peak_megabytes(reset=True)
    while True:
        start = time.perf_counter()
        value = work()
        times.append(time.perf_counter() - start)
        spent = len(times) >= effort.least_runs and sum(times) >= effort.seconds
        if spent or len(times) >= effort.most_runs:
            after = peak_megabytes()
            return Timing(min(times), value, after - before if after and before else None)
        del value
