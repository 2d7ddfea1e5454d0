"""scikit-learn's LogisticRegression."""

from typing import Any

from sklearn.linear_model import LogisticRegression

from race.entry import Entry, estimator_entry
from race.problem import Problem


def enter(problem: Problem, solver: str, estimator: Any = LogisticRegression) -> Entry:
    settings = {"solver": solver, "C": problem.inverse_strength, "fit_intercept": problem.intercept}
    if problem.l1_ratio > 0:
        settings |= {"penalty": "elasticnet", "l1_ratio": problem.l1_ratio, "random_state": 0}
    return estimator_entry(
        problem,
        lambda tolerance: estimator(tol=tolerance, max_iter=10**6, **settings).fit(problem.matrix, problem.labels),
    )
