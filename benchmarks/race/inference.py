"""A fit with standard errors, against statsmodels."""

import numpy as np

from race.measurement import Measurement, speed_up
from race.ours import run_ours
from race.process import EntrantError, started_peer
from race.settings import TIMING_SECONDS
from race.workloads import MAIN, stored

TARGET = 20


def standard_errors() -> list[Measurement]:
    folder = next(stored(workload.name, workload.build) for workload in MAIN if workload.name == "tall")
    reply, ours = run_ours("summary", folder, TIMING_SECONDS)
    with started_peer("statsmodels", "", folder) as process:
        seconds, theirs = process.ask(f"0 {TIMING_SECONDS}")["seconds"], process.answer()
    if not np.allclose(ours, theirs, rtol=1e-6, atol=0):
        raise EntrantError("our estimates or errors differ from statsmodels' in their first six digits")
    return [speed_up("standard-errors, tall", reply["seconds"], "statsmodels", seconds, TARGET)]
