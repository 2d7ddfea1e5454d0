"""The latest result of each workload and job, so that a part of the race can be run again."""

import pickle
from pathlib import Path

from race.fits import FitResult
from race.measurement import Measurement
from race.settings import OUTPUT

Result = FitResult | list[Measurement]


def _file(name: str) -> Path:
    return OUTPUT / "results" / f"{name}.pickle"


def save(name: str, result: Result) -> None:
    _file(name).parent.mkdir(parents=True, exist_ok=True)
    _file(name).write_bytes(pickle.dumps(result))


def load(name: str) -> Result | None:
    return pickle.loads(_file(name).read_bytes()) if _file(name).exists() else None


def forget(name: str) -> None:
    _file(name).unlink(missing_ok=True)
