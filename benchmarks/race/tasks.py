"""What both sides are asked to do in the jobs that are not fits to an optimum."""

import numpy as np

from race.problem import Array, Problem

# The rates are small enough to converge on every data set used.
RATES = {"sgd": 1e-3, "descent": 1e-6, "predict": 0.0}
STEPS = {"sgd": 10, "descent": 20, "predict": 1}


def model_to_predict_with(problem: Problem) -> dict[str, Array]:
    random = np.random.default_rng(0)
    return {
        "coefficients": random.normal(0, 3 / np.sqrt(problem.columns), (problem.outputs, problem.columns)),
        "intercepts": random.standard_normal(problem.outputs),
        "classes": np.unique(problem.labels),
    }
