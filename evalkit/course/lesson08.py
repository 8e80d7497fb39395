"""Leakage: the explorables."""

from functools import cache
from math import comb
from typing import Any

import numpy as np
from numpy.typing import NDArray

from evalkit import Explorable, kfold, live, plot, simulate

BEFORE, INSIDE = "before the split", "inside the folds"
RUNS, MOST_KEPT = 50, 200
CASES, MOST_ENTRANTS, PLACES = 100, 200, 5
LOOKS: dict[str, dict[str, Any]] = {
    BEFORE: {"color": plot.PURPLE, "marker": "D"},
    INSIDE: {"color": plot.GREEN, "marker": "o"},
}
PERCENTAGES = ([0, 0.25, 0.5, 0.75, 1], ["0%", "25%", "50%", "75%", "100%"])


def selection_accuracies(seed: int) -> dict[str, NDArray[Any]]:
    """On one noise data set, the cross-validated accuracy with 1, 2, ... features kept, chosen each way."""
    X, y = simulate.clouds(50, features=5000, separation=0, seed=seed)
    folds, leaked = kfold(y, k=5), _strongest(X, y)
    before = sum(_right_answers(X[:, leaked], y, fold) for fold in folds)
    inside = sum(_right_answers(X[:, _strongest(X[train], y[train])], y, (train, test)) for train, test in folds)
    return {BEFORE: np.divide(before, len(y)), INSIDE: np.divide(inside, len(y))}


def _strongest(X: NDArray[Any], y: NDArray[Any]) -> NDArray[Any]:
    return np.argsort(-abs((y - y.mean()) @ X) / X.std(axis=0))[:MOST_KEPT]


def _right_answers(X: NDArray[Any], y: NDArray[Any], fold: tuple[NDArray[Any], NDArray[Any]]) -> NDArray[Any]:
    """1-nearest-neighbour on the first 1, 2, ... columns. A running sum of distances does the work of every fit."""
    train, test = fold
    scaled = X / X[train].std(axis=0)
    distances = ((scaled[test, None] - scaled[train]) ** 2).cumsum(axis=2)
    return (y[train][distances.argmin(axis=1)] == y[test, None]).sum(axis=0)


@cache
def _studies() -> dict[str, NDArray[Any]]:
    """For each way of choosing, a row for each study and a column for each number of features kept."""
    runs = [selection_accuracies(seed) for seed in range(RUNS)]
    return {way: np.array([run[way] for run in runs]) for way in (BEFORE, INSIDE)}


def _storeys(values: NDArray[Any]) -> NDArray[Any]:
    """How many earlier values equal each one, which is its height in a pile."""
    return np.tril(values[:, None] == values, -1).sum(axis=1)


def selection_on_noise() -> Explorable:
    """Which patients have a say in the choice of features, beside the scores that follow on pure noise."""
    studies = _studies()
    rows, columns = np.divmod(np.arange(50), 10)
    heights = rows + 0.5 * (rows == 4)

    def background(axes: Any) -> None:
        patients, pile = axes
        patients.plot(columns[:40], heights[:40], "o", color=plot.FAINT)
        patients.plot(columns[40:], heights[40:], "s", color=plot.INK)
        patients.text(10, 1.5, "40 to\ntrain", va="center")
        patients.text(10, 4.5, "10 to\ntest", va="center")
        patients.set(xlim=(-0.8, 12.2), ylim=(5.4, -1.9), xticks=[], yticks=[], frame_on=False)
        patients.set_xlabel("the patients, in one of 5 folds")
        pile.set_xticks(*PERCENTAGES)
        pile.set(xlim=(0.1, 1.04), ylim=(0, 1.25), yticks=[], xlabel="cross-validated accuracy")
        pile.spines["left"].set_visible(False)
        pile.vlines(0.5, 0, 1.02, color=plot.INK, linestyle="--", linewidth=1)
        pile.text(0.5, 1.04, "the true accuracy", ha="center")

    def draw(axes: Any, features_kept: int = 1, chosen: str = BEFORE) -> str:
        patients, pile = axes
        bottom, who = (5.1, "all 50") if chosen == BEFORE else (3.6, "only these 40")
        patients.fill([-0.6, 9.6, 9.6, -0.6], [-0.6, -0.6, bottom, bottom], color=(LOOKS[chosen]["color"], 0.25))
        patients.text(-0.6, -0.85, f"{who} are used to\nchoose the features", weight="bold", in_layout=False)
        each = studies[chosen][:, features_kept - 1]
        storeys = _storeys(each)
        pile.plot(each, (storeys + 0.7) / max(storeys.max() + 1, 14), linestyle="", markersize=5, **LOOKS[chosen])
        pile.text(0.57, 1.18, f"{RUNS} studies, with a mean of {each.mean():.1%}", ha="center", weight="bold")
        return (
            f"Keeping {features_kept} of 5,000 features, chosen {chosen}: mean accuracy {each.mean():.1%}, so error "
            f"{1 - each.mean():.1%}. The {RUNS} data sets range from {each.min():.0%} to {each.max():.0%}."
        )

    return live(
        draw,
        background=background,
        panels=[1, 1.25],
        figsize=(6.8, 3.2),
        features_kept=(1, MOST_KEPT),
        chosen=[BEFORE, INSIDE],
    )


