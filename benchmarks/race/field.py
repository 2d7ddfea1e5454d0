"""The peers of one workload: finds their tolerances, then times those that are in contention."""

import math
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from race import hints
from race.evaluator import objectives, required_gap
from race.ledger import Ledger, Trial
from race.problem import load
from race.process import LONGEST_WAIT, EntrantError, Process, started_peer
from race.roster import PEERS, Peer
from race.search import LOOSEST_STEP, STEPS_PER_DECADE, loosest_passing_step, next_step, tolerance
from race.settings import SEARCH_SECONDS, TIMING_SECONDS
from race.workloads import Workload

SHORTEST_LIMIT = 1.0
LEFT_OUT = "Left out, as far behind in the last full search"


def far_behind(best_seconds: float) -> float:
    """Three times the best peer's time; less where that would add minutes to a run."""
    return min(3 * best_seconds, best_seconds + 15)


@dataclass(frozen=True)
class Standing:
    peer: Peer
    seconds: float | None  # None if it did not reach the gap
    timed_now: bool
    remark: str
    stopped_at: float = math.inf  # it would need more than this
    curve: tuple[tuple[float, float], ...] = ()  # seconds and gap at each tolerance tried
    step: int = 0  # of the tolerance at which it was timed


class Field:
    def __init__(self, workload: Workload, folder: Path) -> None:
        self.problem = load(folder)
        self.ledger = Ledger(workload.name)
        self.required = required_gap(self.problem)
        self._folder = folder
        self._named = [peer for name in workload.named_peers for peer in PEERS if peer.name == name]
        self._peers = self._named + [peer for peer in PEERS if peer.solves(self.problem) and peer not in self._named]
        self._hints = hints.contenders(workload.name)
        self._timed: set[tuple[Peer, int]] = set()

    def _passing_step(self, peer: Peer) -> int | None:
        return loosest_passing_step(self.ledger, peer.name, self.required)

    def _quiet_seconds(self, peer: Peer) -> float:
        step = self._passing_step(peer)
        return math.inf if step is None else self.ledger.trials(peer.name)[step].quiet_seconds

    def _cutoff(self, peer: Peer) -> float:
        """A named peer is held against the named only, since the target needs the time of one of them."""
        rivals = self._named if peer in self._named else self._peers
        return far_behind(min(map(self._quiet_seconds, rivals)))

    def _try(self, process: Process, step: int, repeat_seconds: float, limit: float) -> Trial:
        try:
            reply = process.ask(f"{tolerance(step)} {repeat_seconds}", limit + repeat_seconds)
        except TimeoutError:
            return Trial(limit, limit, own_share=process.own_share)
        quiet_seconds = min(reply["seconds"], reply["mean"] * process.own_share)
        values = objectives(self.problem, process.answer())
        return Trial(reply["seconds"], quiet_seconds, values, reply["held_out"], own_share=process.own_share)

    def _next_run(self, peer: Peer, timing: bool) -> tuple[int, float, float] | None:
        """The tolerance step, the time for repeats and the time limit."""
        if not self.ledger.optimum and not self.ledger.trials(peer.name):
            # Paths need a gap that is two decades looser.
            return (peer.tight_decade - 2 * self.problem.is_path) * STEPS_PER_DECADE, 0, LONGEST_WAIT
        # One step looser than the hint is expected to fail, and the hint itself to pass.
        first = max(self._hints.get(peer.name, peer.first_decade * STEPS_PER_DECADE + 1) - 1, LOOSEST_STEP)
        step = next_step(self.ledger, peer.name, first, self.required)
        if step is not None:
            return step, SEARCH_SECONDS, min(max(self._cutoff(peer), SHORTEST_LIMIT), LONGEST_WAIT)
        step = self._passing_step(peer)
        if timing and step is not None and (peer, step) not in self._timed:
            self._timed.add((peer, step))
            return step, TIMING_SECONDS, LONGEST_WAIT
        return None

    def _advance(self, peer: Peer, timing: bool) -> None:
        """Runs the peer until nothing is left to learn. A timed run that misses the gap reopens the search."""
        process = None
        with ExitStack() as running:
            while run := self._next_run(peer, timing):
                step, repeat_seconds, limit = run
                try:
                    process = process or running.enter_context(
                        started_peer(peer.adapter, peer.variant, self._folder, peer.apart)
                    )
                    trial = self._try(process, step, repeat_seconds, limit)
                except (EntrantError, TimeoutError, ValueError) as error:
                    trial = Trial(0, 0, error=str(error))
                self.ledger.record(peer.name, step, trial)
                if not trial.objectives:
                    running.close()
                    process = None

    def _may_contend(self, peer: Peer) -> bool:
        """The first named peer always runs, since it finds the optimum."""
        return not self._hints or peer.name in self._hints or peer is self._named[0]

    def search(self, again: bool) -> None:
        """Runs that were stopped on a busy machine are forgotten. With `again`, so is every failure."""
        for peer in [peer for peer in self._peers if again or self._may_contend(peer)]:
            trials = self.ledger.trials(peer.name)
            for step in [step for step, trial in trials.items() if not trial.objectives and (again or trial.disturbed)]:
                del trials[step]
            self._advance(peer, timing=False)

    def _in_contention(self, peer: Peer) -> bool:
        """A busy machine slows threaded peers beyond what can be corrected, so quick ones get another chance."""
        step = self._passing_step(peer)
        if step is None:
            return False
        trial = self.ledger.trials(peer.name)[step]
        return trial.quiet_seconds <= max(self._cutoff(peer), SHORTEST_LIMIT * trial.disturbed)

    def time(self, everyone: bool) -> None:
        for peer in [peer for peer in self._peers if everyone or self._in_contention(peer)]:
            self._advance(peer, timing=True)

    def time_fastest(self, **variables: str) -> tuple[str, float]:
        """The name and a fresh time of the peer that the search found fastest, with these in its environment."""
        peer = min(self._peers, key=self._quiet_seconds)
        with started_peer(peer.adapter, peer.variant, self._folder, peer.apart, **variables) as process:
            return peer.name, self._try(process, self._passing_step(peer) or 0, TIMING_SECONDS, LONGEST_WAIT).seconds

    def _standing(self, peer: Peer) -> Standing:
        trials = self.ledger.trials(peer.name)
        step = self._passing_step(peer)
        curve = tuple(
            (trial.quiet_seconds, self.ledger.gap(trial)) for _, trial in sorted(trials.items()) if trial.objectives
        )
        if step is not None:
            timed_now = (peer, step) in self._timed
            seconds = trials[step].seconds if timed_now else trials[step].quiet_seconds
            return Standing(peer, seconds, timed_now, f"tolerance {tolerance(step):.1e}", curve=curve, step=step)
        if error := next((trial.error for trial in trials.values() if trial.error), ""):
            return Standing(peer, None, False, f"would not run: {error}", curve=curve)
        closest = f"; closest gap {min(gap for _, gap in curve):.1e}" if curve else ""
        if limits := [trial.seconds for trial in trials.values() if not trial.objectives]:
            return Standing(peer, None, False, f"stopped at {min(limits):.3g} s{closest}", min(limits), curve)
        remark = f"misses the gap{closest}" if trials else LEFT_OUT
        return Standing(peer, None, False, remark, curve=curve)

    def standings(self) -> list[Standing]:
        return sorted(map(self._standing, self._peers), key=lambda standing: standing.seconds or math.inf)
