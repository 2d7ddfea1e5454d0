"""Running the command in a folder of its own."""

import json
import math
import os
import random
import struct
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAMS = Path(os.environ["XLOGISTIC_PROGRAMS"])
XLOGISTIC = str(PROGRAMS / "xlogistic")
CASES = Path(__file__).resolve().parent.parent / "cases"

# One event in four at x = 0 and three in four at x = 1: the intercept is -ln 3, and the slope ln 9.
TABLE_A = "x,y\n0,1\n0,0\n0,0\n0,0\n1,1\n1,1\n1,1\n1,0\n"
LN_3, LN_9 = math.log(3), math.log(9)


def drawn_rows(count, seed=1, towns=("Bern", "Oslo", "Rome")):
    """Rows of size, town, weight and label, from a logistic model."""
    draw = random.Random(seed)
    rows = []
    for _ in range(count):
        size, town = draw.gauss(50, 10), draw.randrange(len(towns))
        is_event = draw.random() < 1 / (1 + math.exp(5 - size / 10 - town / 2))
        rows.append(f"{size:.3f},{towns[town]},{draw.randint(1, 3)},{'yes' if is_event else 'no'}\n")
    return rows


HEADER = "size,town,weight,y\n"


def npy(shape, values):
    header = f"{{'descr': '<f8', 'fortran_order': False, 'shape': {shape}, }}".ljust(117) + "\n"
    return b"\x93NUMPY\x01\x00\x76\x00" + header.encode() + struct.pack(f"<{len(values)}d", *values)


def column(result, key):
    return [term[key] for term in result["terms"]]


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, contents):
        (self.folder / name).write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return name

    def read(self, name):
        return (self.folder / name).read_text()

    def run_command(self, *words, code=0, program=(XLOGISTIC,), **settings):
        settings = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "input": "", **settings}
        done = subprocess.run([*program, *map(str, words)], cwd=self.folder, text=True, timeout=120, **settings)
        self.assertEqual(done.returncode, code, done.stderr)
        return done

    def result(self, *words, **settings):
        return json.loads(self.run_command(*words, "--json", **settings).stdout)

    def assert_refused(self, message, *words, code=1, **settings):
        self.assertIn(message, self.run_command(*words, code=code, **settings).stderr)

    def assert_near(self, found, expected, tolerance):
        self.assertEqual(len(found), len(expected))
        for value, wanted in zip(found, expected, strict=True):
            self.assertAlmostEqual(value, wanted, delta=tolerance)
