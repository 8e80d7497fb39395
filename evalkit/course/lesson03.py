"""Precision, recall and F1: the explorables."""

import math
from typing import Any

import numpy as np
from ipywidgets import SelectionSlider

from evalkit import Counts, Explorable, Sweep, live, plot

from .threshold import threshold_view
from .words import three_places

# For each metric, the cells above the line of its fraction and the cells below.
FRACTIONS = {
    "precision": (["TP"], ["TP", "FP"]),
    "recall": (["TP"], ["TP", "FN"]),
    "accuracy": (["TP", "TN"], ["TP", "FP", "FN", "TN"]),
}
WHY_UNDEFINED = {
    "precision": "no case is predicted positive",
    "recall": "no case is actually positive",
    "accuracy": "there are no cases",
}


def lit_cells() -> Explorable:
    """Four counts, and three copies of their matrix. Each lights the cells that one metric uses."""

    def draw(axes: Any, tp: int = 1, fp: int = 3, fn: int = 2, tn: int = 4) -> str:
        c, cells = Counts(tp=tp, fp=fp, fn=fn, tn=tn, positive="spam"), {"TN": tn, "FP": fp, "FN": fn, "TP": tp}
        scores = []
        for ax, (metric, (above, below)) in zip(axes, FRACTIONS.items(), strict=True):
            plot.confusion_matrix(c, ax, highlight=below)
            ax.set_ylim(2.1, -0.5)  # room for the fraction
            ax.set_yticks([0, 1], ["not\nspam", "spam"])  # on two lines, to leave room for three matrices
            part, whole = (sum(cells[name] for name in names) for names in (above, below))
            ax.text(1.5, 1.8, f"{metric} = {part:,}/{whole:,}", ha="right", va="center", size=11, in_layout=False)
            value = getattr(c, metric)
            reason = f" ({WHY_UNDEFINED[metric]})" if math.isnan(value) else ""
            scores.append(f"{metric} {three_places(value)}{reason}")
        return f"TP {tp}, FP {fp}, FN {fn}, TN {tn}: {', '.join(scores)}."

    few, many = [0, 1, 2, 3, 5, 10, 20], [0, 4, 10, 20, 50, 100, 300, 994]
    sliders: dict[str, Any] = {
        name: SelectionSlider(options=many if name == "tn" else few, value=start, description=name.upper())
        for name, start in {"tp": 1, "fp": 3, "fn": 2, "tn": 4}.items()
    }
    return live(draw, panels=3, figsize=(8, 2.7), **sliders)


def trade(s: Sweep) -> Explorable:
    """A threshold on the spam filter's scores."""
    return threshold_view(s, (0.0, 0.99, 0.01))


def two_means() -> Explorable:
    """The arithmetic and the harmonic mean as contour maps, with one classifier marked on both."""
    titles = ("arithmetic mean", "harmonic mean (F1)")

    def means(p: Any, r: Any) -> tuple[Any, Any]:
        return (p + r) / 2, 2 * p * r / (p + r)

    def background(axes: Any) -> None:
        grid, levels = np.linspace(0.001, 1, 60), [0.2, 0.4, 0.6, 0.8]
        tints = [(plot.GREEN, alpha) for alpha in (0.04, 0.16, 0.3, 0.45, 0.6)]
        for ax, title, surface in zip(axes, titles, means(grid[:, None], grid), strict=True):
            ax.contourf(grid, grid, surface, [0, *levels, 1], colors=tints)
            lines = ax.contour(grid, grid, surface, levels, colors=plot.INK, linewidths=0.7)
            ax.clabel(lines, manual=[(level, level) for level in levels], fontsize=10)
            ax.set_title(title, y=1)
            ax.set(xlabel="recall", ylabel="precision", xlim=(0, 1.04), ylim=(0, 1.04))

    def draw(axes: Any, precision: float = 0.9, recall: float = 0.3) -> str:
        for ax in axes:
            ax.plot(recall, precision, "o", color=plot.INK, markeredgecolor=plot.PAPER, markersize=10)
        arithmetic, harmonic = means(precision, recall)
        return (
            f"Precision {precision:.2f} and recall {recall:.2f}: arithmetic mean {arithmetic:.3f}, F1 {harmonic:.3f}."
        )

    # Neither starts at 0: one of the two cannot be 0 while the other is above it.
    steps = (0.05, 1.0, 0.05)
    return live(draw, background=background, panels=2, figsize=(7, 3.3), precision=steps, recall=steps)
