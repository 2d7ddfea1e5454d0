"""Every trial of every peer on one workload, kept on disk so that tolerances are searched once."""

import json
import math
from dataclasses import asdict, dataclass, field

import numpy as np

from race.settings import OUTPUT

# Held-out losses are first order in the coefficients' error, and cv.glmnet clips probabilities.
HELD_OUT_AGREEMENT = 0.01


@dataclass(frozen=True)
class Trial:
    seconds: float  # on the clock; the limit if it was stopped
    quiet_seconds: float  # less the time lost to other programs; decides who is worth timing
    objectives: list[float] = field(default_factory=list)  # empty if it was stopped or failed
    held_out: list[float] = field(default_factory=list)
    error: str = ""
    own_share: float = 1  # of the time, what was not lost to other programs

    @property
    def disturbed(self) -> bool:
        return self.own_share < 0.8


class Ledger:
    def __init__(self, workload: str) -> None:
        self._file = OUTPUT / "trials" / f"{workload}.json"
        saved = json.loads(self._file.read_text()) if self._file.exists() else {}
        self.optimum: list[float] = saved.get("optimum", [])
        self._held_out: list[float] = saved.get("held_out", [])
        self._trials: dict[str, dict[int, Trial]] = {
            peer: {int(step): Trial(**trial) for step, trial in trials.items()}
            for peer, trials in saved.get("trials", {}).items()
        }

    def trials(self, peer: str) -> dict[int, Trial]:
        """By tolerance step."""
        return self._trials.setdefault(peer, {})

    def lower_optimum(self, trial: Trial) -> None:
        """The optimum is the lowest objective that anyone reached. Held-out losses are the first, tight run's."""
        if trial.objectives:
            self.optimum = np.minimum(self.optimum or trial.objectives, trial.objectives).tolist()
            self._held_out = self._held_out or trial.held_out

    def record(self, peer: str, step: int, trial: Trial) -> None:
        self.trials(peer)[step] = trial
        self.lower_optimum(trial)
        self.save()

    def save(self) -> None:
        trials = {peer: {step: asdict(trial) for step, trial in each.items()} for peer, each in self._trials.items()}
        self._file.parent.mkdir(parents=True, exist_ok=True)
        partial = self._file.with_suffix(".partial")
        partial.write_text(json.dumps({"optimum": self.optimum, "held_out": self._held_out, "trials": trials}))
        partial.replace(self._file)

    def gap(self, trial: Trial) -> float:
        """Relative to the optimum, at the worst point."""
        if not trial.objectives or not self.optimum:
            return math.inf
        return float(np.max(np.divide(trial.objectives, self.optimum) - 1))

    def held_out_agrees(self, trial: Trial) -> bool:
        return bool(np.allclose(trial.held_out, self._held_out or trial.held_out, rtol=HELD_OUT_AGREEMENT, atol=0))
