"""Model files, rows for them, and their predictions by the textbook formula."""

import json
import math
import os
import random
import re
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Cell = float | str

AWKWARD = [
    'say "hi"',
    "back\\slash\\",
    "*/ x /*",
    "??/ ??=",
    "two\nlines\r",
    "größe 日本",
    "@$`%s",
    "\x017",
    "x" * 5000,
]


def as_read(cell: str) -> str:
    """The readers trim a cell, and take 2.0 for 2."""
    return re.sub(r"^(-?(0|[1-9][0-9]*))[.,]0$", r"\1", cell.strip(" \u00a0"))


@dataclass
class Case:
    name: str
    model: Json
    rows: list[list[Cell]]
    """A cell for each input, or each feature, and then the offset if there is one."""

    @property
    def encoding(self) -> Json:
        return self.model["encoding"]

    def class_name(self, place: int) -> str:
        label = self.model["classes"][place]
        return self.encoding["class_names"][label] if self.encoding["class_names"] else str(label)

    def is_missing(self, cell: Cell) -> bool:
        text = as_read(cell) if isinstance(cell, str) else f"{cell:g}"
        return text.lower() in ["", "nan"] or (text.lower() if len(text) > 2 else text) in self.encoding["missing"]

    def offset(self, row: list[Cell]) -> float:
        if not self.encoding["offset"]:
            return 0
        return math.nan if self.is_missing(row[-1]) else row[-1]

    def features(self, row: list[Cell]) -> list[float]:
        """NaN stands for a cell that has no value."""
        if not self.encoding["inputs"]:
            return row[: self.model["features"]]
        features = []
        for column, cell in zip(self.encoding["inputs"], row, strict=False):
            if "levels" not in column:
                features.append(column.get("fill", math.nan) if self.is_missing(cell) else cell)
                continue
            text = column.get("fill", cell) if self.is_missing(cell) else as_read(cell)
            fold = str.lower if self.encoding["merges_case"] or text.lower() in ["true", "false"] else str
            if fold(text) not in map(fold, column["levels"]):
                text = column.get("fill", text)
            indicators = [float(fold(level) == fold(text)) for level in column["levels"]]
            features += [x if any(indicators) else math.nan for x in indicators[column["has_reference"] :]]
        return features

    def prediction(self, row: list[Cell]) -> tuple[int, list[float]]:
        """The place of the best class, or -1, and the probabilities."""
        offset = self.offset(row)
        scores = [
            intercept + offset + sum(w * x for w, x in zip(weights, self.features(row), strict=True))
            for weights, intercept in zip(self.model["coefficients"], self.model["intercepts"], strict=True)
        ]
        if not all(map(math.isfinite, scores)):
            return -1, [math.nan] * len(self.model["classes"])
        best = int(scores[0] >= 0) if len(scores) == 1 else scores.index(max(scores))
        scores = [0, *scores] if len(scores) == 1 else scores
        odds = [math.exp(score - scores[best]) for score in scores]
        return best, [each / sum(odds) for each in odds]


def make_model(classes: list[int], coefficients: list[list[float]], intercepts: list[float], **encoding: Any) -> Json:
    options = {"l1": 0, "l2": 0, "intercept": True, "standardize": False}
    texts = {"format": "table" if "inputs" in encoding else "array", "label": "", "offset": ""}
    lists = {"inputs": [], "columns": [], "missing": [], "class_names": []}
    return {
        "xlogistic_model": 1,
        "classes": classes,
        "features": len(coefficients[0]),
        "options": options | {"penalty_factors": [], "lower_bounds": [], "upper_bounds": []},
        "encoding": texts
        | lists
        | {"merges_case": False, "decimal": "", "first_index": 1, "against_rest": False}
        | encoding,
        "intercepts": intercepts,
        "coefficients": coefficients,
    }


