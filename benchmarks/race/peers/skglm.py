"""skglm: proximal Newton with working sets, or L-BFGS where that applies (L2 with no intercept)."""

from dataclasses import replace

import numpy as np
from skglm import datafits, penalties, solvers

from race.entry import Entry, packed
from race.problem import Array, Problem


def _entry(problem: Problem) -> Entry:
    scales = problem.penalty_scales()
    matrix = problem.by_columns() / scales if problem.standardize else problem.by_columns()
    signs = 2.0 * problem.labels - 1

    def run_lbfgs(tolerance: float) -> Array:
        solver = solvers.LBFGS(tol=tolerance, max_iter=10**5)
        return np.array([solver.solve(matrix, signs, datafits.Logistic(), penalties.L2(problem.l2))[0]])

    def run_newton(tolerance: float) -> Array:
        solver = solvers.ProxNewton(tol=tolerance, max_iter=1000, fit_intercept=problem.intercept)
        weights, scores = np.zeros(problem.columns + problem.intercept), np.zeros(problem.rows)
        points = []
        for strength in problem.strengths:
            # The solver updates the weights and scores in place, which warm-starts the next point.
            penalty = penalties.L1_plus_L2(strength, problem.l1_ratio)
            points.append(solver.solve(matrix, signs, datafits.Logistic(), penalty, weights, scores)[0].copy())
        return np.array(points)

    return Entry(
        run_newton if problem.l1_ratio or problem.intercept else run_lbfgs,
        lambda points: packed(problem, points[:, : problem.columns] / scales, points[:, -1]),
    )


def enter(problem: Problem, _: str) -> Entry:
    # Numba compiles on first use, which is no part of the fit.
    _entry(replace(problem, matrix=problem.matrix[:50], labels=np.arange(50) % 2, l1=problem.l1[-1:])).run(1e-4)
    return _entry(problem)
