"""What each command prints, against closed forms."""

import csv
import math
import os
import pty

from command import HEADER, LN_3, LN_9, TABLE_A, CommandTest, column, drawn_rows, npy


class Fit(CommandTest):
    def test_table_a_in_every_format(self):
        rows = [[int(cell) for cell in line.split(",")] for line in TABLE_A.split()[1:]]
        libsvm = "".join(f"{2 * y - 1}{' 1:1' * x}\n" for x, y in rows)
        for contents in (TABLE_A, libsvm, npy((8, 2), [cell for row in rows for cell in row])):
            result = self.result("fit", self.write("a", contents))
            self.assertEqual((result["status"], result["rows"], result["classes"][1]), ("converged", 8, 1))
            self.assert_near(column(result, "estimate"), [-LN_3, LN_9], 1e-6)
            self.assert_near(column(result, "std_error"), [1.154701, 1.632993], 1e-6)
            self.assert_near([result["log_likelihood"]], [2 * math.log(1 / 4) + 6 * math.log(3 / 4)], 1e-9)

    def test_options_that_change_the_model(self):
        def estimates(text, *options):
            return column(self.result("fit", "-", *options, input=text), "estimate")

        self.assert_near(estimates(TABLE_A, "--positive", "0"), [LN_3, -LN_9], 1e-6)
        self.assert_near(estimates(TABLE_A, "--no-intercept", "--categorical", "x"), [-LN_3, LN_3], 1e-6)
        self.assert_near(estimates(TABLE_A, "--reference", "x=1"), [LN_3, -LN_9], 1e-6)
        self.assert_near(estimates(TABLE_A, "--l1", "0.2"), [0, 0], 1e-9)
        self.assert_near(estimates(TABLE_A, "-C", "2"), estimates(TABLE_A, "--l2", "0.0625"), 0)
        counted = "x,o,y,n\n0,0,yes,1\n0,0,no,3\n1,1,yes,3\n1,1,no,1\n"
        self.assert_near(estimates(counted, "--weights", "n", "--offset", "o"), [-LN_3, LN_9 - 1], 1e-6)
        for solver in ("newton", "lbfgs", "proximal-newton"):
            self.assert_near(estimates(TABLE_A, "--solver", solver), [-LN_3, LN_9], 1e-5)

    def test_separation_is_named_and_has_its_own_exit_code(self):
        self.write("q.csv", TABLE_A.replace("1,0\n", "1,1\n"))
        self.assertIn("separated by x", self.run_command("fit", "q.csv", code=3).stdout)
        result = self.result("fit", "q.csv", code=3)
        self.assertEqual((result["status"], result["terms"][1]["p_value"]), ("separated", None))
        self.assert_near(
            column(self.result("fit", "q.csv", "--firth"), "estimate"), [math.log(3 / 7), math.log(21)], 1e-6
        )

    def test_errors_are_withheld_where_they_would_mislead(self):
        for options, code in ((["--l2", "1"], 0), (["--balanced"], 0), (["--solver", "gd"], 3), (["--stream"], 0)):
            result = self.result("fit", "-", *options, input=TABLE_A, code=code)
            self.assertEqual(column(result, "std_error") + column(result, "lower"), [None] * 4)

    def test_three_classes(self):
        result = self.result("fit", "-", "--features", "x", input="x,y\n" + "0,a\n0,b\n0,c\n0,c\n1,a\n1,b\n1,b\n1,c\n")
        self.assertEqual(column(result, "class"), ["b", "b", "c", "c"])
        self.assert_near(column(result, "estimate"), [0, math.log(2), math.log(2), -math.log(2)], 1e-6)

    def test_very_many_terms_give_a_digest(self):
        text = self.run_command("fit", "-", "--l2", "1", input="1 300:5\n0 2:1\n").stdout
        self.assertIn("There are 301 terms, of which 298 are 0", text)
        self.assertLess(len(text.splitlines()), 20)

    def test_bad_usage(self):
        for words in (["fit"], ["fits"], ["fit", "-", "--l2", "-1"], ["fit", "-", "--l1", "nan"], ["export", "m"]):
            self.run_command(*words, code=2)
        self.assert_refused("-C excludes --l2", "fit", "-", "-C", "1", "--l2", "1", code=2)
        self.assert_refused("every row has the label no", "fit", "-", input="x,y\n1,no\n2,no\n")

    def test_progress_is_for_terminals(self):
        self.write("d.csv", HEADER + "".join(drawn_rows(2000)))
        words = ("fit", "d.csv", "--solver", "gd", "--learning-rate", "1e-7", "--iterations", "200000")
        self.assertEqual(self.run_command(*words, code=3).stderr, "")
        screen, terminal = pty.openpty()
        self.run_command(*words, code=3, stderr=terminal)
        os.close(terminal)
        self.assertIn(b"Iteration", os.read(screen, 1000))
        os.close(screen)


