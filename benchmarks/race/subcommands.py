"""Each subcommand as a whole process, against the same work in a Python that is already running."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from sklearn import metrics
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.preprocessing import StandardScaler
from statsmodels.discrete.discrete_model import Logit
from threadpoolctl import threadpool_limits

from race import generators
from race.command import FILES, best_seconds, written, xlogistic, xlogistic_seconds
from race.measurement import Measurement, speed_up
from race.problem import Table
from race.process import EntrantError
from race.settings import THREADS
from race.workloads import FLOOR

SIZES = (500, 50_000, 500_000)
CATEGORIES = ["region", "product", "channel"]


def _write_table(file: Path, rows: int) -> None:
    matrix, labels = generators.records(rows, 15)
    frame = pl.DataFrame(matrix[:, :12].round(3))
    for name, column, levels in zip(CATEGORIES, matrix[:, 12:].T, (8, 5, 3), strict=True):
        ranks = column.argsort().argsort() * levels // rows
        frame = frame.with_columns(pl.Series(name, np.char.add(f"{name} ", ranks.astype(str))))
    frame.with_columns(y=pl.Series(np.where(labels, "yes", "no"))).write_csv(file)


def _read(file: Path) -> Table:
    frame = pl.read_csv(file)
    features = frame.drop("y").to_dummies(CATEGORIES).drop(f"{name}_{name} 0" for name in CATEGORIES)
    return features.to_numpy(), (frame["y"] == "yes").to_numpy()


def _fit(file: Path) -> Any:
    matrix, labels = _read(file)
    return Logit(labels, np.column_stack([np.ones(labels.size), matrix])).fit(disp=False).bse


def _stream(file: Path) -> None:
    matrix, labels = _read(file)
    SGDClassifier("log_loss").partial_fit(StandardScaler().fit_transform(matrix), labels, [False, True])


def _predict(file: Path, peer: Any) -> None:
    probabilities = peer.predict_proba(_read(file)[0])
    pl.DataFrame(probabilities).with_columns(label=probabilities[:, 1] >= 0.5).write_csv(FILES / "predictions")


def _evaluate(file: Path, peer: Any) -> list[float]:
    matrix, labels = _read(file)
    events = peer.predict_proba(matrix)[:, 1]
    metrics.confusion_matrix(labels, events >= 0.5)
    scores = (metrics.roc_auc_score, metrics.log_loss, metrics.average_precision_score, metrics.brier_score_loss)
    return [score(labels, events) for score in scores]


def _compare(rows: int) -> list[Measurement]:
    file, model = written(f"table-{rows}.csv", lambda file: _write_table(file, rows)), FILES / "model"
    errors = [term["std_error"] for term in json.loads(xlogistic("fit", file, "--json", "--model", model))["terms"]]
    peer = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-9).fit(*_read(file))
    auc = json.loads(xlogistic("evaluate", model, file, "--json"))["auc"]
    if not np.allclose([*errors, auc], [*_fit(file), _evaluate(file, peer)[0]], rtol=1e-5):
        raise EntrantError(f"our errors or AUC on {file.name} differ from the peers'")
    jobs: list[tuple[str, list[str | Path], str, Callable[[], object]]] = [
        ("fit", ["fit", file], "statsmodels", lambda: _fit(file)),
        ("fit --stream", ["fit", file, "--stream"], "SGDClassifier", lambda: _stream(file)),
        (
            "predict",
            ["predict", model, file, "-o", FILES / "predictions"],
            "scikit-learn",
            lambda: _predict(file, peer),
        ),
        ("evaluate", ["evaluate", model, file], "scikit-learn", lambda: _evaluate(file, peer)),
    ]
    lines = []
    for name, words, baseline, theirs in jobs:
        ours = xlogistic_seconds(*words)
        with threadpool_limits(THREADS):
            lines.append(
                speed_up(f"{name}, {rows:,} rows", ours, f"polars and {baseline}", best_seconds(theirs), FLOOR)
            )
    return lines


def subcommands() -> list[Measurement]:
    return [line for rows in SIZES for line in _compare(rows)]
