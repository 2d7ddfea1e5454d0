"""glum's iteratively reweighted least squares."""

from typing import Any

from glum import GeneralizedLinearRegressor

from race.entry import Entry, estimator_entry, packed
from race.problem import Problem


def enter(problem: Problem, _: str) -> Entry:
    matrix, labels = problem.by_columns(), problem.labels.astype(float)

    def run(tolerance: float) -> Any:
        return GeneralizedLinearRegressor(
            family="binomial",
            alpha=list(problem.strengths) if problem.is_path else problem.strengths[0],
            alpha_search=problem.is_path,
            l1_ratio=problem.l1_ratio,
            fit_intercept=problem.intercept,
            scale_predictors=problem.standardize,
            gradient_tol=tolerance,
            max_iter=1000,
        ).fit(matrix, labels)

    if problem.is_path:
        return Entry(run, lambda model: packed(problem, model.coef_path_, model.intercept_path_))
    return estimator_entry(problem, run)
