"""Snap ML's coordinate descent, which computes in float."""

from typing import Any

import numpy as np
from snapml import LogisticRegression

from race.entry import Entry, estimator_entry
from race.problem import Problem
from race.settings import THREADS


def enter(problem: Problem, form: str) -> Entry:
    matrix = (problem.matrix if form == "dual" else problem.by_columns()).astype(np.float32)

    def run(tolerance: float) -> Any:
        model = LogisticRegression(
            dual=form == "dual",
            penalty="l1" if problem.l1_ratio else "l2",
            regularizer=1 / problem.inverse_strength,
            tol=tolerance,
            max_iter=100_000,
            n_jobs=THREADS,
        )
        model.fit(matrix, problem.labels)
        return model

    return estimator_entry(problem, run)