def all_cases() -> list[Case]:
    generator = random.Random(1)

    def normal(rows: int, columns: int) -> list[list[float]]:
        return [[generator.gauss(0, 1) for _ in range(columns)] for _ in range(rows)]

    nan = math.nan
    extremes = [[0, 0, 0], [900, 0, 0], [-900, 0, 0], [nan, 0, 0], [0, math.inf, 0], [0, -math.inf, 0]]
    table = json.loads((Path(__file__).parents[1] / "io/models/version-1.json").read_text(encoding="utf-8"))
    table_rows = [[40, 9, rank, "Ely", 0.5] for rank in ["low", "mid", 'top "1"', "", "NA", "LOW", "Mid", "new", "lo"]]
    table_rows += [[nan, 1, "low", town, -2] for town in ["Ayr", "ayr", "", "?"]]
    table_rows += [[1, nan, "low", "Ayr", 0], [1, 1, "low", "Ayr", nan]]
    # Names that collide with each other as identifiers, and with those of the exports themselves.
    names = [*AWKWARD, "a b", "a_b", "int", "", "label", "probabilities", "value_30"]
    inputs = [{"name": name} for name in names] + [{"name": "kind", "levels": AWKWARD, "has_reference": True}]
    awkward = make_model(list(range(9)), normal(9, len(names) + 8), normal(1, 9)[0], inputs=inputs, class_names=AWKWARD)
    category = [{"name": "kind", "levels": ["b", "a"], "has_reference": True}]
    gaps = [{"name": "a", "fill": 3}, {"name": "b"}]
    gaps.append({"name": "c", "levels": ["False", "True"], "has_reference": True, "fill": "True"})
    coded = make_model([0, 1], [[0.1, 0.2, 1]], [0], inputs=gaps, offset="d", missing=["NA", "nan", "-999", "0.5"])
    coded_rows = [[-999, 1, "TRUE", 0], [0.5, 1, "false", 0], [1, -999, "True", 0], [1, 1, "True", -999]]
    coded_rows += [[1, 1, text, 0] for text in ["NaN", "NA", "Na", "-999"]]
    grades = [{"name": "grade", "levels": ["1", "2", "2.5"], "has_reference": True}]
    grade_rows = [[cell] for cell in ["1.0", "2.0", "2,0", "2", " 2", "2.0\u00a0", "2.5", "2.50", "02", "4", ""]]

    def graded(**more: str) -> Json:
        members = {"pooled_labels": [], "weights": "", "levels_by_value": False}
        return make_model([0, 1], [[1, 2]], [-1], inputs=[grades[0] | more], **members) | {"xlogistic_model": 2}

    return [
        Case("grades", graded(), grade_rows),
        Case("imputed", graded(fill="2.5"), grade_rows),
        Case("imputed_reference", graded(fill="1"), grade_rows),
        Case("coded", coded, coded_rows),
        Case("binary", make_model([-1, 1], [[1.5, 2e-300, -0.1]], [0]), normal(5, 3) + extremes),
        Case("softmax", make_model([-7, 3, 2**40], normal(3, 3), [1, 1, 0]), normal(9, 3) + extremes),
        Case("huge", make_model([0, 1], [[1.2345678901234567e19, -(2.0**63)]], [0]), [[1e-19, 1e-19]]),
        Case("constant", make_model([0, 1], [[]], [0.25]), [[], []]),
        Case("table", table, table_rows),
        Case("awkward", awkward, [[*normal(1, len(names))[0], level] for level in [*AWKWARD, "x"]]),
        Case("category", make_model([0, 1], [[2]], [-1], inputs=category), [["a"], ["b"], ["A"]]),
        Case("shared", make_model([0, 1], [[2]], [-1], inputs=[{"name": "t"}], offset="t"), [[0.5, 0.5]]),
    ]


class ExportTest(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def command(self, *words: str | Path) -> str:
        done = subprocess.run(words, cwd=self.folder, capture_output=True, text=True, errors="replace")
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def export(self, model: Json, to: str, output: str, *more: str) -> None:
        (self.folder / "model.json").write_text(json.dumps(model))
        self.command(os.environ["CONVERT"], "model.json", to, output, *more)

    def assert_close(self, found: list[float], expected: list[float], tolerance: float = 1e-13) -> None:
        for a, b in zip(found, expected, strict=True):
            close = math.isnan(a) if math.isnan(b) else math.isclose(a, b, rel_tol=tolerance, abs_tol=1e-300)
            self.assertTrue(close, f"{found} is not {expected}")
