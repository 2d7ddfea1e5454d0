"""Seeded data of the shapes that the public sets lack. Labels are drawn from a true logistic model."""

import numpy as np
from numpy.random import Generator, default_rng
from scipy import sparse
from scipy.signal import lfilter

from race.problem import Array, Matrix, Table


def _chain(random: Generator, rows: int, columns: int, correlation: float) -> Array:
    """Standard normal columns, each correlated with its neighbour."""
    noise = random.standard_normal((rows, columns))
    noise[:, 1:] *= np.sqrt(1 - correlation**2)
    return np.ascontiguousarray(lfilter([1], [1, -correlation], noise))


def _events(random: Generator, matrix: Matrix, spread: float, centre: float = 0, share_used: float = 1) -> Array:
    """Binary labels whose true scores have the given spread and centre."""
    columns = matrix.shape[1]
    scores = matrix @ (random.standard_normal(columns) * (random.random(columns) < share_used))
    scores = centre + spread * (scores - scores.mean()) / scores.std()
    return np.asarray(scores > random.logistic(size=scores.size))


def _indicators(levels: Array) -> Matrix:
    """One column for each level that occurs in each column of `levels`."""
    rows, fields = levels.shape
    _, columns = np.unique((levels + np.arange(fields) * (levels.max() + 1)).ravel(), return_inverse=True)
    return sparse.csr_matrix((np.ones(columns.size), columns, np.arange(rows + 1) * fields))


def tall() -> Table:
    random = default_rng(1)
    matrix = _chain(random, 1_000_000, 50, 0.7)
    labels = _events(random, matrix, spread=2)
    return (matrix + random.uniform(1, 3, 50)) * np.geomspace(0.01, 100, 50), labels


def many_classes(rows: int = 50_000, columns: int = 20, classes: int = 30) -> Table:
    random = default_rng(2)
    matrix = _chain(random, rows, columns, 0.5)
    scores = matrix @ random.normal(0, 2 / np.sqrt(columns), (columns, classes)) + random.standard_normal(classes)
    return matrix, (scores + random.gumbel(size=scores.shape)).argmax(axis=1)


def rare_events() -> Table:
    random = default_rng(3)
    matrix = _chain(random, 500_000, 60, 0.5)
    return matrix, _events(random, matrix, spread=1.5, centre=-8)


def correlated() -> Table:
    random = default_rng(4)
    matrix = _chain(random, 50_000, 300, 0.995)
    return matrix, _events(random, matrix, spread=2)


def clicks() -> Table:
    """Fields of 4 to 50,000 levels with Zipf frequencies, and few clicks."""
    random = default_rng(5)
    sizes = np.geomspace(4, 50_000, 20).astype(int)
    matrix = _indicators((random.zipf(1.3, (300_000, sizes.size)) - 1) % sizes)
    return matrix, _events(random, matrix, spread=1.2, centre=-3)


def wide() -> Table:
    """Neighbours correlated 0.9, one factor shared by all columns, and a hundredth of them in the true model."""
    random = default_rng(6)
    matrix = _chain(random, 1_000, 10_000, 0.9) + 0.5 * random.standard_normal((1_000, 1))
    return matrix, _events(random, matrix, spread=4, share_used=0.01)


def nearly_separable() -> Table:
    random = default_rng(7)
    matrix = _chain(random, 20_000, 400, 0.5)
    return matrix, _events(random, matrix, spread=40)


def correlated_one_hot() -> Table:
    """Each field bins one of a chain of correlated variables."""
    random = default_rng(8)
    matrix = _indicators(np.digitize(_chain(random, 100_000, 20, 0.98), np.linspace(-3, 3, 49)))
    return matrix, _events(random, matrix, spread=2, share_used=0.2)


def narrow(rows: int, columns: int) -> Table:
    random = default_rng(9)
    matrix = _chain(random, rows, columns, 0.5)
    return matrix, _events(random, matrix, spread=2)


def _classes(random: Generator, matrix: Matrix, classes: int) -> Array:
    """Unequal classes, from a softmax in which a third of the columns count."""
    columns = matrix.shape[1]
    used = np.arange(columns)[:, None] % 3 == 0
    scores = matrix @ (random.standard_normal((columns, classes)) * used)
    scores = 1.5 * (scores - scores.mean(axis=0)) / scores.std(axis=0) - np.log1p(np.arange(classes))
    return np.asarray((scores + random.gumbel(size=scores.shape)).argmax(axis=1))


def records(rows: int, columns: int, classes: int = 2) -> Table:
    """As a firm keeps them: amounts, counts, flags and scores with long tails, all driven by five hidden factors."""
    random = default_rng([10, rows, columns, classes])
    hidden = random.standard_normal((rows, 5)) @ random.normal(0, 0.35, (5, columns))
    hidden += 0.6 * random.standard_t(8, hidden.shape)
    matrix = hidden.copy()
    matrix[:, 0::4] = np.exp(3 + 0.7 * hidden[:, 0::4])
    matrix[:, 1::4] = random.poisson(np.exp(0.5 * hidden[:, 1::4]))
    matrix[:, 2::4] = hidden[:, 2::4] > 0.8
    return matrix, _classes(random, hidden, classes)


def documents(rows: int, columns: int, length: int, classes: int = 2) -> Table:
    """Words of Zipf frequencies, half of them ranked by the document's topic; log counts, in rows of unit length."""
    random = default_rng([11, rows, columns, length, classes])
    owners = np.repeat(np.arange(rows), 1 + random.geometric(1 / length, rows))
    words = (columns ** random.random(owners.size)).astype(int)
    topics = random.integers(columns, size=30)[random.integers(30, size=rows)]
    words = (words + topics[owners] * (random.random(words.size) < 0.5)) % columns
    counts = sparse.csr_matrix((np.ones(words.size), (owners, words)), (rows, columns)).log1p()
    matrix = sparse.csr_matrix(sparse.diags(1 / np.sqrt(counts.power(2).sum(axis=1).A1)) @ counts).sorted_indices()
    return matrix, _classes(random, matrix, classes)
