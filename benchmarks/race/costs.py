"""What using the library costs besides fitting time: one-row latency, memory and compile time."""

import json
import subprocess
import timeit
from collections.abc import Callable
from pathlib import Path

from race.measurement import Measurement, duration, figure, speed_up
from race.ours import executable, run_ours
from race.problem import load
from race.process import EntrantError, started
from race.settings import BUILD
from race.workloads import MAIN, stored

# With the engine compiled once, a file that fits may take this much longer than one with xtensor alone.
EXTRA_COMPILE_SECONDS = 2


def score_row() -> list[Measurement]:
    with started([executable("score_row")]) as process:
        reply = process.ask()
    if reply["difference"] > 1e-12:
        raise EntrantError(f"the scorer differs from the plain loop by {reply['difference']:.1e}")
    allocations = reply["allocations"]
    return [
        speed_up("score-row", reply["seconds"], "plain loop", reply["plain_seconds"], 1),
        Measurement("score-row", "", "", f"{allocations} allocations", "none", allocations > 0),
    ]


def _peak_memory(name: str, folder: Path) -> Measurement:
    extra, data = run_ours("fit", folder, 0)[0]["extra_bytes"], load(folder).matrix.nbytes
    return Measurement(
        f"memory, {name}",
        f"{figure(extra / 1e6)} MB",
        f"X {figure(data / 1e6)} MB",
        f"{figure(100 * extra / data)} % of X",
        "25 %, besides scores and curvature",
        extra > data / 4,
    )


def memory() -> list[Measurement]:
    chosen = [workload for workload in MAIN if workload.name in ("tall", "mnist-0", "mnist-10")]
    return [_peak_memory(workload.name, stored(workload.name, workload.build)) for workload in chosen]


def _compile_seconds(target: str) -> float:
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    entry = next(entry for entry in entries if f"{target}.dir" in entry["command"])

    def compile_once() -> None:
        if subprocess.run(entry["command"], shell=True, cwd=entry["directory"], check=False).returncode != 0:
            raise EntrantError(f"{target} does not compile")

    return min(timeit.repeat(compile_once, number=1, repeat=2))


def compile_time() -> list[Measurement]:
    alone = _compile_seconds("bench_without_xlogistic")
    baseline = f"xtensor and xtensor-blas alone {duration(alone)}"

    def measure(name: str, target: str, limit: float | None) -> Measurement:
        ours = _compile_seconds(target)
        outcome, goal = f"{figure(ours - alone)} s more", "" if limit is None else f"{limit} s more"
        missed = limit is not None and ours - alone > limit
        return Measurement(f"compile, {name}", duration(ours), baseline, outcome, goal, missed)

    return [
        measure("xlogistic::compiled", "bench_with_compiled_engine", EXTRA_COMPILE_SECONDS),
        measure("header-only", "bench_with_xlogistic", None),
        measure("header-only, textbook solvers", "bench_with_textbook_solvers", None),
    ]


COSTS: dict[str, Callable[[], list[Measurement]]] = {"score-row": score_row, "memory": memory, "compile": compile_time}
