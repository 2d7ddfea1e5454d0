"""adelie's group elastic net, with groups of one."""

from typing import Any

import adelie

from race.entry import Entry, packed
from race.problem import Array, Problem
from race.settings import THREADS


def enter(problem: Problem, _: str) -> Entry:
    scales = problem.penalty_scales()
    # It has no option to standardise, so that is done for it, outside the clock.
    centres = problem.matrix.mean(axis=0) if problem.standardize else 0 * scales
    columns = (problem.by_columns() - centres) / scales if problem.standardize else problem.by_columns()
    matrix = (adelie.matrix.sparse if problem.is_sparse else adelie.matrix.dense)(columns, n_threads=THREADS)
    labels = problem.labels.astype(float)

    def run(tolerance: float) -> Any:
        return adelie.grpnet(
            matrix,
            adelie.glm.binomial(labels),
            alpha=problem.l1_ratio,
            lmda_path=problem.strengths,
            intercept=problem.intercept,
            tol=tolerance,
            irls_tol=tolerance,
            n_threads=THREADS,
            early_exit=False,
            progress_bar=False,
        )

    def answer(state: Any) -> Array:
        if state.betas.shape[0] != problem.l1.size:
            raise RuntimeError(state.error)
        weights = state.betas.toarray() / scales
        return packed(problem, weights, state.intercepts - weights @ centres)

    return Entry(run, answer)
