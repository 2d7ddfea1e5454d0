"""One fit under other conditions: storage, weights, threads, instructions and BLAS builds."""

from pathlib import Path

from race.evaluator import objectives
from race.field import Field
from race.ledger import Trial
from race.measurement import Measurement, speed_up
from race.ours import run_ours
from race.process import THREAD_VARIABLES, EntrantError
from race.settings import TIMING_SECONDS
from race.workloads import FLOOR, GROUPS, Workload, stored

ONE_THREAD = dict.fromkeys(THREAD_VARIABLES, "1")
OPENMP_BLAS = next(Path("/usr/lib").glob("*/openblas-openmp"), None)  # Debian's libopenblas0-openmp
# entrants/fit.cpp reads BENCH_CONDITION.
CONDITIONS = {name: {"BENCH_CONDITION": name} for name in ("float", "column-major", "view", "weights", "avx2")} | {
    "one thread": ONE_THREAD,
    **({"OpenMP OpenBLAS": {"LD_LIBRARY_PATH": str(OPENMP_BLAS)}} if OPENMP_BLAS else {}),
}
DENSE_ONLY = ("float", "column-major", "view")
WORKLOADS = ("records-tiny", "records-rows", "records-classes", "records-columns-l1", "documents")


def _compare(workload: Workload) -> list[Measurement]:
    folder = stored(workload.name, workload.build)
    field = Field(workload, folder)
    field.search(again=False)
    peer, on_two_threads = field.time_fastest()
    lines = []
    for name, variables in CONDITIONS.items():
        if field.problem.is_sparse and name in DENSE_ONLY:
            continue
        reply, answer = run_ours("fit", folder, TIMING_SECONDS / 2, **variables)
        if field.ledger.gap(Trial(0, 0, objectives(field.problem, answer))) > field.required:
            raise EntrantError(f"{workload.name} misses the gap with {name}")
        theirs = field.time_fastest(**ONE_THREAD)[1] if variables is ONE_THREAD else on_two_threads
        lines.append(speed_up(f"{workload.name}, {name}", reply["seconds"], peer, theirs, FLOOR))
    return lines


def conditions() -> list[Measurement]:
    return [line for workload in GROUPS["width"] if workload.name in WORKLOADS for line in _compare(workload)]
