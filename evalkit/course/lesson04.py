"""Cross-validation: the explorables."""

import math
from collections.abc import Sequence
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
from ipywidgets import SelectionSlider
from matplotlib.ticker import PercentFormatter
from numpy.typing import NDArray

from evalkit import Explorable, holdout, kfold, live, plot, simulate

NEIGHBOURS = range(1, 100, 2)  # odd, so that a vote is never drawn
ROWS = 100
FOLD_COUNTS = (2, 3, 4, 5, 10, 20, 25, 50, ROWS)
TEST_SIZES = range(10, 91, 2)
METHODS = ["10-fold", "random splits"]
CORNERS = {  # each outcome's words, its side of the map and its end, as in the confusion matrix
    "TN": ("delivered", -1, -1),
    "FP": ("false alarms", 1, -1),
    "FN": ("missed", -1, 1),
    "TP": ("caught", 1, 1),
}
FULL_PILE = 125  # the data sets that would fill a band from floor to ceiling


def _segments(starts: Any, stops: Any) -> NDArray[Any]:
    """One coordinate of many separate strokes, to be drawn as a single line."""
    return np.column_stack([starts, stops, np.full(len(starts), np.nan)]).ravel()


def _spam_shares(mails: NDArray[Any], known: NDArray[Any], is_spam: NDArray[Any]) -> NDArray[Any]:
    """What `NearestNeighbors` would score each mail, with a row for each of NEIGHBOURS. One sort serves them all."""
    distances = (((mails[:, None] - known) / known.std(axis=0)) ** 2).sum(axis=2)
    votes, voters = is_spam[distances.argsort(axis=1)].cumsum(axis=1), np.array(NEIGHBOURS)
    return (votes[:, voters - 1] / voters).T


def neighbour_vote(seed: int = 0, *, finished: bool = False) -> Explorable:
    """What the model makes of its training mails, beside its accuracy. `finished` is a still of 1 neighbour."""
    X, y = simulate.clouds(1200, separation=1.6, seed=seed)
    train, test = holdout(y, test_size=1000 / 1200, seed=seed)
    right = (_spam_shares(X, X[train], y[train]) > 0.5) == y
    on_train, on_test = right[:, train].mean(axis=1), right[:, test].mean(axis=1)
    reach = np.abs(X[train]).max() + 0.2
    side = np.linspace(-reach, reach, 80)
    grid = np.stack(np.meshgrid(side, side), axis=-1).reshape(-1, 2)
    spam_share = _spam_shares(grid, X[train], y[train]).reshape(-1, len(side), len(side))

    def background(axes: Any) -> None:
        plane, curves = axes
        for name, (_, across, down) in CORNERS.items():
            plane.plot(0.96 * reach * across, 1.12 * reach * down, plot.MARKER[name], color=plot.COLOR[name], mew=0)
        plane.set(xlim=(-reach, reach), ylim=(1.24 * reach, -1.24 * reach), xticks=[], yticks=[], frame_on=False)
        plane.set_xlabel("training mails (blue ground: predicted spam)")
        curves.text(105, 0.875, "on training mails", ha="right")
        curves.text(105, 0.715, "on test mails", ha="right")
        curves.set(xscale="log", xlim=(0.85, 115), ylim=(0.6, 1.02), xlabel="neighbours", ylabel="accuracy")
        curves.set_xticks([1, 3, 9, 25, 99], ["1", "3", "9", "25", "99"])
        curves.set_yticks([0.6, 0.7, 0.8, 0.9, 1])
        curves.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
        curves.minorticks_off()

    def draw(axes: Any, neighbours: int = 15) -> str:
        plane, curves = axes
        here = NEIGHBOURS.index(neighbours)
        grounds = [(plot.COLOR["TN"], 0.12), (plot.COLOR["TP"], 0.22)]
        plane.contourf(side, side, spam_share[here], levels=[-1, 0.5, 2], colors=grounds)
        outcomes = np.where(y == 1, np.where(right[here], "TP", "FN"), np.where(right[here], "TN", "FP"))
        for name, (words, across, down) in CORNERS.items():
            mails = X[train][outcomes[train] == name]
            plane.plot(*mails.T, plot.MARKER[name], color=plot.COLOR[name], ms=4 if name[0] == "T" else 7, mew=0)
            x, align = 0.9 * reach * across, "left" if across < 0 else "right"
            plane.text(x, 1.12 * reach * down, f"{name} {len(mails)} {words}", ha=align, va="center", weight="bold")
        for scores, dashes, colour in ((on_train, "--", plot.SKY), (on_test, "-", plot.PURPLE)):
            curves.plot(NEIGHBOURS[here:], scores[here:], dashes, color=colour, lw=2, marker="o", markevery=[0])
        return (
            f"With {neighbours} neighbour{'s' if neighbours > 1 else ''}, accuracy is {on_train[here]:.1%} on the "
            f"{len(train)} training mails and {on_test[here]:.1%} on {len(test):,} test mails."
        )

    show = partial(live, background=background, panels=[1.25, 1], figsize=(7.5, 3.3))
    return show(lambda axes: draw(axes, 1)) if finished else show(draw, neighbours=(1, NEIGHBOURS[-1], 2))


