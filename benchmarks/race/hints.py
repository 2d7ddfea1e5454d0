"""What the last published search found, so that a new machine need not repeat it: each workload's contenders."""

import json
from pathlib import Path

FILE = Path(__file__).with_name("contenders.json")


def _read() -> dict[str, dict[str, int]]:
    return dict(json.loads(FILE.read_text()))


def contenders(workload: str) -> dict[str, int]:
    """The tolerance step of each peer that was in contention. Empty for a workload that was never published."""
    return _read().get(workload, {})


def remember(found: dict[str, dict[str, int]]) -> None:
    lines = (f"  {json.dumps(name)}: {json.dumps(peers)}" for name, peers in sorted((_read() | found).items()))
    FILE.write_text("{\n" + ",\n".join(lines) + "\n}\n")
