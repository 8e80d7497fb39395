"""Many classes and labels: the explorables."""

from typing import Any

import numpy as np
from matplotlib.patches import Rectangle
from numpy.typing import NDArray

from evalkit import ConfusionMatrix, Counts, CrossValidation, Explorable, live, plot, sweep

from .words import three_places

Sets = list[set[int]]
SIDE, FULL_INK = 8, 16  # of a digit's image
GALLERY_ROWS, GALLERY_COLUMNS = 4, 6
ENVELOPES_SHOWN = 8
WORDS = {"TP": "read", "FP": "extra", "FN": "missed", "TN": "absent"}


def _show_images(
    ax: Any, images: NDArray[Any], rows: int, columns: int, extent: tuple[float, ...], gap: int = 1
) -> None:
    """The first images that fit a grid, as one picture."""
    tiles = np.zeros((rows * columns, SIDE + 2 * gap, SIDE + 2 * gap))
    shown = images[: len(tiles)].reshape(-1, SIDE, SIDE)
    tiles[: len(shown), gap:-gap, gap:-gap] = shown
    sheet = np.block([list(row) for row in np.split(tiles, rows)])
    ax.imshow(sheet, cmap="gray_r", vmin=0, vmax=FULL_INK, extent=extent, aspect="auto", interpolation="none")


def cell_gallery(images: NDArray[Any], cv: CrossValidation, finished: bool = False) -> Explorable:
    """The images behind any one cell of the digits' matrix. `finished` gives a still of the twos read as eights."""

    def background(axes: Any) -> None:
        plot.confusion_matrix(cv.confusion, axes[0])
        axes[1].set(xlim=(0, 1), ylim=(0, 1), frame_on=False, xticks=[], yticks=[])

    def draw(axes: Any, actual_digit: int = 0, predicted_digit: int = 0) -> str:
        rows = cv.rows[(cv.actual == actual_digit) & (cv.predicted == predicted_digit)]
        corner = (predicted_digit - 0.5, actual_digit - 0.5)
        axes[0].add_artist(Rectangle(corner, 1, 1, fill=False, edgecolor=plot.INK, linewidth=2, clip_on=False))
        _show_images(axes[1], images[rows], GALLERY_ROWS, GALLERY_COLUMNS, (0, 1, 0, 1))
        if not len(rows):
            axes[1].text(0.5, 0.5, "This cell is empty.", ha="center", va="center")
        room = GALLERY_ROWS * GALLERY_COLUMNS
        return (
            f"Actual {actual_digit}, predicted {predicted_digit}: {len(rows)} of the "
            f"{np.count_nonzero(cv.actual == actual_digit)} images of the digit {actual_digit}."
            + f" The first {room} are shown."
            * (len(rows) > room)
        )

    if finished:
        return live(lambda axes: draw(axes, 2, 8), background=background, panels=2, figsize=(7.3, 3.3))
    return live(draw, background=background, panels=2, figsize=(7.3, 3.3), actual_digit=(0, 9), predicted_digit=(0, 9))


