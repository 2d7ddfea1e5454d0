"""glmnet and cv.glmnet, in an embedded R."""

from pathlib import Path
from typing import Any

import numpy as np
from rpy2.robjects import FloatVector, IntVector, packages, r

from race.entry import Entry, packed
from race.problem import Array, Problem
from race.settings import THREADS

WARM_START_POINTS = 10


def _r_matrix(problem: Problem) -> Any:
    matrix = problem.by_columns()
    if not problem.is_sparse:
        return r["matrix"](FloatVector(matrix.ravel(order="F")), nrow=problem.rows)
    return packages.importr("Matrix").sparseMatrix(
        i=IntVector(matrix.indices + 1),
        p=IntVector(matrix.indptr),
        x=FloatVector(matrix.data),
        dims=IntVector(matrix.shape),
    )


def enter(problem: Problem, start: str) -> Entry:
    r["source"](str(Path(__file__).with_suffix(".R")))
    # Its authors advise reaching a single strength along a short path.
    strengths = problem.strengths
    if start == "warm":
        strengths = np.geomspace(30 * strengths[0] if problem.l1_ratio else 1, strengths[0], WARM_START_POINTS)
    run = r["prepare"](
        _r_matrix(problem),
        IntVector(problem.labels),
        FloatVector(strengths),
        problem.l1_ratio,
        problem.intercept,
        problem.standardize,
        IntVector((problem.folds + 1).tolist()),
        THREADS,
    )

    def answer(fit: Any) -> Array:
        points = np.asarray(r["coefficient_array"](fit)).T[-problem.l1.size :]
        return packed(problem, points[:, :, 1:], points[:, :, 0])

    return Entry(run, answer, lambda fit: list(r["held_out_losses"](fit)))
