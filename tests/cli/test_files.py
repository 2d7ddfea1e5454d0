"""No failure loses a file."""

import os
import resource
import signal
import subprocess

from command import HEADER, TABLE_A, XLOGISTIC, CommandTest, drawn_rows


class Files(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("a.csv", TABLE_A)
        self.write("out", "earlier")

    def assert_nothing_changed(self, *others):
        self.assertEqual(self.read("out"), "earlier")
        self.assertEqual({path.name for path in self.folder.iterdir()}, {"a.csv", "out", *others})

    def test_bad_input(self):
        self.run_command("fit", "-", "--model", "out", "--report", "page", input="x,y\n1,0\n2\n", code=1)
        self.run_command("fit", "a.csv", "--model", "m")
        self.run_command("predict", "m", "-", "-o", "out", input="x\n" + "1\n" * 200_000 + "one\n", code=1)
        self.assert_nothing_changed("m")

    def test_divergence(self):
        words = ("fit", "a.csv", "--solver", "gd", "--learning-rate", "10", "--l2", "1", "--model", "out")
        self.assert_refused("out is not written", *words, code=3)
        self.assert_nothing_changed()

    def test_a_fit_with_no_optimum_replaces_no_model(self):
        self.write("a.csv", TABLE_A.replace("1,0\n", "1,1\n"))
        self.assert_refused("the earlier out is kept", "fit", "a.csv", "--model", "out", code=3)
        self.assert_nothing_changed()
        self.run_command("fit", "a.csv", "--model", "new", code=3)
        self.run_command("predict", "new", "a.csv")

    def test_an_output_that_is_an_input(self):
        self.assert_refused("named twice", "fit", "a.csv", "--model", "./a.csv")
        self.assert_refused("named twice", "fit", "a.csv", "--model", "out", "--report", "out")
        self.assert_refused("named twice", "export", "out", "--to", "c", "-o", "out")
        self.assertEqual(self.read("a.csv"), TABLE_A)
        self.assert_nothing_changed()

    def test_an_interruption(self):
        for sign in (signal.SIGINT, signal.SIGKILL):
            words = [XLOGISTIC, "fit", "-", "--stream", "--model", "out"]
            with subprocess.Popen(words, cwd=self.folder, stdin=subprocess.PIPE) as process:
                # More than a pipe holds, so the command is at work when this returns.
                process.stdin.write((HEADER + "".join(drawn_rows(20_000))).encode())
                process.stdin.flush()
                process.send_signal(sign)
                self.assertEqual(process.wait(), -sign)
            self.assert_nothing_changed()

    def test_a_full_disk(self):
        def limit_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (2000, 2000))

        words = ("fit", "a.csv", "--model", "out", "--report", "page")
        self.assert_refused("page: cannot write the file", *words, preexec_fn=limit_files)
        self.assert_nothing_changed()
        with open("/dev/full", "w") as full:
            self.assert_refused("No space left", "fit", "a.csv", "--model", "out", stdout=full)
        self.assert_nothing_changed()

    def test_a_closed_pipe(self):
        reader, writer = os.pipe()
        os.close(reader)
        self.assert_refused("cannot write standard output", "fit", "a.csv", "--model", "out", stdout=writer)
        self.assert_nothing_changed()
        self.run_command("fit", "a.csv", "--model", "m")
        self.assert_refused("cannot write standard output", "predict", "m", "a.csv", stdout=writer)
        os.close(writer)
