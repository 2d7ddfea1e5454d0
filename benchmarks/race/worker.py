"""A peer's process: reads "tolerance seconds" lines, and answers each with a JSON line and an .npy file."""

import json
import math
import os
import sys
import time
import warnings
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from race.entry import Entry
from race.problem import load


def best_of_several(entry: Entry, tolerance: float, seconds: float) -> tuple[Any, float, float]:
    """Repeats by the rule of entrants/timing.hpp. Returns the last result, and the best and mean times."""
    best, spent, runs = math.inf, 0.0, 0
    while runs == 0 or spent < seconds / 6 or (runs < 5 and spent < seconds):
        start = time.perf_counter()
        result = entry.run(tolerance)
        elapsed = time.perf_counter() - start
        best, spent, runs = min(best, elapsed), spent + elapsed, runs + 1
    return result, best, spent / runs


def main(adapter: str, variant: str, folder: str, answer_file: str) -> None:
    # Libraries print; what they print goes to the log and not among the replies.
    replies = os.fdopen(os.dup(1), "w", buffering=1)
    os.dup2(2, 1)
    warnings.simplefilter("ignore")
    entry: Entry = import_module(f"race.peers.{adapter}").enter(load(Path(folder)), variant)
    print("{}", file=replies)
    for request in sys.stdin:
        tolerance, seconds = map(float, request.split())
        result, best, mean = best_of_several(entry, tolerance, seconds)
        np.save(answer_file, entry.answer(result))
        print(json.dumps({"seconds": best, "mean": mean, "held_out": entry.held_out_losses(result)}), file=replies)


if __name__ == "__main__":
    main(*sys.argv[1:])
