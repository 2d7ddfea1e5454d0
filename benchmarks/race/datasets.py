"""The public data sets, read from the folder that XLOGISTIC_DATA names."""

import gzip
import os
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.datasets import load_svmlight_file

from race.problem import Array, Table
from race.settings import ROOT

DATA = Path(os.environ.get("XLOGISTIC_DATA") or ROOT / "data")
MNIST = DATA / "mnist"
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")  # Debian's dataset-fashion-mnist


def _idx_bytes(file: Path, header_size: int) -> Array:
    return np.frombuffer(gzip.decompress(file.read_bytes()), np.uint8, offset=header_size)


def images(folder: Path, rows: int | None = None) -> Table:
    labels = _idx_bytes(folder / "train-labels-idx1-ubyte.gz", 8)
    pixels = _idx_bytes(folder / "train-images-idx3-ubyte.gz", 16).reshape(labels.size, -1)
    return pixels[:rows] / 255, labels[:rows]


def first_against_rest(folder: Path) -> Table:
    pixels, labels = images(folder)
    return pixels, labels == 0


def _one_hot(frame: pd.DataFrame, label: str | int) -> Table:
    features = pd.get_dummies(frame.drop(columns=label), drop_first=True)
    return np.ascontiguousarray(features.to_numpy(np.float64)), frame[label].to_numpy()


def adult() -> Table:
    return _one_hot(pd.read_csv(DATA / "tables/adult.data.gz", header=None, skipinitialspace=True), 14)


def heart() -> Table:
    return _one_hot(pd.read_csv(DATA / "tables/SAheart.csv", index_col=0), "chd")


def golub() -> Table:
    return _one_hot(pd.read_csv(DATA / "tables/golub.csv.gz"), "class")


def libsvm(name: str) -> Table:
    matrix, labels = load_svmlight_file(DATA / "sparse" / name)
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    return matrix, labels
