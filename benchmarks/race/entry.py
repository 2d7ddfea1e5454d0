"""What an adapter hands to the worker: the timed call, and how to read its result afterwards."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from race.problem import Array, Problem


@dataclass(frozen=True)
class Entry:
    run: Callable[[float], Any]  # takes the tolerance; the clock runs for this call only
    answer: Callable[[Any], Array]
    held_out_losses: Callable[[Any], list[float]] = lambda _: []


def packed(problem: Problem, weights: ArrayLike, intercepts: ArrayLike) -> Array:
    """Coefficients in the evaluator's form."""
    shape = (problem.l1.size, problem.outputs)
    last = np.reshape(intercepts, (*shape, 1)) if problem.intercept else np.zeros((*shape, 1))
    return np.concatenate([np.reshape(weights, (*shape, problem.columns)), last], axis=2, dtype=np.float64)


def estimator_entry(problem: Problem, run: Callable[[float], Any]) -> Entry:
    """For libraries whose fit returns an estimator in scikit-learn's style."""
    return Entry(run, lambda model: packed(problem, model.coef_, model.intercept_ if problem.intercept else 0))
