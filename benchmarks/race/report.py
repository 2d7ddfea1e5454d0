"""The results as Markdown."""

import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import geometric_mean

from race import machine
from race.chart import PEERS_SHOWN, draw_chart
from race.field import LEFT_OUT, Standing
from race.fits import FitResult, Rival
from race.measurement import Measurement, duration, times
from race.settings import THREADS
from race.workloads import FLOOR, MAIN, MEAN_TARGET

CHART = "images/time-against-gap.svg"
FIT_HEADINGS = ("Workload", "xlogistic", "Gap", "Named peer", "Ratio", "Target", "Specialists", "Any peer")
JOB_HEADINGS = ("Job", "xlogistic", "Baseline", "Outcome", "Target")


def row(cells: Iterable[str]) -> str:
    return "| " + " | ".join(cell.replace("|", "/") for cell in cells) + " |"


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(map(row, [headings, ["---"] * len(headings), *rows]))


def _flagged(text: str, missed: bool) -> str:
    return f"{text} **missed**" if missed else text


def _ratio(result: FitResult, rival: Rival | None) -> str:
    if rival is None or result.fault:
        return ""
    return ("" if rival.finished else "over ") + times(result.ratio(rival))


def fit_cells(result: FitResult) -> list[str]:
    named, specialist, overall = result.named, result.specialist, result.overall
    target = result.workload.target
    return [
        result.workload.name,
        duration(result.seconds),
        f"{result.gap:.1e}" + (f" **{result.fault}**" if result.fault else ""),
        f"{named.name} {duration(named.seconds)}" if named else "",
        _ratio(result, named),
        _flagged(times(target), not result.ratio(named) >= target),
        _ratio(result, specialist) + (f" ({specialist.name})" if specialist and specialist.finished else ""),
        _flagged(f"{_ratio(result, overall)} ({overall.name})", result.ratio(overall) < FLOOR) if overall else "",
    ]


def job_cells(line: Measurement) -> list[str]:
    return [line.job, line.ours, line.baseline, line.outcome, _flagged(line.target, line.missed)]


def means(results: Sequence[FitResult]) -> str:
    """Empty if any of our times does not count, since leaving it out would flatter the mean."""
    named = [result.ratio(result.named) for result in results]
    overall = [result.ratio(result.overall) for result in results]
    if not results or any(map(math.isnan, named + overall)):
        return ""
    return (
        f"Geometric mean of these {len(results)} rows: {times(geometric_mean(named))} against the named peers, "
        f"{times(geometric_mean(overall))} against the fastest peer of any kind."
    )


def _standing_cells(standing: Standing) -> list[str]:
    time = "" if standing.seconds is None else duration(standing.seconds) + ("" if standing.timed_now else " †")
    return [standing.peer.name, time, standing.remark]


def _details(result: FitResult) -> str:
    ours = ["xlogistic", duration(result.seconds), result.remark]
    entered = [standing for standing in result.standings if standing.remark != LEFT_OUT]
    table = _table(("Entrant", "Time", "Remark"), [ours, *map(_standing_cells, entered)])
    names = ", ".join(standing.peer.name for standing in result.standings if standing not in entered)
    left_out = f" {LEFT_OUT}: {names}." if names else ""
    return f"### {result.workload.name}\n\n{result.shape}.{left_out}\n\n{table}"


def _fit_section(title: str, results: Sequence[FitResult], target: str = "") -> list[str]:
    if not results:
        return []
    return [f"## {title}", _table(FIT_HEADINGS, map(fit_cells, results)), f"{means(results)} {target}".strip()]


def write_report(
    file: Path, results: Sequence[FitResult], measurements: Sequence[Measurement], absent: Sequence[str]
) -> None:
    main = [result for result in results if result.workload in MAIN]
    parts = [
        "# Benchmark results",
        f"Written by `./run bench` on {machine.processor()} with {THREADS} threads. xlogistic runs with default "
        f"settings, compiled at `-O2` by {machine.compiler()}. Peers: {machine.peer_versions()}.",
        "A ratio is the peer's time over ours. The target is against the peers named for the row; against any peer "
        f"it is {times(FLOOR)}. The rules, the workloads and the credits for the data are in `benchmarks/README.md`.",
        *_fit_section("Fits", main, f"The target for the mean is {times(MEAN_TARGET)}."),
        *_fit_section("Other shapes, sizes and cross-validation", [result for result in results if result not in main]),
    ]
    if results:
        draw_chart(main or results, file.parent / CHART)
        parts += [
            "## Time against gap",
            f"![Time against gap]({CHART})",
            f"Our line is one fit, iteration by iteration. Each point of the {PEERS_SHOWN} best peers is a whole fit "
            "at one tolerance, from the tolerance search. The dotted line is the gap to reach.",
        ]
    if measurements:
        parts += [
            "## Other jobs",
            "Times are for one epoch, one step or one call.",
            _table(JOB_HEADINGS, map(job_cells, measurements)),
        ]
    if absent:
        parts += ["## Not measured", ", ".join(absent)]
    if results:
        parts += ["## Every entrant", "† Far behind, so not timed again: the time is from the tolerance search."]
        parts += map(_details, results)
    file.write_text("\n\n".join(filter(None, parts)) + "\n")
