"""A fitting problem, and its form on disk: a folder of .npy files that C++ reads too."""

from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

Array: TypeAlias = NDArray[Any]
Matrix: TypeAlias = Any  # a dense array or a SciPy CSR matrix
Table: TypeAlias = tuple[Matrix, Array]

SPARSE_PARTS = ("data", "indices", "indptr", "shape")


@dataclass(frozen=True)
class Problem:
    """Mean log loss + l2/2 |W|^2 + l1 |W|_1, at one strength or along a lasso path."""

    matrix: Matrix
    labels: Array  # 0 to classes - 1
    l1: Array  # one value for each point
    l2: float = 0.0
    intercept: bool = True
    standardize: bool = False
    folds: Array = field(default_factory=lambda: np.empty(0, np.uint64))  # of each row, to cross-validate

    @property
    def rows(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def columns(self) -> int:
        return int(self.matrix.shape[1])

    @property
    def outputs(self) -> int:
        classes = int(self.labels.max()) + 1
        return 1 if classes == 2 else classes

    @property
    def is_sparse(self) -> bool:
        return bool(sparse.issparse(self.matrix))

    @property
    def is_path(self) -> bool:
        return len(self.l1) > 1

    @property
    def strengths(self) -> Array:
        """glmnet's lambda at each point."""
        return self.l1 + self.l2

    @property
    def l1_ratio(self) -> float:
        """glmnet's alpha."""
        return float(self.l1[0] / self.strengths[0])

    @property
    def inverse_strength(self) -> float:
        """scikit-learn's and LIBLINEAR's C."""
        return float(1 / (self.strengths[0] * self.rows))

    def penalty_scales(self) -> Array:
        """What each coefficient is multiplied by before it is penalised."""
        return np.asarray(self.matrix.std(axis=0)) if self.standardize else np.ones(self.columns)

    def by_columns(self) -> Matrix:
        """The matrix in the layout that coordinate descent wants."""
        return self.matrix.tocsc() if self.is_sparse else np.asfortranarray(self.matrix)


def save(problem: Problem, folder: Path) -> None:
    arrays = dict(vars(problem))
    if problem.is_sparse:
        del arrays["matrix"]
        arrays |= {part: getattr(problem.matrix, part) for part in SPARSE_PARTS}
    # Renamed when complete, so that an interrupted run leaves no half of a problem.
    partial = folder.with_suffix(".partial")
    partial.mkdir(parents=True, exist_ok=True)
    for name, array in arrays.items():
        np.save(partial / f"{name}.npy", np.atleast_1d(array))
    partial.rename(folder)


def load(folder: Path) -> Problem:
    arrays = {file.stem: np.load(file) for file in folder.glob("*.npy")}
    if "matrix" not in arrays:
        *parts, shape = (arrays.pop(part) for part in SPARSE_PARTS)
        arrays["matrix"] = sparse.csr_matrix(tuple(parts), shape=tuple(shape))
    scalars = {item.name: arrays[item.name].item() for item in fields(Problem) if item.type in (float, bool)}
    return Problem(**(arrays | scalars))