def both_ways() -> Explorable:
    """A still: the studies' mean and range for every number of features, chosen each way."""

    def draw(ax: Any) -> str:
        kept = np.arange(1, MOST_KEPT + 1)
        for way, studies in _studies().items():
            colour, means = LOOKS[way]["color"], studies.mean(axis=0)
            ax.fill_between(kept, studies.min(axis=0), studies.max(axis=0), color=(colour, 0.2), linewidth=0)
            ax.plot(kept, means, color=colour, linewidth=2.5)
            ax.text(MOST_KEPT + 4, means[-1], f"chosen\n{way}", va="center", weight="bold")
        ax.set_yticks(*PERCENTAGES)
        ax.set(xlim=(0, 275), ylim=(0, 1.1), xticks=[1, 50, 100, 150, 200])
        ax.set(xlabel="features kept", ylabel="cross-validated accuracy")
        told = " and ".join(f"{studies[:, 99].mean():.1%} if chosen {way}" for way, studies in _studies().items())
        return f"Each line is the mean of {RUNS} studies, and its band is their range. 100 features score {told}."

    return live(draw, figsize=(6.5, 3))


def expected_best(entrants: Any) -> Any:
    """The mean score, out of CASES, of the best of so many coin-flippers: the sum of the chances of beating each s."""
    at_most = np.cumsum([comb(CASES, s) / 2**CASES for s in range(CASES)])
    return (1 - np.power.outer(at_most, entrants)).sum(axis=0)


def contest(seed: int) -> NDArray[Any]:
    """How many cases each coin-flipper gets right: a row for the test set, and a row for fresh cases."""
    rng = np.random.default_rng(seed)
    actual, guesses = rng.integers(2, size=(2, 1, CASES)), rng.integers(2, size=(2, MOST_ENTRANTS, CASES))
    return (guesses == actual).sum(axis=2)


def leaderboard(seed: int = 2, finished: bool = False) -> Explorable:
    """Coin-flippers pile up by their scores on one test set, and then on another. `finished` gives a still of all."""
    scores, fresh = contest(seed)

    def background(ax: Any) -> None:
        ax.set(xlim=(28, 72), ylim=(0, 2), xlabel=f"right, out of {CASES} (each mark is an entrant)")
        ax.set_yticks([1.4, 0.4], ["on the\ntest set", "on fresh\ndata"])
        ax.tick_params(axis="y", length=0)
        ax.spines["left"].set_visible(False)
        ax.axhline(1, color=plot.FAINT, linewidth=0.8)

    def pile(ax: Any, ranked: NDArray[Any], floor: int, words: str) -> None:
        """The entrants come in the order of their places, so the top five lie at the foot of their piles."""
        storeys = _storeys(ranked)
        heights = floor + 0.05 + 0.75 * storeys / max(storeys.max() + 1, 10)
        ax.plot(ranked[PLACES:], heights[PLACES:], "o", color=plot.SKY, markersize=6, markeredgecolor=plot.PAPER)
        ax.plot(ranked[:PLACES], heights[:PLACES], "D", color=plot.PURPLE, markersize=6, markeredgecolor=plot.INK)
        pointer = ranked[0] + np.array([0, 0.5, 0.5]), floor + np.array([0.05, 0.12, 0.82])
        ax.plot(*pointer, color=plot.INK, linewidth=0.8)
        ax.text(np.clip(ranked[0], 37, 63), floor + 0.85, f"{words}: {ranked[0]}", ha="center", weight="bold")

    def draw(ax: Any, entrants: int = 20, fresh_data: bool = False) -> str:
        places = np.argsort(-scores[:entrants], kind="stable")
        winner = places[0]
        pile(ax, scores[places], 1, "the winner")
        caption = (
            f"The best of {entrants} is no. {winner + 1}, with {scores[winner]} right out of {CASES}. "
            f"Over many such contests the winner averages {expected_best(entrants) / CASES:.1%}."
        )
        if not fresh_data:
            ax.text(50, 0.4, "not tested yet", ha="center", va="center")
            return caption
        pile(ax, fresh[places], 0, "the same entrant")
        return f"{caption} On fresh data no. {winner + 1} gets {fresh[winner]} right."

    if finished:
        return live(lambda ax: draw(ax, MOST_ENTRANTS, fresh_data=True), background=background, figsize=(6.5, 3.8))
    return live(draw, background=background, figsize=(6.5, 3.8), entrants=(1, MOST_ENTRANTS), fresh_data=False)