class CrossValidation(CommandTest):
    def test_the_chosen_model_is_the_fit_at_its_strength(self):
        self.write("d.csv", HEADER + "".join(drawn_rows(400)))
        result = self.result("cv", "d.csv", "--folds", "4", "--one-se", "--report", "page.html")
        validation = result["cross_validation"]
        self.assertEqual(min(validation["scores"]), validation["scores"][validation["best"]])
        self.assertEqual(result["l1"], validation["strengths"][validation["one_standard_error"]])
        alone = self.result("fit", "d.csv", "--standardize", "--l1", result["l1"])
        self.assertAlmostEqual(result["objective"], alone["objective"], delta=1e-5)
        self.assertIn("held out", self.read("page.html").lower().replace("-", " "))
        self.assert_refused("class no has 1 row", "cv", "-", input="x,y\n1,no\n" + "2,yes\n" * 20)


class Scoring(CommandTest):
    def setUp(self):
        super().setUp()
        self.run_command("fit", "-", "--categorical", "x", "--model", "a.json", input=TABLE_A)

    def test_each_row_gets_a_line(self):
        done = self.run_command("predict", "a.json", "-", input="id,x\n1,1\n2,\n3,7\n4,0\n")
        header, *rows = csv.reader(done.stdout.splitlines())
        self.assertEqual(header, ["prediction", "p(0)", "p(1)"])
        self.assertEqual([row[0] for row in rows], ["1", "", "", "0"])
        self.assert_near([float(rows[0][2]), float(rows[3][2])], [0.75, 0.25], 1e-6)
        self.assertIn("has not met: '7'", done.stderr)
        strict = self.run_command("predict", "a.json", "-", "--threshold", "0.8", input="x\n1\n")
        self.assertEqual(strict.stdout.split()[1][0], "0")

    def test_a_row_of_an_array_with_nan_gets_an_empty_line(self):
        self.run_command("fit", self.write("d.npy", npy((2, 2), [0, 0, 1, 1])), "--l2", "1", "--model", "m")
        lines = self.run_command("predict", "m", self.write("x.npy", npy((3, 1), [0, math.nan, 1]))).stdout.split()
        self.assertEqual([line[0] for line in lines[1:]], ["0", ",", "1"])

    def test_evaluate(self):
        result = self.result("evaluate", "a.json", "-", input=TABLE_A)
        self.assertEqual(result["confusion"], [[3, 1], [1, 3]])
        found = [result[key] for key in ("accuracy", "auc", "brier", "log_loss")]
        self.assert_near(found, [0.75, 0.75, 0.1875, -(math.log(1 / 4) + 3 * math.log(3 / 4)) / 4], 1e-6)
        self.assertIsNone(self.result("evaluate", "a.json", "-", input="x,y\n1,1\n")["auc"])

    def test_exports(self):
        self.run_command("export", "a.json", "--output", "a.h", "--prefix", "admit")
        self.assertIn("admit_", self.read("a.h"))
        self.run_command("fit", "-", "--l2", "0.1", "--model", "b.json", input="1 1:2\n-1 2:1\n")
        self.write("b.txt", self.run_command("export", "b.json", "--to", "liblinear").stdout)
        lines = [self.run_command("predict", model, "-", input="1 1:1 2:3\n").stdout for model in ("b.json", "b.txt")]
        self.assertEqual(lines[0], lines[1])

    def test_names_and_labels_stay_text(self):
        table = (
            TABLE_A.replace("x,y", "<script>x\x1b[2J,y").replace(",1\n", ',"=1+1,""a"""\n').replace(",0\n", ",<b>\n")
        )
        self.assertNotIn("\x1b", self.run_command("fit", "-", "--model", "m", "--report", "p", input=table).stdout)
        self.assertNotRegex(self.read("p"), "<script|<b>")
        lines = self.run_command("predict", "m", "-", input=table).stdout.splitlines()
        self.assertEqual({row[0] for row in csv.reader(lines[1:])}, {"<b>", '\'=1+1,"a"'})


class Stream(CommandTest):
    def test_a_resumed_stream_is_the_whole_stream(self):
        first, second = drawn_rows(3000), drawn_rows(3000, 2, ("Bern", "Oslo", "Rome", "Ulm"))
        options = ("fit", "-", "--stream", "--weights", "weight")
        self.run_command(*options, "--l2", "1e-4", "--model", "m.json", input=HEADER + "".join(first))
        resumed = self.result(*options, "--resume", "m.json", "--model", "m.json", input=HEADER + "".join(second))
        whole = self.result(*options, "--l2", "1e-4", input=HEADER + "".join(first + second))
        self.assertEqual(column(resumed, "name"), ["(intercept)", "size", "town=Oslo", "town=Rome", "town=Ulm"])
        self.assert_near(column(resumed, "estimate"), column(whole, "estimate"), 1e-10)

    def test_a_sorted_stream_is_not_called_done(self):
        rows = sorted(drawn_rows(1000), key=lambda row: row.endswith("no\n"))
        self.assertEqual(self.result("fit", "-", "--stream", input=HEADER + "".join(rows), code=3)["status"], "drifted")

    def test_a_stream_by_sgd_takes_the_textbook_steps(self):
        intercept = slope = 0
        for line in TABLE_A.split()[1:]:
            x, y = map(int, line.split(","))
            step = 0.5 * (y - 1 / (1 + math.exp(-intercept - slope * x)))
            intercept, slope = intercept + step, slope + step * x
        result = self.result("fit", "-", "--stream", "--solver", "sgd", "--learning-rate", "0.5", input=TABLE_A)
        self.assert_near(column(result, "estimate"), [intercept, slope], 1e-12)
