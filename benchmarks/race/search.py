"""Chooses the tolerances to try, to find the loosest at which a peer reaches the gap."""

import math

from race.ledger import Ledger

STEPS_PER_DECADE = 3
LOOSEST_STEP = -4 * STEPS_PER_DECADE
TIGHTEST_STEP = 16 * STEPS_PER_DECADE
LONGEST_STRIDE = 2 * STEPS_PER_DECADE
# A peer is given up once this much time has gone into runs that had to be stopped.
PATIENCE_SECONDS = 1.0


def tolerance(step: int) -> float:
    return float(10 ** (-step / STEPS_PER_DECADE))


def loosest_passing_step(ledger: Ledger, peer: str, required: float) -> int | None:
    return min((step for step, trial in ledger.trials(peer).items() if ledger.gap(trial) <= required), default=None)


def next_step(ledger: Ledger, peer: str, first_step: int, required: float) -> int | None:
    """None when the search is over. Depends on the ledger alone, so a lower optimum reopens the search."""
    trials = ledger.trials(peer)
    unfinished = {step: trial for step, trial in trials.items() if not trial.objectives}
    passing = loosest_passing_step(ledger, peer, required)
    if any(trial.error for trial in unfinished.values()):
        return None
    # The first tolerance is only a guess, which on unscaled columns can be far too tight.
    wasted = sum(trial.seconds for step, trial in unfinished.items() if step != first_step)
    if passing is None and wasted >= PATIENCE_SECONDS:
        return None

    too_tight = min([*unfinished, TIGHTEST_STEP + 1 if passing is None else passing])
    too_loose = max((step for step in trials if step < too_tight), default=None)
    if too_loose is None:
        stride = LONGEST_STRIDE if passing is None else STEPS_PER_DECADE
        step = first_step if first_step < too_tight else too_tight - stride
        return step if step >= LOOSEST_STEP else None
    if too_tight - too_loose == 1:
        return None
    # At best the gap falls with the square of the tolerance, so this stride seldom overshoots.
    decades_short = math.log10(min(ledger.gap(trials[too_loose]) / required, 1e9))
    stride = min(math.ceil(STEPS_PER_DECADE * decades_short / 2), LONGEST_STRIDE)
    return too_loose + min(max(stride, 2), (too_tight - too_loose) // 2)
