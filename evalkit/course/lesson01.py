"""The confusion matrix: the explorables."""

import math
from typing import Any

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba

from evalkit import Explorable, live, plot

Labels = list[str]
CELLS = {"TN": (0, 0), "FP": (1, 0), "FN": (0, 1), "TP": (1, 1)}  # (column, row), with the labels in sorted order
FULL_NAMES = {"TP": "true positive", "FP": "false positive", "FN": "false negative", "TN": "true negative"}
IN_THE_STORY = {"TP": "caught", "FP": "false alarms", "FN": "missed", "TN": "delivered"}
LISTED, MOST_NUMBERED_ACROSS = 10, 4
SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def mail_sorter(actual: Labels, predicted: Labels) -> Explorable:
    """The mails leave a list, one by one, and drop into the cells of the matrix."""
    outcomes = _outcomes(actual, predicted)

    def background(axes: Any) -> None:
        axes[0].set(xlim=(0, 3), ylim=(LISTED + 0.6, -0.6), frame_on=False, xticks=[], yticks=[])
        _list_row(axes[0], 0, ("mail", "actual", "predicted"), weight="bold")
        _empty_matrix(axes[1])

    def draw(axes: Any, mails_sorted: int = 0) -> str:
        listing, matrix = axes
        first = max(mails_sorted - LISTED, 0)  # a long list scrolls
        for row, mail in enumerate(range(len(actual))[first : first + LISTED], 1):
            if mail < mails_sorted:
                tint = (plot.COLOR[outcomes[mail]], 0.55 if mail == mails_sorted - 1 else 0.17)
                listing.axhspan(row - 0.46, row + 0.46, color=tint, linewidth=0)
            _list_row(listing, row, (str(mail + 1), actual[mail], predicted[mail]))
        _fill_matrix(matrix, outcomes, mails_sorted)
        done = outcomes[:mails_sorted]
        if not done:
            return f"No mail is sorted yet: {_tally(done)}."
        truth, guess = actual[mails_sorted - 1], predicted[mails_sorted - 1]
        return (
            f"Mail {mails_sorted} is {truth} and was predicted {guess}: a {FULL_NAMES[done[-1]]}. "
            f"So far: {_tally(done)}."
        )

    return live(draw, background=background, panels=[1, 1.3], figsize=(6.8, 3), mails_sorted=(0, len(actual)))


def sorted_mails(actual: Labels, predicted: Labels) -> Explorable:
    """The sorter's matrix with every mail in it."""
    outcomes = _outcomes(actual, predicted)

    def draw(ax: Any) -> str:
        _fill_matrix(ax, outcomes, len(outcomes))
        return f"All {len(outcomes):,} mails are sorted, one tile for each: {_tally(outcomes)}."

    return live(draw, background=_empty_matrix, figsize=(5.6, 3))


def _outcomes(actual: Labels, predicted: Labels) -> list[str]:
    return [outcome(truth, guess) for truth, guess in zip(actual, predicted, strict=True)]


def _tally(outcomes: list[str]) -> str:
    return ", ".join(f"{name} {outcomes.count(name):,}" for name in FULL_NAMES)


def _list_row(ax: Any, row: int, texts: tuple[str, str, str], weight: str = "normal") -> None:
    for x, side, text in zip((0.3, 0.75, 1.85), ("center", "left", "left"), texts, strict=True):
        ax.text(x, row, text, ha=side, va="center", weight=weight)


def _empty_matrix(ax: Any) -> None:
    for name, (x, y) in CELLS.items():
        ax.bar(x, 0.97, 0.98, y - 0.485, color=(plot.COLOR[name], 0.17))
    ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), frame_on=False)
    ax.set_xticks([0, 1], ["predicted not spam", "predicted spam"])
    ax.set_yticks([0, 1], ["actually\nnot spam", "actually\nspam"])
    ax.tick_params(length=0, labeltop=True, labelbottom=False)


def _fill_matrix(ax: Any, outcomes: list[str], how_many: int) -> None:
    """A tile for each mail so far. All are one size, at which the fullest cell will hold its mails in the end."""
    down = max(2, math.ceil(math.sqrt(max(map(outcomes.count, CELLS)) / 2)))
    across = 2 * down
    step = np.array([0.9 / across, 0.68 / down])
    for name, (x, y) in CELLS.items():
        mails = [number for number, landed in enumerate(outcomes[:how_many], 1) if landed == name]
        words = "false alarm" if (name, len(mails)) == ("FP", 1) else IN_THE_STORY[name]
        ax.text(x - 0.45, y - 0.36, f"{name} {len(mails):,} {words}", va="center", weight="bold")
        rows, columns = np.divmod(np.arange(len(mails)), across)
        corners = (x - 0.45, y - 0.22) + np.column_stack([columns, rows]) * step
        is_numbered = across <= MOST_NUMBERED_ACROSS
        colour = to_rgba(plot.COLOR[name], 0.55 if is_numbered else 1)
        ax.add_collection(PolyCollection(corners[:, None] + 0.85 * step * SQUARE, facecolors=colour), autolim=False)
        if is_numbered:
            for middle, number in zip(corners + 0.425 * step, mails, strict=True):
                ax.text(*middle, number, ha="center", va="center_baseline", size=11)


def outcome(truth: str, guess: str) -> str:
    if guess == "spam":
        return "TP" if truth == "spam" else "FP"
    return "FN" if truth == "spam" else "TN"
