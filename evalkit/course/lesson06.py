"""ROC and precision-recall curves: the explorables."""

import math
from functools import cache, partial
from statistics import NormalDist
from typing import Any

import numpy as np
from ipywidgets import SelectionSlider
from numpy.typing import NDArray

from evalkit import Counts, Explorable, live, plot, sweep

from .threshold import MAIL

BELL = NormalDist()
MARKED_RECALL, INBOX = 0.8, 100_000
SPAM_PER_THOUSAND = (*range(1, 10), *range(10, 100, 5), *range(100, 500, 20), *range(500, 901, 100))


def ranking_walk(actual: NDArray[Any], scores: NDArray[Any], *, finished: bool = False) -> Explorable:
    """Flag the mails one by one, and trace the ROC curve over the grid of pairs. `finished` is a still of the end.

    The scores lie between 0 and 1, and no two may be equal.
    """
    s = sweep(np.where(actual == 1, "spam", "not spam"), scores, positive="spam")
    spam, wanted = len(s.positives), len(s.negatives)
    is_spam = actual[np.argsort(-scores)] == 1
    fpr, recall = np.append(0, s.fpr), np.append(0, s.recall)
    stops = [0, *np.sort(scores), 1]
    between_mails = np.convolve(stops, [0.5, 0.5], "valid")[::-1]

    def background(axes: Any) -> None:
        grid = axes[1]
        grid.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04), xlabel="false positive rate", ylabel="recall")
        grid.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
        grid.hlines(np.linspace(0, 1, spam + 1), 0, 1, color=(plot.FAINT, 0.5), linewidth=0.6)
        grid.vlines(np.linspace(0, 1, wanted + 1), 0, 1, color=(plot.FAINT, 0.5), linewidth=0.6)
        for row, score in enumerate(s.positives[::-1]):
            grid.text(1.03, (row + 0.5) / spam, f"{score:g}", va="center")
        for column, score in enumerate(s.negatives[::-1]):
            grid.text((column + 0.5) / wanted, 1.03, f"{score:g}", ha="center", va="bottom", rotation=90)
        grid.text(1.3, 0.5, "score of each spam", ha="center", va="center", rotation=270)
        grid.text(0.5, 1.29, "score of each wanted mail", ha="center", va="bottom")

    def draw(axes: Any, mails_flagged: int = 0) -> str:
        ranking, grid = axes
        plot.threshold(s, between_mails[mails_flagged], ranking, words=MAIL, stops=stops)
        xs, ys = fpr[: mails_flagged + 1], recall[: mails_flagged + 1]
        grid.fill([*xs, xs[-1]], [*ys, 0], color=(plot.GREEN, 0.25), linewidth=0)
        grid.plot(xs, ys, color=plot.GREEN, linewidth=2.5)
        grid.plot(xs[-1], ys[-1], "D", color=plot.INK, markersize=7)
        point = f"False positive rate {xs[-1]:.1f}, recall {ys[-1]:.1f}."
        if not mails_flagged:
            return f"No mail is flagged yet. {point}"
        flagged = is_spam[:mails_flagged]
        kind, squares = "spam" if flagged[-1] else "wanted", flagged.cumsum()[~flagged].sum()
        return (
            f"Mail {mails_flagged} scores {s.thresholds[mails_flagged - 1]:g} and is {kind}. {point} "
            f"Shaded squares: {squares} of {spam * wanted}."
        )

    show = partial(live, background=background, panels=[1.55, 1], figsize=(8.6, 3.5))
    return show(lambda axes: draw(axes, len(scores))) if finished else show(draw, mails_flagged=(0, len(scores)))


@cache
def _bell_rates(separation: float) -> tuple[NDArray[Any], NDArray[Any]]:
    """Recall and false positive rate as the threshold falls, when each class's scores follow a bell curve."""
    thresholds = np.linspace(separation + 4.5, -4.5, 4001)
    share_below = np.vectorize(BELL.cdf)
    return share_below(separation - thresholds), share_below(-thresholds)


def _shares(recall: Any, fpr: Any, prevalence: float) -> Counts:
    """The four outcomes, as shares of all the cases."""
    others = 1 - prevalence
    return Counts(tp=prevalence * recall, fn=prevalence * (1 - recall), fp=others * fpr, tn=others * (1 - fpr))


def rare_spam(*, finished: bool = False) -> Explorable:
    """Both curves of one filter, as spam becomes rare. They come from formulas, so they have no sampling noise.

    `finished` is a still of a prevalence of 1%.
    """

    def background(axes: Any) -> None:
        roc, pr = axes
        roc.set_title("ROC curve", y=1)
        roc.set(xlabel="false positive rate", ylabel="recall")
        pr.set_title("Precision-recall curve", y=1)
        pr.set(xlabel="recall", ylabel="precision")
        roc.plot([0, 1], [0, 1], "--", color=plot.FAINT, linewidth=1)
        roc.text(1, 0.22, f"◆ in {INBOX:,} mails", ha="right")
        for ax in axes:
            ax.set(xlim=(-0.04, 1.04), ylim=(-0.04, 1.04))

    def draw(axes: Any, prevalence: float = 0.5, separation: float = 3.0) -> str:
        roc, pr = axes
        recall, fpr = _bell_rates(separation)
        precision = _shares(recall, fpr, prevalence).precision
        marked = _shares(MARKED_RECALL, BELL.cdf(BELL.inv_cdf(MARKED_RECALL) - separation), prevalence)
        roc.plot(fpr[::25], recall[::25], color=plot.GREEN, linewidth=2)
        roc.plot(marked.fpr, marked.recall, "D", color=plot.INK, markersize=7)
        roc.text(1, 0.11, f"TP {INBOX * marked.tp:,.0f} caught", ha="right", weight="bold")
        roc.text(1, 0, f"FP {INBOX * marked.fp:,.0f} false alarms", ha="right", weight="bold")
        pr.plot([0, 1], [prevalence] * 2, "--", color=plot.FAINT, linewidth=1)
        pr.text(0, prevalence + (0.025 if prevalence < 0.1 else -0.075), "guessing")
        pr.plot(recall[::25], precision[::25], color=plot.GREEN, linewidth=2)
        pr.plot(marked.recall, marked.precision, "D", color=plot.INK, markersize=7)
        auc, average = BELL.cdf(separation / math.sqrt(2)), np.diff(recall, prepend=0) @ precision
        return (
            f"Prevalence {prevalence * 100:g}%: AUC {auc:.3f}, average precision {average:.3f}. At the diamond, recall "
            f"is {marked.recall:.0%}, the false positive rate {marked.fpr:.2%} and precision {marked.precision:.1%}."
        )

    show = partial(live, background=background, panels=2, figsize=(7.4, 3.2))
    if finished:
        return show(lambda axes: draw(axes, 0.01))
    slider = SelectionSlider(options=[(f"{n / 10:g}%", n / 1000) for n in SPAM_PER_THOUSAND], value=0.5)
    return show(draw, prevalence=slider, separation=(0, 4.0, 0.5))
