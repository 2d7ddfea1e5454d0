"""The command line."""

import argparse
import signal
import sys
from pathlib import Path

from race import files, hints, kept, report
from race.conditions import conditions
from race.costs import COSTS
from race.fits import FitResult, Mode, race_fit
from race.inference import standard_errors
from race.jobs import BASELINES, JOBS
from race.process import EntrantError
from race.ranks import ranks_against_threads
from race.settings import OUTPUT, ROOT
from race.streams import streams
from race.subcommands import subcommands
from race.workloads import GROUPS, MAIN, WORKLOADS

JOBS_BY_NAME = {job.name: job for job in JOBS}
FILES = {"csv": files.csv, "libsvm": files.libsvm, "mapped": files.mapped, "subcommands": subcommands}
SCALE = {"ranks": ranks_against_threads, "streams": streams}
OTHERS = {"standard-errors": standard_errors, "conditions": conditions} | SCALE | FILES | COSTS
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
    parser.add_argument("--publish", action="store_true", help="write the latest result of every name to docs/")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in NAMES and name not in NAMED_GROUPS]:
        parser.error(f"unknown name: {', '.join(unknown)} (--help lists the names)")
    if arguments.publish and arguments.mode is Mode.ONLY_OURS:
        parser.error("--publish needs the peers' times from the same run, so it cannot go with --only-ours")
    return arguments


def run(name: str, mode: Mode) -> kept.Result:
    if name in WORKLOADS:
        return race_fit(WORKLOADS[name], mode)
    return OTHERS[name]() if name in OTHERS else JOBS_BY_NAME[name].measure(mode is Mode.ONLY_OURS)


def write_page(folder: Path) -> list[FitResult]:
    latest = {name: kept.load(name) for name in NAMES}
    fits = [result for result in latest.values() if isinstance(result, FitResult)]
    measurements = [line for result in latest.values() if isinstance(result, list) for line in result]
    absent = [name for name, result in latest.items() if result is None]
    report.write_report(folder / "benchmark-results.md", fits, measurements, absent)
    print(f"Wrote {folder / 'benchmark-results.md'}")
    return fits


def main() -> int:
    arguments = parse_arguments()
    only_ours = arguments.mode is Mode.ONLY_OURS
    chosen = [name for word in arguments.names or NAMES for name in NAMED_GROUPS.get(word, [word])]
    fits: list[FitResult] = []
    failed = False
    for name in dict.fromkeys(chosen):
        try:
            result = run(name, arguments.mode)
        except FileNotFoundError as error:
            print(f"{name}: skipped, as {Path(error.filename).name} is absent", flush=True)
            continue
        except (EntrantError, TimeoutError) as error:
            print(f"{name}: failed, {error}", flush=True)
            kept.forget(name)
            failed = True
            continue
        if not only_ours:
            kept.save(name, result)
        if isinstance(result, FitResult):
            fits.append(result)
            failed |= bool(result.fault)
            print(report.row([*report.fit_cells(result), result.remark]), flush=True)
        else:
            print(*(report.row(report.job_cells(line)) for line in result), sep="\n", flush=True)
    print(report.means(fits))

    if not only_ours:
        write_page(OUTPUT)
    if arguments.publish:
        hints.remember({fit.workload.name: fit.contenders for fit in write_page(ROOT / "docs")})
    return int(failed)


if __name__ == "__main__":
    # An orderly exit also ends the entrant that is running.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    sys.exit(main())
