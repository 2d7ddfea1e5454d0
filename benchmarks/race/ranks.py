"""Single-threaded MPI ranks against one process with as many threads."""

import errno
import shutil
from pathlib import Path

from race.evaluator import objectives, required_gap
from race.measurement import Measurement, duration, figure, times
from race.ours import executable, run_ours
from race.problem import load
from race.process import EntrantError, started
from race.settings import ROOT, THREADS, TIMING_SECONDS
from race.workloads import MAIN, stored

MOST_SLOWDOWN = 1.2
# The two take turns, so that a busy spell of the machine does not fall on one alone.
TURNS = 2


def _compare(name: str, folder: Path) -> list[Measurement]:
    command: list[str | Path] = [ROOT / "tests/mpi/launch", str(THREADS), executable("ranks"), folder]
    on_threads, on_ranks = [], []
    for _ in range(TURNS):
        reply, expected = run_ours("fit", folder, TIMING_SECONDS)
        on_threads.append(reply["seconds"])
        with started([*command, str(TIMING_SECONDS)]) as process:
            reply, found = process.ask(), process.answer()
        on_ranks.append(reply["seconds"])
    problem = load(folder)
    if not objectives(problem, found)[0] <= objectives(problem, expected)[0] * (1 + required_gap(problem)):
        raise EntrantError("the ranks end at a higher objective than one process")
    job, ratio = f"{THREADS} ranks, {name}", min(on_ranks) / min(on_threads)
    baseline, target = f"{THREADS} threads {duration(min(on_threads))}", f"at most {times(MOST_SLOWDOWN)}"
    traffic = f"{reply['passes']} passes, {reply['messages']} messages, {figure(reply['bytes'] / 1e6)} MB"
    return [
        Measurement(job, duration(min(on_ranks)), baseline, f"{times(ratio)} the time", target, ratio > MOST_SLOWDOWN),
        Measurement(job, "", "", traffic),
    ]


def ranks_against_threads() -> list[Measurement]:
    if not shutil.which("mpirun"):
        raise FileNotFoundError(errno.ENOENT, "Open MPI is not installed", "mpirun")
    chosen = [workload for workload in MAIN if workload.name in ("tall", "mnist-10")]
    return [line for workload in chosen for line in _compare(workload.name, stored(workload.name, workload.build))]
