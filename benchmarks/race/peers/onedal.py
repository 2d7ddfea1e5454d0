"""oneDAL, through scikit-learn-intelex."""

import os

from sklearnex.linear_model import LogisticRegression

from race.entry import Entry
from race.peers import scikit_learn
from race.problem import Problem


def enter(problem: Problem, solver: str) -> Entry:
    os.environ["SKLEARNEX_PREVIEW"] = "1"  # without it, newton-cg falls back to scikit-learn's
    return scikit_learn.enter(problem, solver, LogisticRegression)
