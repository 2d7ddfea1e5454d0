"""Published fits to public data, from the files as they lie."""

import os
from pathlib import Path

from command import CommandTest, column

DATA = Path(os.environ["XLOGISTIC_DATA"]).resolve()


class Published(CommandTest):
    def test_admissions_match_r(self):
        words = ("fit", DATA / "tables/binary.csv", "--label", "admit", "--categorical", "rank")
        text = self.run_command(*words).stdout
        for part in (
            "400 rows used and 0 dropped",
            "positive class is 1",
            "levels: rank=1",
            "Penalty: none",
            "470.517",
        ):
            self.assertIn(part, text)
        self.assertRegex(text, r"gpa +0\.804038 +0\.331819")
        result = self.result(*words, "--errors", "hc0")
        self.assertEqual(column(result, "name"), ["(intercept)", "gre", "gpa", "rank=2", "rank=3", "rank=4"])
        self.assert_near(
            column(result, "std_error"), [1.136665, 0.00110131, 0.344704, 0.314075, 0.344095, 0.415534], 1e-6
        )

    def test_titanic_matches_statsmodels(self):
        words = ("fit", DATA / "tables/titanic.csv", "--label", "Survived")
        self.assert_refused("--drop Name,Ticket,Cabin", *words)
        result = self.result(*words, "--features", "Pclass,Sex,Age,SibSp", "--categorical", "Pclass", "--model", "m")
        self.assertEqual((result["rows"], result["rows_dropped"]), (714, 177))
        self.assert_near(
            column(result, "estimate"), [4.334201, -1.414360, -2.652618, -2.627679, -0.044760, -0.380190], 1e-6
        )
        self.assertEqual(len(self.run_command("predict", "m", words[1]).stdout.splitlines()), 1 + 891)

    def test_berkeley_counts_are_shared_out_among_the_folds(self):
        result = self.result("cv", DATA / "tables/ucb.csv", "--label", "Admit", "--weights", "Freq")
        self.assertEqual(result["total_weight"], 4526)
        self.assertAlmostEqual(min(result["cross_validation"]["scores"]), 0.574, delta=0.001)

    def test_a9a_scores_its_narrower_test_file(self):
        self.run_command("fit", DATA / "sparse/a9a.gz", "-C", "1", "--no-intercept", "--model", "m")
        # liblinear-train -s 0 -e 1e-8, then liblinear-predict.
        self.assertAlmostEqual(
            self.result("evaluate", "m", DATA / "sparse/a9a.t.gz")["accuracy"], 13837 / 16281, delta=2e-4
        )
