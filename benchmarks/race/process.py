"""An entrant in a process of its own, which answers in JSON lines and is stopped at a time limit."""

import json
import os
import select
import signal
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from race.load_watch import LoadWatch
from race.problem import Array
from race.settings import APART, ROOT, THREADS

LONGEST_WAIT = 600.0
THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS")


class EntrantError(Exception):
    """The entrant's process ended without answering."""


class Process:
    def __init__(self, child: "subprocess.Popen[bytes]", scratch: Path) -> None:
        self._child = child
        self._scratch = scratch
        self.own_share = 1.0  # of the time that the last request took

    def ask(self, request: str = "", limit: float = LONGEST_WAIT) -> dict[str, Any]:
        """The next reply. Raises TimeoutError after `limit` seconds, not counting those lost to other programs."""
        assert self._child.stdin and self._child.stdout
        watch = LoadWatch(self._child.pid)
        if request:
            self._child.stdin.write(f"{request}\n".encode())
        remaining = limit
        while remaining > 0 and not select.select([self._child.stdout], [], [], max(remaining, 0.05))[0]:
            remaining = limit - watch.elapsed() * watch.own_share()
        self.own_share = watch.own_share()
        if remaining <= 0:
            raise TimeoutError(f"no answer in {limit:.3g} s")
        if line := self._child.stdout.readline():
            return dict(json.loads(line))
        log = (self._scratch / "log").read_text(errors="replace").strip().splitlines()
        raise EntrantError(f"exit status {self._child.wait()}: {log[-1][:200] if log else 'no message'}")

    def answer(self) -> Array:
        return np.asarray(np.load(self._scratch / "answer.npy"))


@contextmanager
def started(command: Sequence[str | Path], **variables: str) -> Iterator[Process]:
    """Runs the command with one more argument, the file for its answer."""
    environment = os.environ | dict.fromkeys(THREAD_VARIABLES, str(THREADS)) | variables
    with (
        TemporaryDirectory() as scratch,
        Path(scratch, "log").open("wb") as log,
        subprocess.Popen(
            [*command, Path(scratch, "answer.npy")],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env=environment | {"TMPDIR": scratch},
            process_group=0,
        ) as child,
    ):
        try:
            yield Process(child, Path(scratch))
        finally:
            with suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)  # the group, because cv.glmnet forks


@contextmanager
def started_peer(adapter: str, variant: str, folder: Path, apart: str = "", **variables: str) -> Iterator[Process]:
    """A worker that has loaded the problem and converted it to the peer's format."""
    search_path = [ROOT / "benchmarks", *([APART / apart] if apart else [])]
    command: list[str | Path] = [sys.executable, "-m", "race.worker", adapter, variant, folder]
    with started(command, PYTHONPATH=os.pathsep.join(map(str, search_path)), **variables) as process:
        process.ask()
        yield process
