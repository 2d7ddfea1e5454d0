"""The chart of time against gap: one panel for each fit."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from race.fits import FitResult
from race.roster import PEERS

PANELS_ACROSS = 4
PEERS_SHOWN = 4
COLOURS = [*matplotlib.color_sequences["tab10"], *matplotlib.color_sequences["Dark2"], "navy", "gold", "maroon"]
SMALLEST_GAP = 1e-10  # the optimum itself is known no better


def _plot(panel: Any, curve: Sequence[tuple[float, float]], **style: Any) -> None:
    panel.loglog([seconds for seconds, _ in curve], [max(gap, SMALLEST_GAP) for _, gap in curve], **style)


def _draw_panel(panel: Any, result: FitResult) -> None:
    # A path has no curve of ours, only its end.
    ours = result.curve or [(result.seconds, result.gap)]
    _plot(panel, ours, label="xlogistic", color="black", linewidth=2, marker="o", markersize=3)
    for standing in [standing for standing in result.standings if standing.curve][:PEERS_SHOWN]:
        place = PEERS.index(standing.peer)
        style = {
            "color": COLOURS[place % len(COLOURS)],
            "marker": "s^D"[place // 10 % 3],
            "markersize": 4,
            "linewidth": 1,
        }
        _plot(panel, standing.curve, label=standing.peer.name, **style)
    panel.axhline(result.required_gap, color="grey", linestyle=":")
    panel.set(title=result.workload.name, xlabel="seconds", ylabel="relative gap", ylim=(SMALLEST_GAP / 3, 1))
    panel.tick_params(which="minor", labelbottom=False)
    # Whole decades, so that every axis has at least two labels.
    left, right = map(math.log10, panel.get_xlim())
    panel.set_xlim(10 ** math.floor(left), 10 ** math.ceil(right))


def draw_chart(results: Sequence[FitResult], file: Path) -> None:
    rows = math.ceil(len(results) / PANELS_ACROSS)
    figure = Figure(figsize=(3.2 * PANELS_ACROSS, 2.6 * rows + 1), layout="constrained")
    lines: dict[str, Any] = {}
    for place, result in enumerate(results, 1):
        panel = figure.add_subplot(rows, PANELS_ACROSS, place)
        _draw_panel(panel, result)
        lines |= {str(line.get_label()): line for line in panel.get_legend_handles_labels()[0]}
    figure.legend(lines.values(), lines.keys(), loc="outside lower center", ncols=5, frameon=False)
    file.parent.mkdir(parents=True, exist_ok=True)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "race"}):
        figure.savefig(file, metadata={"Date": None})
