"""LIBLINEAR and its multicore build, which has the same module name and an -m option."""

import ctypes
from typing import Any

import numpy as np
from liblinear import liblinear
from scipy import sparse

from race.entry import Entry, packed
from race.problem import Array, Problem
from race.settings import THREADS


def enter(problem: Problem, solver: str) -> Entry:
    rows = liblinear.problem(problem.labels, sparse.csr_matrix(problem.matrix), bias=1 if problem.intercept else -1)
    options = f"{solver.replace('-m', f'-m {THREADS}')} -q -c {problem.inverse_strength}"
    parameters = liblinear.parameter(options + (" -B 1 -R" if problem.intercept else ""))
    seed = ctypes.CDLL(None).srand

    def run(tolerance: float) -> Any:
        seed(1)  # its coordinate order comes from rand()
        parameters.eps = tolerance
        return liblinear.liblinear.train(rows, parameters)

    def answer(pointer: Any) -> Array:
        model = liblinear.toPyModel(pointer)
        sign = 1 if model.get_labels()[0] == 1 else -1
        weights = sign * np.ctypeslib.as_array(model.w, (rows.n,))
        return packed(problem, weights[: problem.columns], weights[-1])

    return Entry(run, answer)
