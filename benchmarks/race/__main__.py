"""The command line."""

import argparse
import signal
import sys
from collections.abc import Callable
from functools import partial

from race import files, report
from race.conditions import conditions
from race.costs import COSTS
from race.fits import FitResult, Mode, race_fit
from race.inference import standard_errors
from race.jobs import BASELINES, JOBS
from race.measurement import Measurement
from race.process import EntrantError
from race.ranks import ranks_against_threads
from race.settings import OUTPUT, ROOT
from race.subcommands import subcommands
from race.workloads import GROUPS, MAIN

WORKLOADS = {workload.name: workload for group in GROUPS.values() for workload in group}
JOBS_BY_NAME = {job.name: job for job in JOBS}
FILES = {"csv": files.csv, "libsvm": files.libsvm, "mapped": files.mapped, "subcommands": subcommands}
OTHERS = {"standard-errors": standard_errors, "ranks": ranks_against_threads, "conditions": conditions} | FILES | COSTS
NAMES = [*WORKLOADS, *JOBS_BY_NAME, *OTHERS]
NAMED_GROUPS = {
    **{name: [workload.name for workload in group] for name, group in GROUPS.items()},
    **{kind: [job.name for job in JOBS if job.kind == kind] for kind in BASELINES},
    "files": list(FILES),
    "costs": list(COSTS),
    "main": [workload.name for workload in MAIN],
    "fits": list(WORKLOADS),
    "jobs": [*JOBS_BY_NAME, *OTHERS],
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="benchmarks/run",
        description="Race xlogistic against its peers.",
        epilog=f"Groups: {' '.join(NAMED_GROUPS)}. Names: {' '.join(NAMES)}.",
    )
    parser.set_defaults(mode=Mode.CONTENDERS)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a workload, a job or a group; by default all")
    modes = parser.add_mutually_exclusive_group()
    for flag, mode, meaning in (
        ("--only-ours", Mode.ONLY_OURS, "time xlogistic alone against the peers' cached times, and only print"),
        ("--all", Mode.EVERYONE, "also run the peers that are known to be far behind or to miss the gap"),
    ):
        modes.add_argument(flag, dest="mode", action="store_const", const=mode, help=meaning)
    parser.add_argument("--publish", action="store_true", help="write the results to docs/ as well")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in NAMES and name not in NAMED_GROUPS]:
        parser.error(f"unknown name: {', '.join(unknown)} (--help lists the names)")
    if arguments.publish and arguments.mode is Mode.ONLY_OURS:
        parser.error("--publish needs the peers' times from the same run, so it cannot go with --only-ours")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    only_ours = arguments.mode is Mode.ONLY_OURS
    chosen = [name for word in arguments.names or NAMES for name in NAMED_GROUPS.get(word, [word])]
    measure: dict[str, Callable[[], list[Measurement]]] = OTHERS | {
        job.name: partial(job.measure, only_ours) for job in JOBS
    }
    results: list[FitResult] = []
    measurements: list[Measurement] = []
    absent: list[str] = []
    failed = False
    for name in dict.fromkeys(chosen):
        try:
            if name in WORKLOADS:
                results.append(race_fit(WORKLOADS[name], arguments.mode))
                failed |= bool(results[-1].fault)
                lines = [report.row([*report.fit_cells(results[-1]), results[-1].remark])]
            else:
                measured = measure[name]()
                measurements += measured
                lines = [report.row(report.job_cells(line)) for line in measured]
        except FileNotFoundError as error:
            lines = [f"{name}: skipped, as {str(error.filename).rpartition('/')[2]} is absent"]
            absent += lines
        except (EntrantError, TimeoutError) as error:
            lines, failed = [f"{name}: failed, {error}"], True
            absent += lines
        print(*lines, sep="\n", flush=True)
    print(report.means(results))

    if not only_ours:
        for folder in [OUTPUT, ROOT / "docs"] if arguments.publish else [OUTPUT]:
            report.write_report(folder / "benchmark-results.md", results, measurements, absent)
            print(f"Wrote {folder / 'benchmark-results.md'}")
    return int(failed)


if __name__ == "__main__":
    # An orderly exit also ends the entrant that is running.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(main())
