"""The baselines for the textbook solvers and for prediction. None has a tolerance."""

import math

import numpy as np
from sklearn.linear_model import LogisticRegression, SGDClassifier

from race.entry import Entry, estimator_entry
from race.problem import Array, Problem
from race.tasks import RATES, STEPS, model_to_predict_with


def _as_answer(weights: Array) -> Array:
    return weights.reshape(1, 1, -1)


def _with_ones(problem: Problem) -> Array:
    return np.column_stack([problem.matrix, np.ones(problem.rows)])


def sgd_classifier(problem: Problem) -> Entry:
    model = SGDClassifier(
        loss="log_loss",
        penalty=None,
        learning_rate="constant",
        eta0=RATES["sgd"],
        max_iter=STEPS["sgd"],
        tol=None,
        shuffle=False,
    )
    return estimator_entry(problem, lambda _: model.fit(problem.matrix, problem.labels))


def numpy_loop(problem: Problem) -> Entry:
    matrix, labels, rate = _with_ones(problem), problem.labels.tolist(), RATES["sgd"]

    def run(_: float) -> Array:
        weights = np.zeros(matrix.shape[1])
        for _epoch in range(STEPS["sgd"]):
            for row, label in zip(matrix, labels, strict=True):
                weights += rate * (label - 1 / (1 + math.exp(-(weights @ row)))) * row
        return weights

    return Entry(run, _as_answer)


def numpy_expression(problem: Problem) -> Entry:
    matrix = _with_ones(problem)

    def run(_: float) -> Array:
        weights = np.zeros(matrix.shape[1])
        for _step in range(STEPS["descent"]):
            residuals = 1 / (1 + np.exp(-(matrix @ weights))) - problem.labels
            weights -= RATES["descent"] * np.sum(residuals[:, None] * matrix, axis=0)
        return weights

    return Entry(run, _as_answer)


def gemv_pair(problem: Problem) -> Entry:
    """The two products alone, without the logistic function between them."""
    weights = np.ones(problem.columns, problem.matrix.dtype)
    scores = np.empty(problem.rows, problem.matrix.dtype)

    def run(_: float) -> list[Array]:
        return [np.matmul(problem.matrix, weights, out=scores) @ problem.matrix for _step in range(STEPS["descent"])]

    return Entry(run, np.array)


def predict_proba(problem: Problem) -> Entry:
    given, model = model_to_predict_with(problem), LogisticRegression()
    # In the matrix's own type, so that float is not widened.
    model.coef_ = given["coefficients"].astype(problem.matrix.dtype)
    model.intercept_ = given["intercepts"].astype(problem.matrix.dtype)
    model.classes_ = given["classes"]
    return Entry(lambda _: model.predict_proba(problem.matrix), np.asarray)


def enter(problem: Problem, baseline: str) -> Entry:
    return {
        "SGDClassifier": sgd_classifier,
        "NumPy loop": numpy_loop,
        "NumPy expression": numpy_expression,
        "two gemv": gemv_pair,
        "scikit-learn": predict_proba,
    }[baseline](problem)
