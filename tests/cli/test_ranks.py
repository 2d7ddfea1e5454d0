"""xlogistic-mpi against one process."""

import os
import signal
import subprocess
import time
from pathlib import Path

from command import HEADER, PROGRAMS, TABLE_A, CommandTest, column, drawn_rows, npy

LAUNCH = Path(__file__).parent.parent / "mpi" / "launch"


def on(ranks):
    return {"program": (LAUNCH, str(ranks), PROGRAMS / "xlogistic-mpi")}


class Ranks(CommandTest):
    def assert_same(self, shared, alone):
        for key in ("status", "rows", "rows_dropped", "classes"):
            self.assertEqual(shared[key], alone[key])
        self.assertEqual(column(shared, "name"), column(alone, "name"))
        self.assertAlmostEqual(shared["objective"], alone["objective"], delta=1e-6)
        self.assert_near(column(shared, "estimate"), column(alone, "estimate"), 1e-3)
        if alone["terms"][0]["std_error"]:
            self.assert_near(column(shared, "std_error"), column(alone, "std_error"), 1e-6)

    def test_ranks_share_a_file(self):
        rows = drawn_rows(30_000)
        cells = [row.split(",") for row in rows]
        self.write("d.csv", HEADER + "".join(rows) + "NA,Bern,1,no\n")
        self.write("d.svm", "".join(f"{weight} 1:{size} {len(y)}:1\n" for size, _, weight, y in cells))
        self.write("d.npy", npy((len(rows), 2), [value for size, _, _, y in cells for value in (float(size), len(y))]))
        for ranks, words in (
            (1, ["d.csv"]),
            (2, ["d.csv", "--weights", "weight", "--impute", "--report", "page"]),
            (4, ["d.csv", "--cluster", "town"]),
            (4, ["d.svm", "-C", "0.01", "--l1-ratio", "0.5"]),
            (2, ["d.npy", "--solver", "lbfgs"]),
        ):
            self.assert_same(self.result("fit", *words, **on(ranks)), self.result("fit", *words))

    def test_ranks_take_a_file_each(self):
        first, second = drawn_rows(300, 1, ("Oslo", "Rome")), drawn_rows(300, 2, ("Bern", "Ulm"))
        events, others = ([row for row in second if row.endswith(label)] for label in ("yes\n", "no\n"))
        parts = ["", HEADER + "".join(first), HEADER + "".join(events), HEADER + "".join(others)]
        names = [self.write(f"part{number}", part) for number, part in enumerate(parts)]
        self.write("all", HEADER + "".join(first + second))
        self.assert_same(self.result("fit", *names, "--model", "m", **on(4)), self.result("fit", "all"))
        self.assertEqual(self.result("evaluate", "m", "all")["rows"], 600)

    def test_bad_input_on_one_rank_is_one_error(self):
        self.write("good", TABLE_A)
        for message, contents in (("bad, line 10", TABLE_A + "1\n"), ("the columns are", TABLE_A.replace("x", "z"))):
            done = self.run_command("fit", "good", self.write("bad", contents), code=1, **on(2))
            self.assertEqual(done.stderr.count(message), 1)
        self.assert_refused("only a regular file", "fit", "/dev/stdin", input=TABLE_A, **on(2))
        self.assert_refused("ranks can only share a fit", "cv", "good", code=2, **on(2))

    def test_a_killed_rank_ends_the_job_and_leaves_no_model(self):
        self.write("a.csv", TABLE_A)
        words = [*on(2)["program"], "fit", "a.csv", "--solver", "gd", "--iterations", "10000000000", "--model", "m"]
        with subprocess.Popen(words, cwd=self.folder, stderr=subprocess.DEVNULL) as job:
            self.addCleanup(job.kill)
            time.sleep(2)
            ranks = subprocess.check_output(["pgrep", "-P", str(job.pid)]).split()
            self.assertEqual(len(ranks), 2)
            os.kill(int(ranks[1]), signal.SIGKILL)
            self.assertNotEqual(job.wait(60), 0)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["a.csv"])
