"""The peers, and which problems each can be asked to solve."""

from collections.abc import Callable
from dataclasses import dataclass

from race.problem import Problem

Condition = Callable[[Problem], bool]


def single(problem: Problem) -> bool:
    return not problem.is_path


def ridge(problem: Problem) -> bool:
    return not problem.l1.any()


def has_l1(problem: Problem) -> bool:
    return not ridge(problem)


def lasso(problem: Problem) -> bool:
    return problem.l2 == 0


def binary(problem: Problem) -> bool:
    return problem.outputs == 1


def hard_from_zero(problem: Problem) -> bool:
    return has_l1(problem) or not binary(problem)


def dense(problem: Problem) -> bool:
    return not problem.is_sparse


def with_intercept(problem: Problem) -> bool:
    return problem.intercept


def no_intercept(problem: Problem) -> bool:
    return not problem.intercept


def no_folds(problem: Problem) -> bool:
    return len(problem.folds) == 0


def hessian_fits(problem: Problem) -> bool:
    """Within a gigabyte."""
    return problem.columns * problem.outputs <= 11_000


@dataclass(frozen=True)
class Peer:
    name: str
    adapter: str  # a module of race.peers
    variant: str
    conditions: tuple[Condition, ...] = ()
    first_decade: int = 2  # the search starts at a tolerance of 10 ** -first_decade
    tight_decade: int = 9  # for the optimum; the search may go further
    specialist: bool = False
    apart: str = ""  # its folder, if it cannot share the environment

    def solves(self, problem: Problem) -> bool:
        return all(condition(problem) for condition in self.conditions)


# LIBLINEAR's dual solver and Snap ML penalise the intercept; mlpack always fits one, and penalises it in a softmax.
# adelie penalises a softmax by groups. Only glmnet cross-validates on given folds.
PEERS = [
    Peer("scikit-learn newton-cholesky", "scikit_learn", "newton-cholesky", (ridge, hessian_fits), 3),
    Peer("scikit-learn newton-cg", "scikit_learn", "newton-cg", (ridge,), 4),
    Peer("scikit-learn lbfgs", "scikit_learn", "lbfgs", (ridge,), 4),
    Peer("scikit-learn saga", "scikit_learn", "saga", (has_l1, single)),
    Peer("oneDAL lbfgs", "onedal", "lbfgs", (ridge, dense), 0),
    Peer("oneDAL newton-cg", "onedal", "newton-cg", (ridge, dense), 0),
    Peer("LIBLINEAR -s 0", "liblinear", "-s 0", (ridge, binary), 3, 8),
    Peer("LIBLINEAR -s 7", "liblinear", "-s 7", (ridge, binary, no_intercept), 0, 6),
    Peer("LIBLINEAR -s 6", "liblinear", "-s 6", (lasso, binary, single), 2, 7),
    Peer("glum", "glum", "", (binary, hessian_fits, no_folds), 3),
    Peer("glmnet", "glmnet", "direct", (), 6, 12),
    Peer("glmnet warm-started", "glmnet", "warm", (single, hard_from_zero), 6, 12),
    Peer("mlpack", "mlpack", "", (ridge, binary, dense, with_intercept), 0),
    *(
        Peer(
            f"LIBLINEAR multicore {solver}", "liblinear", f"{solver} -m", conditions, 3, 7, True, "liblinear-multicore"
        )
        for solver, conditions in (("-s 0", (ridge, binary)), ("-s 6", (lasso, binary, single)))
    ),
    Peer("Cyanure auto", "cyanure", "auto", (single,), specialist=True),
    Peer("Cyanure qning-ista", "cyanure", "qning-ista", (single,), specialist=True),
    Peer("Snap ML dual", "snapml", "dual", (ridge, binary, no_intercept), specialist=True),
    Peer("Snap ML primal", "snapml", "primal", (binary, single, no_intercept), specialist=True),
    Peer("skglm", "skglm", "", (binary, no_folds), 4, specialist=True),
    Peer("adelie", "adelie", "", (binary, no_folds), 6, specialist=True, apart="adelie"),
]
