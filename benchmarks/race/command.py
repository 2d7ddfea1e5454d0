"""Timing whole programs, and the files that they read."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from race.ours import built
from race.process import THREAD_VARIABLES, EntrantError
from race.settings import BUILD, OUTPUT, THREADS, TIMING_SECONDS

FILES = OUTPUT / "files"


def written(name: str, write: Callable[[Path], object]) -> Path:
    """The file, written on first use."""
    file = FILES / name
    if not file.exists():
        FILES.mkdir(parents=True, exist_ok=True)
        partial = FILES / f"partial-{name}"
        write(partial)
        partial.rename(file)
    return file


def best_seconds(run: Callable[[], object]) -> float:
    """By the rule of entrants/timing.hpp."""
    times: list[float] = []
    while sum(times) < TIMING_SECONDS / 6 or (len(times) < 5 and sum(times) < TIMING_SECONDS):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return min(times)


def run_program(*words: str | Path) -> bytes:
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(THREADS))
    done = subprocess.run(words, capture_output=True, env=environment, check=False)
    if done.returncode != 0:
        raise EntrantError(f"{Path(words[0]).name} ended with {done.returncode}: {done.stderr.decode()[:200]}")
    return done.stdout


def xlogistic(*words: str | Path) -> bytes:
    if not built("xlogistic_command"):
        raise EntrantError("the command does not compile")
    return run_program(BUILD / "examples" / "xlogistic", *words)


def xlogistic_seconds(*words: str | Path) -> float:
    xlogistic("--version")
    return best_seconds(lambda: xlogistic(*words))
