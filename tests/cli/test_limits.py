"""Under caps on memory and processor time, a file past a limit is refused, and a long pipe is not."""

import gzip
import json
import resource
import subprocess

from command import HEADER, TABLE_A, CommandTest, drawn_rows, npy

MEGABYTE = 1 << 20


def capped(megabytes):
    def set_caps():
        resource.setrlimit(resource.RLIMIT_DATA, (megabytes * MEGABYTE,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    # Each thread's stack counts as data.
    return {"preexec_fn": set_caps, "env": {"OMP_NUM_THREADS": "2", "OPENBLAS_NUM_THREADS": "1"}}


class Limits(CommandTest):
    def endless(self, start, line):
        """Standard input that never ends."""
        source = subprocess.Popen(
            ["sh", "-c", 'printf %s "$1"; exec yes "$2"', "-", start, line], stdout=subprocess.PIPE
        )
        self.addCleanup(source.communicate)
        self.addCleanup(source.kill)
        return {"input": None, "stdin": source.stdout}

    def test_bad_files(self):
        ids = "x,y\n" + "".join(f"1,id{number}\n" for number in range(200_000))
        for message, contents in (
            ("above the limit", "1 1000000000000:1\n0 1:1\n"),
            ("distinct labels", ids),
            ("only 16 bytes follow", npy((10**12, 50), [1, 2])),
            ("only 16 bytes follow", gzip.compress(npy((10**12, 50), [1, 2]))),
            ("only 1 bytes follow", gzip.compress(b"\0\0\x08\x02\xff\xff\xff\xff\0\0\0\x09\x01")),
            ("truncated", gzip.compress(TABLE_A.encode())[:-9]),
        ):
            self.assert_refused(message, "fit", self.write("bad", contents), **capped(100))

    def test_an_unclosed_quote(self):
        self.assert_refused("line 10, column 1", "fit", "-", **self.endless(TABLE_A + '"', "1,0"), **capped(100))

    def test_a_gzip_bomb(self):
        bomb = gzip.compress(TABLE_A.encode()) + gzip.compress(b" " * 999_999 + b"\n") * 2000
        self.assert_refused("unpacks to over 500 times", "fit", self.write("bomb", bomb), **capped(100))

    def test_a_line_with_no_end(self):
        self.assert_refused("the limit", "fit", self.write("line", b"1," * (140 * MEGABYTE)), **capped(1500))

    def test_bad_models(self):
        self.run_command("fit", "-", "--model", "m", input=TABLE_A)
        wrong = json.loads(self.read("m")) | {"intercepts": [1, 2, 3]}
        for message, contents in (("intercepts", json.dumps(wrong)), ("nest", "[" * 10 * MEGABYTE)):
            self.assert_refused(message, "export", self.write("bad", contents), "--to", "c", **capped(100))

    def test_many_classes(self):
        self.run_command(
            "fit", "-", "--l2", "1", "--model", "m", input="".join(f"{k % 7},{k % 300}\n" for k in range(900))
        )
        self.run_command("predict", "m", "-", input="1\n" * 30_000, stdout=subprocess.DEVNULL, **capped(60))

    def test_a_pipe_longer_than_memory(self):
        # As a matrix, these rows would take 200 MB.
        text = HEADER + "".join(drawn_rows(1000)) * 5000
        self.assertEqual(
            self.result("fit", "-", "--stream", "--model", "m", input=text, **capped(120))["rows"], 5 * 10**6
        )
        self.run_command("predict", "m", "-", input=text, stdout=subprocess.DEVNULL, **capped(60))
        self.assert_refused("not enough memory", "fit", "-", input=text, **capped(120))
