"""One workload's race: our fit against the field."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from race.evaluator import objectives
from race.field import Field, Standing
from race.ledger import Trial
from race.ours import run_ours
from race.settings import TIMING_SECONDS
from race.workloads import Workload, stored


class Mode(Enum):
    ONLY_OURS = auto()
    CONTENDERS = auto()
    EVERYONE = auto()


@dataclass(frozen=True)
class Rival:
    """The fastest of some peers. If none reached the gap, `seconds` is a lower bound: where they were stopped."""

    name: str
    seconds: float
    finished: bool


def fastest(standings: Iterable[Standing]) -> Rival | None:
    rivals = [Rival(each.peer.name, each.seconds or each.stopped_at, bool(each.seconds)) for each in standings]
    timed = [rival for rival in rivals if math.isfinite(rival.seconds)]
    return min(timed, key=lambda rival: (not rival.finished, rival.seconds), default=None)


@dataclass(frozen=True)
class FitResult:
    workload: Workload
    shape: str
    required_gap: float
    standings: list[Standing]
    seconds: float
    gap: float
    fault: str  # why our time does not count, if it does not
    remark: str
    curve: list[tuple[float, float]]

    @property
    def named(self) -> Rival | None:
        return fastest(each for each in self.standings if each.peer.name in self.workload.named_peers)

    @property
    def specialist(self) -> Rival | None:
        return fastest(each for each in self.standings if each.peer.specialist)

    @property
    def overall(self) -> Rival | None:
        return fastest(self.standings)

    @property
    def contenders(self) -> dict[str, int]:
        return {each.peer.name: each.step for each in self.standings if each.timed_now}

    def ratio(self, rival: Rival | None) -> float:
        return math.nan if self.fault or rival is None else rival.seconds / self.seconds


def _fault(field: Field, trial: Trial) -> str:
    if not field.ledger.optimum:
        return "no optimum is known yet"
    if field.ledger.gap(trial) > field.required:
        return "misses the gap"
    return "" if field.ledger.held_out_agrees(trial) else "held-out losses differ from glmnet's"


def race_fit(workload: Workload, mode: Mode) -> FitResult:
    folder = stored(workload.name, workload.build)
    field = Field(workload, folder)
    problem, ledger = field.problem, field.ledger
    reply, answer = run_ours("path" if problem.is_path else "fit", folder, TIMING_SECONDS)
    trial = Trial(reply["seconds"], reply["seconds"], objectives(problem, answer), reply.get("held_out", []))
    if mode is not Mode.ONLY_OURS:
        field.search(again=mode is Mode.EVERYONE)
        ledger.lower_optimum(trial)
        ledger.save()
        field.time(everyone=mode is Mode.EVERYONE)

    steps = zip(reply.get("curve_seconds", []), reply.get("curve_objectives", []), strict=True)
    storage = "sparse" if problem.is_sparse else "dense"
    return FitResult(
        workload,
        f"{problem.rows:,} by {problem.columns:,}, {storage}, {max(problem.outputs, 2)} classes",
        field.required,
        field.standings(),
        trial.seconds,
        ledger.gap(trial),
        _fault(field, trial),
        reply.get("remark", ""),
        [(seconds, ledger.gap(Trial(seconds, seconds, [objective]))) for seconds, objective in steps],
    )
