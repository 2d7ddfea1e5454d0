"""Files that invite a wrong answer. The right ones come from R, from Newton's method in NumPy or from arithmetic."""

import math

from command import CASES, CommandTest, column

STATISTICS, READING = CASES / "statistics", CASES / "reading"


class Statistics(CommandTest):
    def test_fractional_weights_get_design_based_errors(self):
        words = ("fit", STATISTICS / "survey.csv", "--weights", "wt")
        result = self.result(*words)
        # survey::svyglm, with n - 1 degrees of freedom.
        self.assert_near(column(result, "std_error"), [0.3042301, 0.4173191], 1e-6)
        self.assert_near(column(result, "p_value"), [0.6966015, 0.0677536], 1e-6)
        self.assert_near(column(result, "upper"), [0.4895591, 1.6116129], 1e-6)
        self.assertEqual((result["weight_kind"], result["covariance"]), ("sampling", "design-based"))
        self.assertIsNone(result["aic"])
        self.assertIn("sampling weights: 60 rows stand for 33047.5 people", self.run_command(*words).stdout)
        self.assert_near(column(self.result(*words, "--errors", "hc0"), "std_error"), [0.301684, 0.413827], 1e-6)
        self.assert_near(column(self.result(*words, "--weight-kind", "counts"), "std_error"), [0.0117, 0.0144], 1e-4)
        self.assert_refused("sampling weights give none", *words, "--firth")

    def test_whole_weights_are_counts_unless_said_otherwise(self):
        words = ("fit", STATISTICS / "counts.csv", "--weights", "n")
        self.assertIn("counts: 4 rows stand for 2000 observations", self.run_command(*words).stdout)
        self.assertAlmostEqual(column(self.result(*words), "std_error")[0], math.sqrt(1 / 990 + 1 / 10))
        sampled = self.result(*words, "--weight-kind", "sampling")
        self.assertAlmostEqual(column(sampled, "std_error")[0], math.sqrt(2 * 4 / 3), delta=1e-6)

    def test_clusters_are_told_apart_as_written(self):
        result = self.result("fit", STATISTICS / "clusters.csv", "--cluster", "household")
        self.assertEqual(result["clusters"], 24)
        self.assert_near(column(result, "std_error"), [0.283846, 0.248219], 1e-6)

    def test_two_clusters_get_one_degree_of_freedom(self):
        words = ("fit", STATISTICS / "two-clusters.csv", "--cluster", "site")
        self.assert_near(column(self.result(*words), "p_value"), [0.1616155, 0.7059946], 1e-6)
        self.assertRegex(self.run_command(*words).stdout, "from 2 clusters.*Student's t on 1 d.f.")

    def test_single_imputation_gives_no_errors(self):
        result = self.result("fit", STATISTICS / "impute.csv", "--weights", "n", "--impute")
        self.assertEqual(column(result, "std_error") + column(result, "p_value"), [None] * 6)
        self.assertIn("imputation", result["message"])
        complete = self.result("fit", STATISTICS / "counts.csv", "--weights", "n", "--impute")
        self.assertNotIn(None, column(complete, "std_error"))

    def test_few_events_can_be_cross_validated(self):
        words = ("cv", STATISTICS / "few-events.csv")
        for options, folds in (((), 10), (("--metric", "auc"), 10), (("--folds", 60), 60)):
            self.assertEqual(self.result(*words, *options)["cross_validation"]["folds"], folds)
        self.assert_refused("60 rows, too few for 61 folds", *words, "--folds", 61)

    def test_evaluate_uses_the_weights_of_the_model(self):
        self.run_command("fit", STATISTICS / "counts.csv", "--weights", "n", "--model", "m")
        words = ("evaluate", "m", STATISTICS / "counts.csv")
        self.assertAlmostEqual(self.result(*words)["log_loss"], 0.0954, delta=1e-4)
        self.assertAlmostEqual(self.result(*words, "--no-weights")["log_loss"], 2.04, delta=0.01)

    def test_balancing_says_what_it_does_to_risks(self):
        for command in ("fit", "cv"):
            words = (command, STATISTICS / "counts.csv", "--weights", "n", "--balanced")
            self.assertIn("no longer risks", self.run_command(*words).stdout)
            self.assertIn("no longer risks", " ".join(self.result(*words)["notes"]))

    def test_separation_offers_firth_only_where_it_applies(self):
        self.assertIn("--firth", self.run_command("fit", STATISTICS / "leak.csv", code=3).stdout)
        two = "x,w,y\n0,1.5,a\n0,1,b\n1,1,b\n1,1,b\n"
        for options, table in (
            (["--weights", "w"], two),
            (["--drop", "w", "--balanced"], two),
            (["--drop", "w"], two + "0,1,c\n0,1,c\n0,1,a\n"),
        ):
            self.assertNotIn("--firth", self.run_command("fit", "-", *options, input=table, code=3).stdout)

    def test_a_cubic_in_calendar_year_is_not_aliased(self):
        result = self.result("fit", STATISTICS / "year-cubic.csv", "--weights", "n")
        cubic = result["terms"][3]
        self.assertAlmostEqual(cubic["estimate"], 0.020051, delta=1e-6)
        self.assertAlmostEqual(cubic["estimate"] / cubic["std_error"], 10.47, delta=0.01)
        self.assertAlmostEqual(-2 * result["log_likelihood"], 2920.885, delta=1e-3)

    def test_a_leak_is_named_alone(self):
        self.assertIn("separated by leak,", self.run_command("fit", STATISTICS / "leak.csv", code=3).stdout)


