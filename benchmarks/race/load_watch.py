"""Tells how much of a process's time went to other programs, so that a busy machine does not rule out a peer."""

import os
import time
from contextlib import suppress
from pathlib import Path

import numpy as np

from race.problem import Array


def _machine_busy_seconds() -> float:
    user, nice, system = map(int, Path("/proc/stat").read_text().split()[1:4])
    return (user + nice + system) / os.sysconf("SC_CLK_TCK")


class LoadWatch:
    def __init__(self, pid: int) -> None:
        self._threads = Path(f"/proc/{pid}/task")
        self._clocks = self._thread_clocks()
        self._busy = _machine_busy_seconds()
        self._start = time.perf_counter()

    def _thread_clocks(self) -> dict[Path, Array]:
        """For each thread, its seconds on a processor and its seconds waiting for one."""
        clocks = {}
        for thread in self._threads.glob("*/schedstat"):
            with suppress(OSError):  # the thread has just ended
                clocks[thread] = np.array(thread.read_text().split()[:2], float) * 1e-9
        return clocks

    def elapsed(self) -> float:
        return time.perf_counter() - self._start

    def own_share(self) -> float:
        since = [clocks - self._clocks.get(thread, 0) for thread, clocks in self._thread_clocks().items()]
        running, waiting = np.transpose([np.zeros(2), *since])
        # Waiting for its own threads is no loss, so the loss is at most what other programs used.
        others = _machine_busy_seconds() - self._busy - running.sum()
        elapsed = self.elapsed()
        return float(min(max(elapsed - min(waiting.max(), others), running.max()) / elapsed, 1))
