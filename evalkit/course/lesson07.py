"""How sure are we?: the explorables."""

import math
from typing import Any

import numpy as np
from ipywidgets import SelectionSlider
from numpy.typing import NDArray

from evalkit import Explorable, accuracy, bootstrap_interval, live, mcnemar, plot, wilson_interval

TRUTH = 0.9
SIZES = [*range(50, 100, 5), *range(100, 300, 10), *range(300, 1000, 50), *range(1000, 2001, 200)]
BATCHES = 3
MAILS, A_RIGHT = 200, 180
MAILS_IN_A_ROW = 20
WIDEST_LEAD = 31  # on show
MAGNIFICATIONS = [step * 10**power for power in range(7) for step in (1, 2, 5)]


def _uprights(ax: Any, xs: NDArray[Any], bottoms: Any, tops: NDArray[Any], **style: Any) -> None:
    """Many vertical strokes as one broken line, which is far quicker to draw."""
    ends = np.column_stack(np.broadcast_arrays(bottoms, tops, np.nan))
    ax.plot(np.repeat(xs, 3), ends.ravel(), solid_capstyle="butt", **style)


def hundred_test_sets() -> Explorable:
    """One filter of known accuracy, scored on 100 test sets, each with its Wilson interval."""
    # A test set grows by gaining mails, so its interval moves smoothly as the slider does.
    right_so_far = (np.random.default_rng(1).random((BATCHES, 100, SIZES[-1])) < TRUTH).cumsum(axis=2)
    numbers = np.arange(1, 101)
    holds: dict[str, Any] = {"color": plot.GREEN, "linewidth": 1.2}
    misses: dict[str, Any] = {"color": plot.PURPLE, "linewidth": 2.8}

    def background(ax: Any) -> None:
        ax.plot([-1, 102], [TRUTH, TRUTH], "--", color=plot.INK, linewidth=1)
        ax.text(103, TRUTH, "the\ntruth", va="center")
        ax.set(xlim=(-1, 113), ylim=(0.5, 1.01), xlabel="test set", ylabel="accuracy", xticks=[1, 25, 50, 75, 100])
        ax.plot(3, 0.53, "o", color=plot.GREEN, markersize=5)
        ax.plot(74, 0.53, "D", color=plot.PURPLE, markersize=5)

    def draw(ax: Any, test_size: int = 100, level: float = 0.95, batch: int = 1) -> str:
        right = right_so_far[batch - 1, :, test_size - 1]
        counts, which = np.unique(right, return_inverse=True)
        low, high = np.array([wilson_interval(count, test_size, level) for count in counts.tolist()])[which].T
        scores, inside = right / test_size, (low <= TRUTH) & (high >= TRUTH)
        _uprights(ax, numbers[inside], low[inside], high[inside], **holds)
        _uprights(ax, numbers[~inside], low[~inside], high[~inside], **misses)
        ax.plot(numbers[inside], scores[inside], ".", color=plot.GREEN, markersize=5)
        ax.plot(numbers[~inside], scores[~inside], "D", color=plot.PURPLE, markersize=5)
        ax.text(6, 0.53, f"contain the truth: {inside.sum()}", va="center", weight="bold")
        ax.text(77, 0.53, f"miss it: {(~inside).sum()}", va="center", weight="bold")
        return (
            f"On {test_size:,} mails the scores run from {scores.min():.3f} to {scores.max():.3f}. The intervals are "
            f"{(high - low).mean():.3f} wide on average, and {inside.sum()} of the 100 contain the truth."
        )

    return live(
        draw,
        background=background,
        figsize=(6, 3.2),
        test_size=SelectionSlider(options=SIZES, value=100),
        level=[("80%", 0.8), ("95%", 0.95), ("99%", 0.99)],
        batch=(1, BATCHES),
    )


def three_intervals(finished: bool = False) -> Explorable:
    """The resampled scores of one test set, above the interval that each method makes of it.

    `finished` gives a still of a perfect score.
    """
    rows = {"plain bootstrap": 2, "Wilson": 1, "evalkit's bootstrap": 0}

    def background(ax: Any) -> None:
        ax.set(xlim=(0.12, 1.02), ylim=(-0.6, 5.2), xlabel="accuracy")
        ax.set_yticks([4, *rows.values()], ["resampled scores", *rows])
        ax.tick_params(axis="y", length=0)
        ax.axhline(2.8, color=plot.FAINT, linewidth=0.8)

    def draw(ax: Any, score: float = 0.7, test_size: int = 20) -> str:
        right = round(score * test_size)
        # Each mail drawn is a right answer with chance `score`, so the count can be drawn in one go.
        resampled = np.random.default_rng(0).binomial(test_size, score, 10_000) / test_size
        values, times = np.unique(resampled, return_counts=True)
        _uprights(
            ax, values, 2.8, 2.8 + 2.2 * times / times.max(), color=plot.SKY, linewidth=min(8, 300 / test_size + 0.5)
        )
        intervals = [
            np.quantile(resampled, [0.025, 0.975]).tolist(),
            wilson_interval(right, test_size),
            bootstrap_interval(accuracy, np.ones(test_size, dtype=bool), np.arange(test_size) < right),
        ]
        ax.plot([score, score], [-0.6, 2.8], ":", color=plot.INK, linewidth=1)
        for row, ends, colour in zip(rows.values(), intervals, (plot.SKY, plot.GREEN, plot.PURPLE), strict=True):
            ax.plot(ends, [row, row], "|-", color=colour, linewidth=3, markersize=13, markeredgewidth=2)
        told = ", ".join(f"{name} {low:.3f} to {high:.3f}" for name, (low, high) in zip(rows, intervals, strict=True))
        return f"{right:,} of {test_size:,} right: {told}."

    if finished:
        return live(lambda ax: draw(ax, score=1.0), background=background, figsize=(6, 2.8))
    return live(
        draw,
        background=background,
        figsize=(6, 2.8),
        score=(0.5, 1.0, 0.05),
        test_size=SelectionSlider(options=[20, 40, 60, 100, 200, 400, 1000]),
    )


