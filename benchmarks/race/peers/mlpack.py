"""mlpack's logistic regression by L-BFGS."""

from typing import Any

from mlpack import logistic_regression

from race.entry import Entry, packed
from race.problem import Array, Problem


def enter(problem: Problem, _: str) -> Entry:
    def run(tolerance: float) -> Any:
        return logistic_regression(
            training=problem.matrix,
            labels=problem.labels,
            lambda_=1 / problem.inverse_strength,
            tolerance=tolerance,
            max_iterations=0,
        )

    def answer(result: Any) -> Array:
        (model,) = result["output_model"].get_cpp_params().values()
        return packed(problem, model["parameters"][1:], model["parameters"][0])

    return Entry(run, answer)
