"""The one judge of every entrant's coefficients."""

import numpy as np
from scipy.special import logsumexp

from race.problem import Array, Problem


def objectives(problem: Problem, answer: Array) -> list[float]:
    """The objective at each point. `answer` is points x outputs x (columns + 1), intercepts last."""
    if answer.shape != (problem.l1.size, problem.outputs, problem.columns + 1):
        raise ValueError(f"the answer has the wrong shape, {answer.shape}")
    weights = answer[:, :, :-1]
    scores = (problem.matrix @ weights.reshape(-1, problem.columns).T).reshape(problem.rows, *answer.shape[:2])
    if problem.intercept:
        scores += answer[:, :, -1]
    if problem.outputs == 1:
        losses = np.logaddexp(0, (1 - 2 * problem.labels)[:, None] * scores[:, :, 0])
    else:
        losses = logsumexp(scores, axis=2) - scores[np.arange(problem.rows), :, problem.labels]
    penalised = weights * problem.penalty_scales()
    penalties = problem.l1 * np.abs(penalised).sum(axis=(1, 2)) + problem.l2 / 2 * (penalised**2).sum(axis=(1, 2))
    return [float(value) if np.isfinite(value) else np.inf for value in losses.mean(axis=0) + penalties]


def required_gap(problem: Problem) -> float:
    return 1e-4 if problem.is_path else 1e-6