def ten_test_sets(method: str, seed: int) -> list[NDArray[Any]]:
    """The test rows of ten 90/10 splits."""
    if method == "random splits":
        rng = np.random.default_rng(seed)
        return [rng.choice(ROWS, ROWS // 10, replace=False) for _ in range(10)]
    return [test for _, test in kfold(np.zeros(ROWS, dtype=int), 10, seed=seed)]


def fold_diagram(*, finished: bool = False) -> Explorable:
    """Ten splits, and a count of how often each row has been tested. `finished` is a still of ten random splits."""
    floor, storey = 14.6, 0.6  # where the tally stands under the stripes, and the height of one test in it

    def background(axes: Any) -> None:
        stripes, tally = axes
        stripes.set(xlim=(-1, ROWS), ylim=(floor, 0.3), xlabel="row (thick: tested, thin: trained on)")
        stripes.set_yticks([1, 4, 7, 10, 13], ["split 1", "split 4", "split 7", "split 10", "times\ntested"])
        stripes.tick_params(axis="y", length=0)
        stripes.hlines(range(1, 11), -0.5, ROWS - 0.5, color=(plot.FAINT, 0.25), linewidth=1)
        stripes.axhline(10.8, color=plot.FAINT, linewidth=0.8)
        tally.set(xlim=(-0.6, 3.6), ylim=(0, 1.12 * ROWS), xlabel="times tested", ylabel="rows")
        tally.set_xticks(range(4), ["0", "1", "2", "3+"])

    def draw(axes: Any, method: str = METHODS[0], splits_made: int = 3, seed: int = 0) -> str:
        stripes, tally = axes
        tested = np.concatenate(ten_test_sets(method, seed)[:splits_made])
        levels = np.arange(1, splits_made + 1)
        level_of = levels.repeat(ROWS // 10)
        times = np.bincount(tested, minlength=ROWS)
        seen = times.nonzero()[0]
        strokes = {"solid_capstyle": "butt", "snap": False}
        stripes.hlines(levels, -0.5, ROWS - 0.5, color=plot.SKY, linewidth=2)
        stripes.plot(
            _segments(tested - 0.5, tested + 0.5), _segments(level_of, level_of), plot.PURPLE, lw=10, **strokes
        )
        tops = floor - storey * times[seen]
        stripes.plot(_segments(seen, seen), _segments([floor] * len(seen), tops), plot.GREEN, lw=2.4, **strokes)
        counts = np.bincount(times.clip(max=3), minlength=4)
        tally.plot(_segments(range(4), range(4)), _segments([0] * 4, counts), plot.GREEN, lw=20, **strokes)
        for place, count in enumerate(counts):
            tally.text(place, count + 3, count, ha="center")
        return (
            f"After {splits_made} of 10 splits ({method}). Rows never tested: {counts[0]}. "
            f"Tested once: {counts[1]}. Tested more than once: {counts[2:].sum()}."
        )

    show = partial(live, background=background, panels=[2.2, 1], figsize=(7.6, 3.2))
    if finished:
        return show(lambda axes: draw(axes, "random splits", 10, seed=19))
    return show(draw, method=METHODS, splits_made=(1, 10), seed=(0, 19))


class Studies:
    """Many small made-up data sets, handled together. The model gives a case to the class whose mean is nearer."""

    FEATURES, SEPARATION = 20, 2.0

    def __init__(self, count: int = 200, seed: int = 0) -> None:
        X, y = simulate.clouds(count * ROWS, features=self.FEATURES, separation=self.SEPARATION, seed=seed)
        self.X = np.concatenate([X[y == label].reshape(count, ROWS // 2, -1) for label in (0, 1)], axis=1)
        self.y = np.repeat([0, 1], ROWS // 2)

    def _fit(self, train: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """For each data set, a direction and a cut: class 1 is predicted where `x @ direction > cut`."""
        members = np.isin(np.arange(ROWS), train) & (self.y == np.array([[0], [1]]))
        mean_0, mean_1 = (members / members.sum(axis=1, keepdims=True) @ self.X).swapaxes(0, 1)
        return mean_1 - mean_0, (mean_1**2 - mean_0**2).sum(axis=1) / 2

    def estimates(self, splits: Sequence[tuple[NDArray[Any], NDArray[Any]]]) -> NDArray[Any]:
        """For each data set, the share of test rows that are predicted right."""
        right = []
        for train, test in splits:
            direction, cut = self._fit(train)
            right.append((np.einsum("srf,sf->sr", self.X[:, test], direction) > cut[:, None]) == self.y[test])
        return np.hstack(right).mean(axis=1)

    def truths(self) -> NDArray[Any]:
        """For each data set, the accuracy on endless new cases of the model trained on all its rows."""
        direction, cut = self._fit(np.arange(ROWS))
        # Along the direction, each class is a bell curve, centred at plus or minus `centre`.
        centre = direction.sum(axis=1) * self.SEPARATION / 2 / math.sqrt(self.FEATURES)
        margins = np.array([centre - cut, centre + cut]) / np.linalg.norm(direction, axis=1)
        return np.vectorize(NormalDist().cdf)(margins).mean(axis=0)


def _piles(ax: Any, accuracies: NDArray[Any], floor: int, colour: str) -> None:
    """A bar at each whole percentage, as high as the number of data sets there. A lone one stays visible."""
    percentages, counts = np.unique(np.round(100 * accuracies), return_counts=True)
    places, tops = percentages / 100, floor + np.maximum(counts / FULL_PILE, 0.02)
    heights = _segments([floor] * len(tops), tops)
    ax.plot(_segments(places, places), heights, color=colour, lw=5, solid_capstyle="butt", snap=False)
    if np.diff(percentages).min(initial=100) >= 4:  # there is room to number them
        for place, top, count in zip(places, tops, counts, strict=True):
            ax.text(place, top + 0.03, count, ha="center", va="bottom")


def estimates_and_truth(seed: int = 0, *, finished: bool = False) -> Explorable:
    """Data sets piled by their model's true accuracy, and by two estimates of it. `finished` is a still of 10 folds."""
    studies = Studies(seed=seed)
    truth = studies.truths()
    held_out = {size: studies.estimates([holdout(studies.y, size / ROWS)]) for size in TEST_SIZES}
    folded = {k: studies.estimates(kfold(studies.y, k)) for k in FOLD_COUNTS}

    def background(ax: Any) -> None:
        _piles(ax, truth, 2, plot.FAINT)
        ax.hlines([1, 2], 0.28, 1.03, color=plot.FAINT, linewidth=0.8)
        ax.axvline(truth.mean(), color=plot.INK, linestyle="--", linewidth=1)
        ax.text(0.29, 2.8, "The truth", va="center", weight="bold")
        ax.text(truth.mean() + 0.015, 2.8, f"mean {truth.mean():.1%}", va="center")
        ax.set(xlim=(0.28, 1.03), ylim=(0, 3), yticks=[], xlabel="accuracy", ylabel="number of data sets")
        ax.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))

    def draw(ax: Any, test_rows: int = 10, folds: int = 2) -> str:
        caption = f"The truth averages {truth.mean():.1%}."
        for floor, name, estimates, colour in (
            (1, f"Hold-out on {test_rows} rows", held_out[test_rows], plot.PURPLE),
            (0, f"{folds}-fold", folded[folds], plot.GREEN),
        ):
            _piles(ax, estimates, floor, colour)
            off = 100 * np.abs(estimates - truth).mean()
            ax.text(0.29, floor + 0.8, name, va="center", weight="bold")
            ax.text(0.29, floor + 0.6, f"average error {off:.1f} points", va="center")
            caption += f" {name} averages {estimates.mean():.1%}, and its average error is {off:.1f} points."
        return caption

    show = partial(live, background=background, figsize=(7, 3.8))
    if finished:
        return show(lambda ax: draw(ax, folds=10))
    test_rows = (TEST_SIZES[0], TEST_SIZES[-1], TEST_SIZES.step)
    return show(draw, test_rows=test_rows, folds=SelectionSlider(options=FOLD_COUNTS))
