"""The same pictures made in each of the ways that are compared. A benchmark notebook calls one function here.

The reference scene is one threshold over 5,000 scores, with histograms, the matrix and the precision-recall curve.
"""

from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib import pyplot

import evalkit as ek
from evalkit.course.threshold import in_words

ACTUAL, SCORES = ek.simulate.scores(5000, prevalence=0.3, seed=11)
SWEEP = ek.sweep(ACTUAL, SCORES)
SIZE, EDGES = (8, 2.8), np.linspace(0, 1, 26)
CELLS = [(0, 0), (1, 0), (0, 1), (1, 1)]


def slider() -> Any:
    return widgets.FloatSlider(0.5, min=0, max=1, step=0.01)


def driven(update: Any, picture: Any) -> Any:
    control = slider()
    control.observe(lambda change: update(change.new), "value")
    return widgets.VBox([control, picture])


def cell_texts(c: ek.Counts) -> list[str]:
    return [f"TN {c.tn}", f"FP {c.fp}", f"FN {c.fn}", f"TP {c.tp}"]


def label() -> Any:
    text = widgets.Label()
    return driven(lambda threshold: setattr(text, "value", f"{threshold:.2f}"), text)


def live() -> Any:
    def draw(axes: Any, threshold: float = 0.5) -> str:
        c = SWEEP.at(threshold)
        ek.plot.histograms(SWEEP, axes[0], threshold=threshold)
        ek.plot.confusion_matrix(c, axes[1])
        axes[2].plot(c.recall, c.precision, "o", color=ek.plot.INK)
        return in_words(c)

    def background(axes: Any) -> None:
        ek.plot.pr_curve(SWEEP, axes[2])

    return ek.live(draw, background=background, panels=3, figsize=SIZE, threshold=(0.0, 1.0, 0.01))


def plain_figure(threshold: float) -> tuple[Any, list[Any]]:
    figure, (left, middle, right) = pyplot.subplots(1, 3, figsize=SIZE)
    c = SWEEP.at(threshold)
    for scores in (SWEEP.negatives, SWEEP.positives):
        left.hist(scores, EDGES, alpha=0.6)
    right.plot(SWEEP.recall, SWEEP.precision)
    left.set(xlabel="score", ylabel="cases")
    middle.set(xlabel="predicted", ylabel="actual", xticks=[0, 1], yticks=[0, 1])
    right.set(xlabel="recall", ylabel="precision")
    image = middle.imshow([[c.tn, c.fp], [c.fn, c.tp]], cmap="Blues")
    texts = [middle.text(x, y, text, ha="center") for (x, y), text in zip(CELLS, cell_texts(c), strict=True)]
    figure.tight_layout()  # or the labels run into the next panel
    return figure, [left.axvline(threshold), *right.plot(c.recall, c.precision, "o"), image, *texts]


def interact() -> Any:
    def draw(threshold: float) -> None:
        plain_figure(threshold)
        pyplot.show()

    return widgets.interactive(draw, threshold=slider())


def ipympl() -> Any:
    pyplot.switch_backend("module://ipympl.backend_nbagg")
    with pyplot.ioff():
        figure, moving = plain_figure(0.5)
    (line, point, image, *texts), canvas, saved = moving, figure.canvas, {}
    for artist in moving:
        artist.set_animated(True)
    canvas.mpl_connect("draw_event", lambda _: saved.update(still=canvas.copy_from_bbox(figure.bbox)))
    canvas.draw()
    canvas.syncing_data_url = False  # as after its handshake with the browser, which Run All can outrun
    canvas.manager.resize(*figure.bbox.size)

    def update(threshold: float) -> None:
        c = SWEEP.at(threshold)
        line.set_xdata([threshold] * 2)
        point.set_data([c.recall], [c.precision])
        image.set_data([[c.tn, c.fp], [c.fn, c.tp]])
        for text, words in zip(texts, cell_texts(c), strict=True):
            text.set_text(words)
        canvas.restore_region(saved["still"])
        for artist in moving:
            figure.draw_artist(artist)
        canvas.blit()

    return driven(update, canvas)


def bqplot() -> Any:
    import bqplot as bq

    def scales(top: float = 1) -> dict[str, Any]:
        return {"x": bq.LinearScale(min=0, max=1), "y": bq.LinearScale(min=0, max=top)}

    def panel(on: dict[str, Any], *marks: Any) -> Any:
        axes = [bq.Axis(scale=on["x"], num_ticks=3), bq.Axis(scale=on["y"], orientation="vertical")]
        return bq.Figure(marks=list(marks), axes=axes, layout={"width": "300px", "height": "300px"})

    heights = [np.histogram(scores, EDGES)[0] for scores in (SWEEP.negatives, SWEEP.positives)]
    left, middle, right = scales(top := float(np.max(heights))), scales(), scales()
    line, point = bq.Lines(x=[0.5, 0.5], y=[0, top], scales=left), bq.Scatter(x=[0.5], y=[0.5], scales=right)
    texts = bq.Label(x=[0, 0.5, 0, 0.5], y=[0.7, 0.7, 0.3, 0.3], text=cell_texts(SWEEP.at(0.5)), scales=middle)

    def update(threshold: float) -> None:
        c = SWEEP.at(threshold)
        line.x, texts.text = [threshold] * 2, cell_texts(c)
        with point.hold_sync():
            point.x, point.y = [c.recall], [c.precision]

    bars, curve = (
        bq.Bars(x=EDGES[:-1], y=heights, scales=left),
        bq.Lines(x=SWEEP.recall, y=SWEEP.precision, scales=right),
    )
    return driven(update, widgets.HBox([panel(left, bars, line), panel(middle, texts), panel(right, curve, point)]))


def curve(ax: Any, threshold: float) -> None:
    c = SWEEP.at(threshold)
    ax.plot(SWEEP.fpr, SWEEP.recall)
    ax.plot(c.fpr, c.recall, "o")
    ax.set(xlabel="false positive rate", ylabel="recall")
    ax.set_title(f"Recall {c.recall:.2f}")


def bars(ax: Any, threshold: float) -> None:
    """Its limits change on every move, which is the slow case."""
    c = SWEEP.at(threshold)
    ax.bar(["false alarms", "misses"], [c.fp, c.fn])
    ax.set_ylabel("cases")
    ax.set_title(f"Threshold {threshold:.2f}")


def learner_live(draw: Any) -> Any:
    return ek.live(draw, threshold=(0.0, 1.0, 0.01))


def learner_interact(draw: Any) -> Any:
    def show(threshold: float) -> None:
        draw(pyplot.subplots(figsize=(5.5, 3))[1], threshold)
        pyplot.show()

    return widgets.interactive(show, threshold=slider())
