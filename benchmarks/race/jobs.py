"""An SGD epoch, a gradient-descent step and predict_proba, against their baselines."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy import sparse

from race import generators
from race.measurement import Measurement, speed_up
from race.ours import run_ours
from race.problem import Matrix, Problem, load
from race.process import EntrantError, started_peer
from race.settings import OUTPUT, TIMING_SECONDS
from race.tasks import RATES, STEPS, model_to_predict_with
from race.workloads import MAIN, penalised, stored

REPEAT_SECONDS = TIMING_SECONDS / 2
DATA_SETS: dict[str, Callable[[], Problem]] = {workload.name: workload.build for workload in MAIN} | {
    "narrow-2": lambda: penalised(generators.narrow(2_000_000, 2)),
    "narrow-30": lambda: penalised(generators.narrow(500_000, 30)),
}
STORAGES: dict[str, Callable[[Matrix], Matrix]] = {
    "float": lambda matrix: matrix.astype(np.float32),
    "column-major": np.asfortranarray,
    "bytes": lambda matrix: np.rint(matrix * 255).astype(np.uint8),
    "csr": sparse.csr_matrix,
}
BASELINES = {"sgd": "SGDClassifier", "descent": "two gemv", "predict": "scikit-learn"}
# Our answer must equal theirs on dense double.
REFEREES = BASELINES | {"descent": "NumPy expression"}


def _folder(data: str, storage: str = "double") -> Path:
    if storage == "double":
        return stored(data, DATA_SETS[data])

    def converted() -> Problem:
        problem = load(_folder(data))
        return replace(problem, matrix=STORAGES[storage](problem.matrix))

    return stored(f"{data}-{storage}", converted)


def _baseline(name: str, folder: Path, cached: bool) -> np.lib.npyio.NpzFile:
    """Its `seconds` and its `answer`."""
    file = OUTPUT / "baselines" / f"{name} on {folder.name}.npz"
    if not (cached and file.exists()):
        with started_peer("baselines", name, folder) as process:
            seconds = process.ask(f"0 {REPEAT_SECONDS}")["seconds"]
            file.parent.mkdir(exist_ok=True)
            np.savez(file, seconds=seconds, answer=process.answer())
    return np.lib.npyio.NpzFile(file.open("rb"), own_fid=True)


@dataclass(frozen=True)
class Job:
    kind: str
    data: str
    storage: str = "double"
    target: float = 0
    article: str = ""  # the article's own procedure, as a further baseline
    read_target: float = 0

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.data}-{self.storage}"

    def _instructions(self) -> Path:
        """The folder that entrants/job.cpp reads."""
        problem, folder = _folder(self.data, self.storage), OUTPUT / "jobs" / self.name
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "problem").unlink(missing_ok=True)
        (folder / "problem").symlink_to(problem)
        (folder / "job.txt").write_text(f"{self.kind} {self.storage} {RATES[self.kind]} {STEPS[self.kind]}\n")
        if self.kind == "predict":
            for name, array in model_to_predict_with(load(problem)).items():
                np.save(folder / f"{name}.npy", array)
        return folder

    def measure(self, only_ours: bool) -> list[Measurement]:
        reply, answer = run_ours("job", self._instructions(), REPEAT_SECONDS)
        steps = STEPS[self.kind]
        seconds = reply["seconds"] / steps
        # No baseline works on bytes.
        folder = _folder(self.data, "double" if self.storage == "bytes" else self.storage)
        lines = [
            speed_up(self.name, seconds, name, float(_baseline(name, folder, only_ours)["seconds"]) / steps, target)
            for name, target in ((BASELINES[self.kind], self.target), (self.article, 0))
            if name
        ]
        if "read_seconds" in reply:
            lines.append(speed_up(self.name, seconds, "reading X", reply["read_seconds"], self.read_target))

        expected = _baseline(REFEREES[self.kind], _folder(self.data), cached=True)["answer"]
        error = np.abs(answer - expected).max() / np.abs(expected).max()
        if not error <= (1e-4 if self.storage == "float" else 1e-9):
            raise EntrantError(f"our answer differs from that of {REFEREES[self.kind]} by {error:.1e}")
        return lines


JOBS = [
    Job("sgd", "mnist-0", target=3, article="NumPy loop"),
    Job("sgd", "mnist-0", "csr", target=3),
    Job("sgd", "mnist-0", "bytes", target=12),
    Job("descent", "mnist-0", target=2, article="NumPy expression", read_target=0.75),
    Job("predict", "mnist-0", target=2),
    Job("predict", "mnist-10", target=3),
    *(Job(kind, data) for data in ("narrow-2", "narrow-30") for kind in BASELINES),
    *(Job(kind, "mnist-0", storage) for storage in ("float", "column-major") for kind in BASELINES),
    *(Job("predict", "mnist-10", storage) for storage in ("float", "column-major")),
]
