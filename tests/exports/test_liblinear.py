"""Models to liblinear-predict, and from liblinear-train."""

import json
import os
import random

from cases import Case, ExportTest, make_model


class LiblinearTest(ExportTest):
    def write_data(self, labels: list[int]) -> list[list[float]]:
        """The first row has labels[0], which LIBLINEAR then puts first."""
        generator = random.Random(2)
        rows = [[generator.gauss(0.3 + i % 2, 1) for _ in range(3)] for i in range(60)]
        lines = [f"{labels[i % 2]} 1:{a} 2:{b} 3:{c}\n" for i, (a, b, c) in enumerate(rows)]
        (self.folder / "data").write_text("".join(lines))
        return rows

    def assert_predicts_as(self, model_file: str, case: Case) -> None:
        self.command("liblinear-predict", "-b", "1", "data", model_file, "predictions")
        header, *lines = (self.folder / "predictions").read_text().splitlines()
        order = [case.model["classes"].index(int(label)) for label in header.split()[1:]]
        for line, row in zip(lines, case.rows, strict=True):
            label, *found = map(float, line.split())
            best, expected = case.prediction(row)
            self.assertEqual(label, case.model["classes"][best])
            self.assert_close(found, [expected[place] for place in order], 1e-5)  # it prints six digits

    def test_export(self) -> None:
        for labels, intercept, l1 in [([-1, 1], -0.7, 0), ([0, 1], 0, 0.1), ([3, 8], 0.4, 0)]:
            with self.subTest(labels=labels):
                model = make_model(labels, [[0.5, 0, -1 / 3]], [intercept])
                model["options"] |= {"intercept": intercept != 0, "l1": l1}
                self.export(model, "liblinear", "exported")
                self.assert_predicts_as("exported", Case("", model, self.write_data(labels)))

    def test_import(self) -> None:
        for labels in [[-1, 1], [2, 5], [5, 2]]:
            for solver, bias in [("0", "-1"), ("0", "0"), ("6", "1"), ("7", "2.5")]:
                with self.subTest(labels=labels, solver=solver, bias=bias):
                    rows = self.write_data(labels)
                    self.command("liblinear-train", "-s", solver, "-B", bias, "data", "trained")
                    self.command(os.environ["CONVERT"], "trained", "json", "imported.json")
                    model = json.loads((self.folder / "imported.json").read_text())
                    self.assert_predicts_as("trained", Case("", model, rows))
