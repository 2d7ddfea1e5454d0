"""The fits that are raced, with the peers that each target refers to."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from race import datasets, generators
from race.datasets import FASHION_MNIST, MNIST, first_against_rest, images, libsvm
from race.generators import documents, records
from race.problem import Problem, Table, save
from race.settings import OUTPUT

FLOOR = 2.0
MEAN_TARGET = 6.0


def penalised(table: Table, l1: float = 0, l2: float = 0, intercept: bool = True) -> Problem:
    matrix, labels = table
    classes = np.unique(labels, return_inverse=True)[1].astype(np.int32)
    return Problem(matrix, classes, np.array([l1], np.float64), float(l2), intercept)


def ridge(table: Table, c: float = 1, intercept: bool = True) -> Problem:
    return penalised(table, l2=1 / (c * table[1].size), intercept=intercept)


def lasso(table: Table, c: float, intercept: bool = True) -> Problem:
    return penalised(table, l1=1 / (c * table[1].size), intercept=intercept)


def lasso_path(table: Table, standardize: bool = False) -> Problem:
    """100 strengths, from the smallest that zeroes every coefficient down to 1 % of it."""
    problem = replace(penalised(table), standardize=standardize)
    slopes = problem.matrix.T @ (problem.labels - problem.labels.mean()) / problem.rows
    return replace(problem, l1=np.abs(slopes / problem.penalty_scales()).max() * np.geomspace(1, 0.01, 100))


def ten_fold(problem: Problem) -> Problem:
    shuffled = np.random.default_rng(0).permutation(problem.rows)
    folds = np.empty(problem.rows, np.uint64)
    folds[shuffled[np.argsort(problem.labels[shuffled], kind="stable")]] = np.arange(problem.rows) % 10
    return replace(problem, folds=folds)


def stored(name: str, build: Callable[[], Problem]) -> Path:
    """The problem's folder, written on first use. Raises FileNotFoundError if its data is absent."""
    folder = OUTPUT / "problems" / name
    if not folder.exists():
        save(build(), folder)
    return folder


@dataclass(frozen=True)
class Workload:
    name: str
    build: Callable[[], Problem]
    # The target is against the fastest of these. The first is also run tightly, for the optimum.
    named_peers: tuple[str, ...]
    target: float = FLOOR

    def __reduce__(self) -> tuple[object, ...]:
        """A kept result refers to its workload by name."""
        return workload_named, (self.name,)


CHOLESKY = "scikit-learn newton-cholesky"
NEWTON_CG = "scikit-learn newton-cg"
LBFGS = "scikit-learn lbfgs"
ONEDAL = "oneDAL lbfgs"
PRIMAL = "LIBLINEAR -s 0"
DUAL = "LIBLINEAR -s 7"
LIBLINEAR_L1 = "LIBLINEAR -s 6"
GLUM = "glum"
GLMNET = "glmnet"
GLMNET_WARM = "glmnet warm-started"

