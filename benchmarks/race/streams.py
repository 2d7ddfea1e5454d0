"""One pass of partial_fit against scikit-learn's, both untuned, judged on held-out rows."""

import timeit
from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.metrics import log_loss

from race import datasets
from race.measurement import Measurement, speed_up
from race.ours import run_ours
from race.problem import Array, Problem, Table
from race.workloads import FLOOR, penalised, stored

BATCH_ROWS = 1000  # as in entrants/stream.cpp


def _bank() -> Table:
    frame = pd.read_csv(datasets.DATA / "tables/bank-full.csv.gz", sep=";")
    features = pd.get_dummies(frame.drop(columns="y"), drop_first=True)
    return np.ascontiguousarray(features.to_numpy(np.float64)), frame["y"].to_numpy()


# With the C of the full fit that each is compared with.
STREAMS: dict[str, tuple[Callable[[], Table], float]] = {
    "adult": (datasets.adult, 1),
    "bank": (_bank, 1),
    "a9a": (lambda: datasets.libsvm("a9a.gz"), 1),
    "imdb": (lambda: datasets.libsvm("imdb.svm.gz"), 10),
    "news20": (lambda: datasets.libsvm("news20.svm.gz"), 10),
}


def _split(table: Table) -> tuple[Problem, Problem]:
    """Four fifths of the shuffled rows, and the rest."""
    whole = penalised(table)
    order = np.random.default_rng(0).permutation(whole.rows)
    first, rest = (
        penalised((whole.matrix[rows], whole.labels[rows])) for rows in np.split(order, [whole.rows * 4 // 5])
    )
    return first, rest


def _loss(answer: Array, held_out: Problem) -> float:
    scores = held_out.matrix @ answer[:, :-1].T + answer[:, -1]
    if held_out.outputs == 1:
        scores = np.column_stack([np.zeros(held_out.rows), scores])
    return float(log_loss(held_out.labels, softmax(scores, axis=1)))


def _peer(problem: Problem, size: int) -> tuple[float, SGDClassifier]:
    classes = np.unique(problem.labels)
    batches = [(problem.matrix[i : i + size], problem.labels[i : i + size]) for i in range(0, problem.rows, size)]

    def one_pass() -> SGDClassifier:
        model = SGDClassifier(loss="log_loss", shuffle=False)
        for matrix, labels in batches:
            model.partial_fit(matrix, labels, classes=classes)
        return model

    return min(timeit.repeat(one_pass, number=1, repeat=5)), one_pass()


def _stream(name: str) -> list[Measurement]:
    read, c = STREAMS[name]
    problem, held_out = _split(read())
    reply, answer = run_ours("stream", stored(f"stream-{name}", lambda: problem), 1)
    seconds, peer = _peer(problem, BATCH_ROWS)
    solver = "newton-cg" if problem.is_sparse else "newton-cholesky"
    full = LogisticRegression(C=c, solver=solver).fit(problem.matrix, problem.labels)
    peer_loss, full_loss = (log_loss(held_out.labels, model.predict_proba(held_out.matrix)) for model in (peer, full))
    loss, job = _loss(answer[0], held_out), f"stream-{name}"
    return [
        speed_up(f"{job}, batches", reply["seconds"], "SGDClassifier", seconds, FLOOR),
        speed_up(f"{job}, one batch", reply["whole_seconds"], "SGDClassifier", _peer(problem, problem.rows)[0], FLOOR),
        Measurement(f"{job}, log-loss", f"{loss:.3f}", f"SGDClassifier {peer_loss:.3f}", f"full fit {full_loss:.3f}"),
    ]


def streams() -> list[Measurement]:
    return [line for name in STREAMS for line in _stream(name)]
