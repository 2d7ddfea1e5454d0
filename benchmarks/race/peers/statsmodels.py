"""statsmodels' unpenalised fit with its standard errors."""

import numpy as np
from statsmodels.discrete.discrete_model import Logit

from race.entry import Entry
from race.problem import Array, Problem


def enter(problem: Problem, _variant: str) -> Entry:
    design = np.column_stack([np.ones(problem.rows), problem.matrix])

    def run(_: float) -> Array:
        fit = Logit(problem.labels, design).fit(disp=False)
        return np.array([fit.params, fit.bse])

    return Entry(run, np.asarray)