def sorted_mail(fraud_mails: int, fraud_recall: float) -> ConfusionMatrix:
    """A made-up sorter. The fraud that it misses goes equally to the other two classes."""
    found = round(fraud_mails * fraud_recall)
    missed = fraud_mails - found
    table = [[450, 45, 5], [45, 450, 5], [missed // 2, missed - missed // 2, found]]
    return ConfusionMatrix.from_table(table, labels=["work", "personal", "fraud"], rows="actual")


def rare_class(finished: bool = False) -> Explorable:
    """Each class's mails beside the three averages, as one class shrinks. `finished` gives a still of it at 10."""

    def background(axes: Any) -> None:
        axes[0].set(xlim=(0, 505), ylim=(3, 0), yticks=[], xlabel="mails")
        axes[0].spines["left"].set_visible(False)
        axes[1].set_xlabel("average F1")

    def draw(axes: Any, fraud_mails: int = 500, fraud_recall: float = 0.2) -> str:
        classes = sorted_mail(fraud_mails, fraud_recall).per_class
        each = {str(label): classes[label].f1 for label in classes.labels}
        means = {name: classes.average("f1", name) for name in ("macro", "weighted", "micro")}
        for row, label in enumerate(each):
            c, colours = classes[label], [plot.COLOR["TP"], plot.COLOR["FN"]]
            axes[0].broken_barh([(0, c.tp), (c.tp, c.fn)], (row + 0.45, 0.45), facecolors=colours)
            axes[0].text(0, row + 0.35, f"{label}: F1 {c.f1:.3f}", weight="bold")
            axes[0].text(500, row + 0.35, f"{c.tp} found, {c.fn} missed", ha="right")
        plot.bars(means, axes[1])
        return (
            f"{classes['fraud'].tp} of {fraud_mails} fraud mails are found. "
            f"F1 by class: {_listed(each)}. Average F1: {_listed(means)}."
        )

    layout: dict[str, Any] = {"background": background, "panels": [1.5, 1], "figsize": (7.1, 2.7)}
    if finished:
        return live(lambda axes: draw(axes, fraud_mails=10), **layout)
    return live(draw, fraud_mails=(10, 500, 10), fraud_recall=(0.0, 1.0, 0.2), **layout)


def envelope_reader(images: NDArray[Any], actual: Sets, confidence: NDArray[Any]) -> Explorable:
    """A threshold turns confidences into sets: a few envelopes digit by digit, beside the scores for all of them."""
    present = np.array([[digit in truth for digit in range(10)] for truth in actual])
    per_envelope = images.shape[1]
    left = -1 - per_envelope

    def mark(ax: Any, name: str, xs: Any, ys: Any, **options: Any) -> None:
        ax.plot(xs, ys, plot.MARKER[name], color=plot.COLOR[name], markersize=3 if name == "TN" else 9, **options)

    def background(axes: Any) -> None:
        grid, bottom = axes[0], ENVELOPES_SHOWN - 0.5
        _show_images(grid, images.reshape(-1, SIDE**2), ENVELOPES_SHOWN, per_envelope, (left, -1, bottom, -0.5))
        grid.hlines(np.arange(ENVELOPES_SHOWN + 1) - 0.5, left, 9.5, color=(plot.FAINT, 0.4), linewidth=0.8)
        grid.set(xlim=(left, 9.5), ylim=(bottom + 0.05, -0.55), frame_on=False, yticks=[])
        grid.set_xticks([(left - 1) / 2, *range(10)], ["envelope", *map(str, range(10))])
        grid.tick_params(length=0, labeltop=True, labelbottom=False)
        for name in plot.COLOR:
            mark(grid, name, [], [], label=f"{name} {WORDS[name]}")
        close_set = {"handlelength": 1, "handletextpad": 0.2, "columnspacing": 0.6, "borderpad": 0}
        grid.legend(loc="upper center", bbox_to_anchor=(0.5, 0), ncols=4, frameon=False, **close_set)
        axes[1].set_xlabel(f"all {len(actual)} envelopes")

    def draw(axes: Any, threshold: float = 0.5) -> str:
        claimed = confidence >= threshold
        cells = {"TP": claimed & present, "FP": claimed & ~present, "FN": ~claimed & present, "TN": ~claimed & ~present}
        for name, cell in cells.items():
            envelopes, digits = np.nonzero(cell[:ENVELOPES_SHOWN])
            mark(axes[0], name, digits, envelopes)
        c = Counts(tp=cells["TP"].sum(), fp=cells["FP"].sum(), fn=cells["FN"].sum(), tn=cells["TN"].sum())
        exact = float((claimed == present).all(axis=1).mean())
        scores = {"micro precision": c.precision, "micro recall": c.recall, "micro F1": c.f1, "exact match": exact}
        _score_bars(scores, axes[1])
        return f"At threshold {threshold:.2f}: TP {c.tp:,}, FP {c.fp:,}, FN {c.fn:,}; {_listed(scores)}."

    return live(draw, background=background, panels=[1.4, 1], figsize=(7.3, 3.3), threshold=(0.0, 0.99, 0.01))


def all_decisions(actual: Sets, confidence: NDArray[Any], threshold: float) -> Explorable:
    """A still: the yes-or-no decisions for every envelope and digit in one heap, which is what micro scores count."""
    present = np.array([[digit in truth for digit in range(10)] for truth in actual])
    s = sweep(np.where(present, "there", "not there").ravel(), confidence.ravel(), positive="there")

    def draw(axes: Any) -> str:
        plot.threshold(s, threshold, axes[0], words=WORDS, stops=[0, 0.001, 0.01, 0.1, 0.5, 0.9, 0.99, 0.999, 1])
        c, exact = s.at(threshold), ((confidence >= threshold) == present).all(axis=1).mean()
        scores = {"micro precision": c.precision, "micro recall": c.recall, "micro F1": c.f1, "exact match": exact}
        _score_bars(scores, axes[1])
        return f"All {present.size:,} decisions at threshold {threshold:.2f}: {_listed(scores)}."

    return live(draw, panels=[1.9, 1], figsize=(8, 3.2))


def speaker_scores(by_speaker: dict[int, float], overall: float) -> Explorable:
    """A still: each speaker's accuracy, from worst to best, against the accuracy over everyone."""
    order = sorted(by_speaker, key=by_speaker.__getitem__)

    def draw(ax: Any) -> str:
        ax.axhline(overall, color=plot.FAINT, linestyle="--")
        ax.text(-0.3, overall + 0.03, "all speakers together")
        ax.plot([by_speaker[speaker] for speaker in order], "o", color=plot.GREEN, markersize=8)
        ax.set_xticks(range(len(order)), map(str, order))
        ax.set(xlabel="speaker, from worst to best", ylabel="accuracy", ylim=(0, 1))
        worst, best = order[0], order[-1]
        return (
            f"Accuracy is {overall:.1%} over all {len(order)} speakers. It runs from {by_speaker[worst]:.1%} "
            f"for speaker {worst} to {by_speaker[best]:.1%} for speaker {best}."
        )

    return live(draw, figsize=(5.5, 2.6))


def _score_bars(scores: dict[str, float], ax: Any) -> None:
    plot.bars({name.replace(" ", "\n"): x for name, x in scores.items()}, ax, color=[plot.GREEN] * 3 + [plot.PURPLE])
    ax.set_xlim(0, 1.5)  # room for the numbers


def _listed(scores: dict[str, float]) -> str:
    return ", ".join(f"{name} {three_places(float(value))}" for name, value in scores.items())
