"""A line of the table of jobs, and how its figures are written."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Measurement:
    job: str
    ours: str
    baseline: str
    outcome: str
    target: str = ""
    missed: bool = False


def figure(value: float) -> str:
    """Three significant digits, without an exponent."""
    return f"{float(f'{value:.3g}'):,g}"


def duration(seconds: float) -> str:
    units = (("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next(((unit, size) for unit, size in units if seconds >= size), ("ns", 1e-9))
    return f"{figure(seconds / size)} {unit}"


def times(ratio: float) -> str:
    return "" if math.isnan(ratio) else f"{figure(ratio)}\N{MULTIPLICATION SIGN}"


def speed_up(job: str, seconds: float, baseline: str, baseline_seconds: float, target: float = 0) -> Measurement:
    """A target of 0 is none."""
    ratio = baseline_seconds / seconds
    against = f"{baseline} {duration(baseline_seconds)}"
    return Measurement(job, duration(seconds), against, times(ratio), times(target) if target else "", ratio < target)
