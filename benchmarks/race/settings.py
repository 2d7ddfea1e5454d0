"""Where things are kept, and the rules that hold for every entrant."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
OUTPUT = ROOT / "build" / "bench"
BUILD = OUTPUT / "cmake"
# Peers that cannot share the environment with the others are installed here, a folder each.
APART = ROOT / "build" / "peers" / "apart"

THREADS = 2
# How long an entrant may go on repeating a run, so that slow ones repeat less.
TIMING_SECONDS = 3.0
SEARCH_SECONDS = 0.3