def two_filters(finished: bool = False) -> Explorable:
    """Every mail by which filter gets it right, beside the leads that coin flips would give on the disagreements.

    `finished` gives a still of the same lead among many more disagreements.
    """

    def background(axes: Any) -> None:
        mails, coins = axes
        mails.set(xlim=(-0.7, MAILS_IN_A_ROW), ylim=(20.5, -1), xticks=[], yticks=[], frame_on=False)
        coins.set(xlim=(-WIDEST_LEAD, WIDEST_LEAD), ylim=(-1.25, 1.3), xlabel="A's lead, if coin flips decided")
        coins.set_yticks([0.5, -0.75], ["how\noften", "blue bars,\nmagnified"])
        coins.tick_params(axis="y", length=0)
        coins.spines["left"].set_visible(False)
        coins.hlines(0, -WIDEST_LEAD, WIDEST_LEAD, color=plot.INK, linewidth=0.8)

    def draw(axes: Any, only_B_right: int = 1, lead_of_A: int = 10) -> str:
        only_a, only_b = only_B_right + lead_of_A, only_B_right
        sizes = [A_RIGHT - only_a, only_a, only_b, MAILS - A_RIGHT - only_b]
        a_is_right, b_is_right = np.repeat([[1, 1, 0, 0], [1, 0, 1, 0]], sizes, axis=1)
        test = mcnemar(np.ones(MAILS, dtype=int), a_is_right, b_is_right)
        for top, name, count, mark, colour in (
            (0, "only A right", only_a, "^", plot.GREEN),
            (4, "only B right", only_b, "D", plot.PURPLE),
            (7.3, "both wrong", test.both_wrong, ".", plot.FAINT),
            (10.6, "both right", test.both_right, ".", plot.FAINT),
        ):
            axes[0].text(-0.4, top, f"{name}: {count}", va="center", weight="normal" if mark == "." else "bold")
            row, column = np.divmod(np.arange(count), MAILS_IN_A_ROW)
            axes[0].plot(column, top + 1.3 + row, mark, color=colour, markersize=5.5)
        p = f"p = {test.p_value:.4f}" if test.p_value >= 0.0001 else "p is below 0.0001"
        _coin_flips(axes[1], only_a + only_b, lead_of_A)
        heading = f"{lead_of_A} or more, either way: {p}"
        axes[1].text(WIDEST_LEAD, 1.18, heading, ha="right", va="center", weight="bold", in_layout=False)
        return (
            f"A scores {A_RIGHT / MAILS:.1%} and B {(A_RIGHT - lead_of_A) / MAILS:.1%}. They disagree on "
            f"{only_a + only_b} of {MAILS} mails, split {only_a} to {only_b}: {p}."
        )

    layout: dict[str, Any] = {"background": background, "panels": [1, 1.05], "figsize": (6.8, 3.3)}
    if finished:
        return live(lambda axes: draw(axes, only_B_right=15), **layout)
    return live(draw, only_B_right=(0, MAILS - A_RIGHT), lead_of_A=(0, 20), **layout)


def _coin_flips(ax: Any, flips: int, lead: int) -> None:
    """How often each lead comes up. The two tails can be too low to see, so they are drawn again, magnified."""
    leads = np.arange(-flips, flips + 1, 2)
    ways = np.array([float(math.comb(flips, heads)) for heads in range(flips + 1)])
    heights, in_tail = ways / ways.max(), abs(leads) >= lead
    _uprights(ax, leads[~in_tail], 0, heights[~in_tail], color=plot.FAINT, linewidth=5)
    _uprights(ax, leads[in_tail], 0, heights[in_tail], color=plot.SKY, linewidth=5)
    times = max((times for times in MAGNIFICATIONS if times * heights[in_tail].max() <= 1), default=1)
    _uprights(ax, leads[in_tail], -1.25, times * heights[in_tail] - 1.25, color=plot.SKY, linewidth=5)
    ax.text(0, -0.13, f"× {times:,}", ha="center", va="center")
    for side in (-1, 1):
        near, far = side * max(lead - 1, 0), side * WIDEST_LEAD
        ax.fill([near, far, far, near], [-1.25, -1.25, 1.04, 1.04], color=(plot.SKY, 0.15), linewidth=0)
