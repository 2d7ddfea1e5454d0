"""Reading files: CSV against polars, LIBSVM against liblinear-train, and a mapped file against memory."""

import json
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.datasets import dump_svmlight_file, load_svmlight_file

from race import datasets, generators
from race.command import FILES, best_seconds, run_program, written, xlogistic, xlogistic_seconds
from race.evaluator import objectives
from race.measurement import Measurement, duration, figure, speed_up, times
from race.ours import executable
from race.problem import Array, Problem, Table
from race.process import EntrantError
from race.search import STEPS_PER_DECADE, tolerance
from race.workloads import FLOOR, lasso, ridge


def _mnist_bytes() -> Table:
    pixels, labels = datasets.images(datasets.MNIST)
    return np.rint(pixels * 255), labels


def _csv(name: str, build: Callable[[], Table], digits: int) -> Path:
    def write(file: Path) -> None:
        table = np.column_stack(build())
        header = ",".join(f"x{column}" for column in range(table.shape[1]))
        np.savetxt(file, table, f"%.{digits}g", ",", header=header, comments="")

    return written(f"{name}.csv", write)


def _read_csv(file: Path, target: float) -> list[Measurement]:
    reply = json.loads(run_program(executable("read"), file))
    # polars is told the types, which it would otherwise guess from the first rows, sometimes wrongly.
    schema = dict.fromkeys(pl.read_csv(file, n_rows=0).columns, pl.UInt8 if "mnist" in file.name else pl.Float64)
    seconds = best_seconds(lambda: pl.read_csv(file, schema=schema).to_numpy())
    if not np.isclose(pl.read_csv(file, schema=schema).to_numpy()[:, :-1].sum(dtype=float), reply["sum"], rtol=1e-9):
        raise EntrantError(f"our matrix of {file.name} differs from that of polars")
    peak, matrix = reply["peak_bytes"], reply["matrix_bytes"]
    job = f"read {file.name}, {figure(file.stat().st_size / 1e6)} MB"
    memory = (f"{figure(peak / 1e6)} MB", f"X {figure(matrix / 1e6)} MB", f"{times(peak / matrix)} the memory")
    return [
        speed_up(job, reply["seconds"], "polars", seconds, target),
        Measurement(job, *memory, f"under {times(2)}", peak >= 2 * matrix),
    ]


def csv() -> list[Measurement]:
    return [
        *_read_csv(_csv("mnist", _mnist_bytes, 3), 2),
        *_read_csv(_csv("tall", generators.tall, 6), 1),
        *_read_csv(_csv("records", lambda: generators.records(200_000, 40), 17), FLOOR),
    ]


def _liblinear_weights(model: Path) -> Array:
    header, _, weights = model.read_text().partition("\nw\n")
    first, second = map(int, header.partition("label ")[2].split()[:2])
    return np.asarray(np.array(weights.split(), float) * (1 if first > second else -1))


def _file_to_model(name: str, build: Callable[[], Table], c: float, solvers: str) -> Measurement:
    """Both programs fit no intercept, since Debian's LIBLINEAR would penalise it."""
    file = written(f"{name}.libsvm", lambda file: dump_svmlight_file(*build(), str(file), zero_based=False))
    is_lasso, model = solvers == "6", FILES / "model"
    problem: Problem = (lasso if is_lasso else ridge)(load_svmlight_file(file), c, intercept=False)

    def objective(weights: Array) -> float:
        return objectives(problem, np.append(weights, 0)[None, None])[0]

    def train(solver: str, eps: float) -> None:
        run_program("liblinear-train", "-q", "-s", solver, "-c", str(c), "-e", str(eps), file, model)

    def reached(solver: str, eps: float) -> float:
        train(solver, eps)
        return objective(_liblinear_weights(model))

    words = ("fit", file, "-C", str(c), "--l1-ratio", str(int(is_lasso)), "--no-intercept", "--model", model)
    xlogistic(*words)
    ours = objective(np.array(json.loads(model.read_text())["coefficients"][0]))
    limit = min(ours, reached(solvers[0], 1e-7)) * (1 + 1e-6)
    if ours > limit:
        raise EntrantError(f"our model of {name} misses the gap")
    rivals = []
    for solver in solvers:
        grid = map(tolerance, range(-STEPS_PER_DECADE, 8 * STEPS_PER_DECADE))
        if eps := next((eps for eps in grid if reached(solver, eps) <= limit), None):
            rivals.append((best_seconds(lambda: train(solver, eps)), solver))  # noqa: B023
    seconds, solver = min(rivals)
    job = f"file to model, {name}{'-l1' * is_lasso}"
    return speed_up(job, xlogistic_seconds(*words), f"liblinear-train -s {solver}", seconds, 3)


def libsvm() -> list[Measurement]:
    return [
        _file_to_model("a9a", lambda: datasets.libsvm("a9a.gz"), 1, "07"),
        _file_to_model("imdb", lambda: datasets.libsvm("imdb.svm.gz"), 10, "07"),
        _file_to_model("imdb", lambda: datasets.libsvm("imdb.svm.gz"), 4, "6"),
        _file_to_model("documents", lambda: generators.documents(200_000, 20_000, 40), 1, "07"),
    ]


def _write_large(file: Path) -> None:
    """Twelve copies of one table, each with noise of its own: 3.9 GB."""
    block = np.column_stack(generators.records(400_000, 100))
    large = np.lib.format.open_memmap(file, "w+", np.float64, (12 * len(block), block.shape[1]))
    random = np.random.default_rng(12)
    for copy in np.split(large, 12):
        copy[:] = block
        copy[:, :-1] += 0.1 * random.standard_normal((len(block), block.shape[1] - 1))
    large.flush()


def mapped() -> list[Measurement]:
    file = written("large.npy", _write_large)
    reply = json.loads(run_program(executable("mapped"), file))
    if reply["difference"] > 1e-9:
        raise EntrantError("the fit on the mapped file differs from that in memory")
    size, ratio = file.stat().st_size, reply["seconds"] / reply["in_memory_seconds"]
    job, share = f"mapped fit, {figure(size / 1e9)} GB", 100 * reply["own_bytes"] / size
    baseline = f"in memory {duration(reply['in_memory_seconds'])}"
    return [
        Measurement(
            job, duration(reply["seconds"]), baseline, f"{times(ratio)} the time", f"at most {times(1.3)}", ratio > 1.3
        ),
        Measurement(
            job, f"{figure(reply['own_bytes'] / 1e6)} MB", "", f"{figure(share)} % of the file", "10 %", share > 10
        ),
    ]