class Reading(CommandTest):
    def test_files_that_are_read_as_written(self):
        codes, plain = [-1.51077, 1.87496, 2.76131, 1.32624], [-1.33755, 1.34863, 1.38987]
        for name, options, expected in (
            ("amounts-crash.csv", (), [-1.32457, 0.000263576, 0.954497]),
            ("amounts.csv", (), [-0.387015, 0.000165736, 0.672644]),
            ("amounts-large.csv", (), [-0.885581, 0.000184129, 1.23612]),
            ("codes-exponent.csv", ("--categorical", "code", "--reference", "code=1E2"), codes),
            ("lookalike.csv", (), [1.16644, -1.65841, 1.17484]),
            ("comments.csv", (), plain),
            ("row-names.txt", (), plain),
            ("footer.csv", (), plain),
        ):
            with self.subTest(name):
                found = column(self.result("fit", READING / name, *options), "estimate")
                self.assert_near([a / b for a, b in zip(found, expected, strict=True)], [1] * len(found), 1e-5)

    def test_files_that_stop_with_their_cause(self):
        for name, cause in (
            ("tail.csv.gz", "gzip"),
            ("numbered-header.csv", "--header"),
            ("weka.arff", "ARFF"),
            ("packed.svm.bz2", "bzip2"),
        ):
            with self.subTest(name):
                self.assert_refused(cause, "fit", READING / name)

    def test_each_column_is_shown_as_it_was_read(self):
        table = "x,town,y\n" + "1,b,0\n2,a,0\n3,b,1\n4,a,1\n1,a,0\n2,b,1\n3,a,0\n4,b,0\n?,a,0\n"
        for words in (("fit", "-"), ("cv", "-", "--folds", 2)):
            text = self.run_command(*words, input=table).stdout
            self.assertIn("x: numbers from 1 to 4; 1 missing, '?' (1)", text)
            self.assertIn("town: 2 levels, 'a' (5), 'b' (4)", text)
        x, town, y = self.result("fit", "-", input=table)["columns"]
        self.assertEqual((x["highest"], x["missing"], town["level_count"], y["use"]), (4, 1, 2, "label"))
        self.assertRegex(self.run_command("fit", READING / "sentinel.csv").stdout, "-999.*--missing")

    def test_codes_are_levels_unless_said_otherwise(self):
        words = ("fit", READING / "codes-zeros.csv")
        self.assertEqual(len(self.result(*words)["terms"]), 4)
        self.assertEqual(len(self.result(*words, "--numeric", "1")["terms"]), 3)

    def test_a_name_keeps_its_hash_mark(self):
        self.run_command("fit", READING / "hash-train.csv", "--model", "m")
        line = self.run_command("predict", "m", READING / "hash-new.csv").stdout.split()[1]
        self.assertAlmostEqual(float(line.split(",")[2]), 0.674067, delta=1e-6)


class Solver(CommandTest):
    def test_twin_columns_do_not_end_a_fit_early(self):
        result = self.result("fit", CASES / "solver" / "twins.csv.gz", "-C", 1, "--drop", "c")
        self.assertAlmostEqual(result["objective"], 0.394464012, delta=1e-8)

    def test_a_softmax_with_empty_cells_gets_errors_for_the_rest(self):
        result = self.result("fit", STATISTICS / "empty-cells.csv.gz", code=3)
        kinds = column(result, "kind")
        self.assertIn("-inf", kinds)
        self.assertEqual([kind == "finite" for kind in kinds], [e is not None for e in column(result, "std_error")])
        self.assertGreater(kinds.count("finite"), len(kinds) / 2)

    def test_a_stream_learns_from_body_temperatures(self):
        result = self.result("fit", CASES / "stream.csv", "--stream", "--model", "m")
        self.assertAlmostEqual(column(result, "estimate")[1], 2.743, delta=0.4)
        self.assertAlmostEqual(self.result("evaluate", "m", CASES / "stream.csv")["log_loss"], 0.5079, delta=0.01)
