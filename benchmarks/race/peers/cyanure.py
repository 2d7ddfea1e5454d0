"""Cyanure's accelerated first-order solvers."""

from typing import Any

from cyanure.estimators import Classifier

from race.entry import Entry, packed
from race.problem import Problem
from race.settings import THREADS


def enter(problem: Problem, solver: str) -> Entry:
    penalty = {0.0: "l2", 1.0: "l1"}.get(problem.l1_ratio, "elasticnet")

    def run(tolerance: float) -> Any:
        return Classifier(
            loss="logistic",
            penalty=penalty,
            lambda_1=problem.l1[0] or problem.l2,
            lambda_2=problem.l2 if penalty == "elasticnet" else 0,
            fit_intercept=problem.intercept,
            solver=solver,
            tol=tolerance,
            max_iter=10_000,
            n_threads=THREADS,
            verbose=False,
        ).fit(problem.matrix, problem.labels)

    return Entry(run, lambda model: packed(problem, model.coef_.T, model.intercept_ if problem.intercept else 0))