GROUPS = {
    "l2": [
        Workload("heart", lambda: ridge(datasets.heart()), (CHOLESKY, PRIMAL), 5),
        Workload("adult", lambda: ridge(datasets.adult()), (CHOLESKY, PRIMAL), 4),
        Workload("a9a", lambda: ridge(libsvm("a9a.gz"), intercept=False), (CHOLESKY, GLUM), 3),
        Workload("imdb", lambda: ridge(libsvm("imdb.svm.gz"), 10, intercept=False), (DUAL, NEWTON_CG), 2),
        Workload("tall", lambda: ridge(generators.tall()), (CHOLESKY, GLUM), 10),
        Workload("mnist-0", lambda: ridge(first_against_rest(MNIST)), (PRIMAL, ONEDAL), 8),
        Workload("news20", lambda: ridge(libsvm("news20.svm.gz"), 10), (NEWTON_CG, LBFGS), 10),
        Workload("mnist-10", lambda: ridge(images(MNIST)), (NEWTON_CG, ONEDAL), 25),
    ],
    "l1": [
        Workload("golub-path", lambda: lasso_path(datasets.golub(), standardize=True), (GLMNET,), 3),
        Workload("imdb-l1", lambda: lasso(libsvm("imdb.svm.gz"), 4, intercept=False), (LIBLINEAR_L1, GLMNET), 4),
        Workload("mnist-0-l1", lambda: lasso(first_against_rest(MNIST), 0.1), (LIBLINEAR_L1, GLUM), 8),
        Workload("imdb-path", lambda: lasso_path(libsvm("imdb.svm.gz")), (GLMNET,), 3),
        Workload("mnist-0-path", lambda: lasso_path(first_against_rest(MNIST)), (GLMNET,), 8),
    ],
    "l2-shapes": [
        Workload("many-classes", lambda: ridge(generators.many_classes()), (NEWTON_CG, ONEDAL)),
        Workload("rare-events", lambda: ridge(generators.rare_events()), (CHOLESKY, ONEDAL)),
        Workload("correlated", lambda: ridge(generators.correlated()), (CHOLESKY, GLUM)),
        Workload("clicks", lambda: ridge(generators.clicks()), (PRIMAL, NEWTON_CG)),
        Workload("wide", lambda: ridge(generators.wide()), (NEWTON_CG, ONEDAL)),
        Workload("weak-penalty", lambda: ridge(generators.nearly_separable(), 1e6), (CHOLESKY, ONEDAL)),
        Workload("fashion-0", lambda: ridge(first_against_rest(FASHION_MNIST)), (CHOLESKY, GLUM)),
    ],
    "l1-shapes": [
        Workload("elastic-net-10", lambda: penalised(images(MNIST, 5_000), 2e-3, 2e-3), (GLMNET_WARM, GLMNET)),
        Workload("wide-l1", lambda: lasso(generators.wide(), 0.2), (GLMNET_WARM, LIBLINEAR_L1)),
        Workload("one-hot-l1", lambda: lasso(generators.correlated_one_hot(), 0.1), (LIBLINEAR_L1, GLMNET)),
    ],
    "cv": [
        Workload("golub-cv", lambda: ten_fold(lasso_path(datasets.golub(), standardize=True)), (GLMNET,), 4),
        Workload("imdb-cv", lambda: ten_fold(lasso_path(libsvm("imdb.svm.gz"))), (GLMNET,), 4),
    ],
    # A usual table and a usual corpus; each also tiny, and with ten times the rows, columns, classes or density.
    "width": [
        Workload("records-tiny", lambda: ridge(records(100, 4)), (CHOLESKY, PRIMAL)),
        Workload("records", lambda: ridge(records(20_000, 40)), (CHOLESKY, GLUM)),
        Workload("records-rows", lambda: ridge(records(200_000, 40)), (CHOLESKY, GLUM)),
        Workload("records-columns", lambda: ridge(records(20_000, 400)), (CHOLESKY, GLUM)),
        Workload("records-tiny-classes", lambda: ridge(records(150, 4, 3)), (CHOLESKY, NEWTON_CG)),
        Workload("records-classes", lambda: ridge(records(20_000, 40, 20)), (CHOLESKY, NEWTON_CG)),
        Workload("records-tiny-l1", lambda: lasso(records(100, 4), 1), (GLMNET_WARM, LIBLINEAR_L1)),
        Workload("records-columns-l1", lambda: lasso(records(20_000, 400), 0.02), (GLMNET_WARM, LIBLINEAR_L1)),
        Workload("records-cv", lambda: ten_fold(lasso_path(records(20_000, 40), standardize=True)), (GLMNET,)),
        Workload("documents-tiny", lambda: ridge(documents(200, 2_000, 20), intercept=False), (PRIMAL, DUAL)),
        Workload("documents", lambda: ridge(documents(20_000, 20_000, 40), intercept=False), (PRIMAL, DUAL)),
        Workload("documents-rows", lambda: ridge(documents(200_000, 20_000, 40), intercept=False), (PRIMAL, DUAL)),
        Workload("documents-columns", lambda: ridge(documents(20_000, 200_000, 40), intercept=False), (PRIMAL, DUAL)),
        Workload("documents-density", lambda: ridge(documents(20_000, 20_000, 400)), (PRIMAL, NEWTON_CG)),
        Workload("documents-classes", lambda: ridge(documents(20_000, 20_000, 40, 20)), (NEWTON_CG, LBFGS)),
        Workload("documents-l1", lambda: lasso(documents(20_000, 20_000, 40), 1), (LIBLINEAR_L1, GLMNET)),
    ],
}
MAIN = GROUPS["l2"] + GROUPS["l1"]
WORKLOADS = {workload.name: workload for group in GROUPS.values() for workload in group}


def workload_named(name: str) -> Workload:
    return WORKLOADS[name]
