"""Builds and runs our C++ entrants."""

import subprocess
from functools import cache
from pathlib import Path
from typing import Any

from race.problem import Array
from race.process import EntrantError, started
from race.settings import BUILD


@cache
def built(target: str) -> bool:
    command: list[str | Path] = ["cmake", "--build", BUILD, "--target", target]
    return subprocess.run(command, stdout=subprocess.DEVNULL, check=False).returncode == 0


def executable(entrant: str) -> Path:
    if not built(f"bench_{entrant}"):
        raise EntrantError(f"bench_{entrant} does not compile")
    return BUILD / "benchmarks" / f"bench_{entrant}"


def run_ours(entrant: str, folder: Path, repeat_seconds: float, **variables: str) -> tuple[dict[str, Any], Array]:
    """Its reply and its answer."""
    with started([executable(entrant), folder, str(repeat_seconds)], **variables) as process:
        return process.ask(), process.answer()
