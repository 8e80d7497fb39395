"""Your own model: the explorables."""

from pathlib import Path
from typing import Any

from evalkit import Explorable, Sweep, datasets, live, plot, sweep
from evalkit.widgets.upload import UploadForm

from .threshold import create_fitted_slider, fitted_view
from .words import three_places

__all__ = ["SAMPLE", "Uploader", "threshold_slider"]

SAMPLE: Path = datasets.FOLDER / "spam-predictions.csv"


class Uploader(UploadForm):
    """The upload form, with the course's threshold explorable."""

    def __init__(self) -> None:
        super().__init__(threshold_slider)


def threshold_slider(p: Any, positive: Any) -> Explorable | None:
    """The course's threshold explorable, on the scores in a file, with its weights if it has any."""
    if hasattr(p, "models"):
        print(f"A threshold slider is for one model and split. Choose one, as in p.models[{next(iter(p.models))!r}].")
        return None
    scores = p.scores_for(positive) if positive is not None or set(p.labels) <= {0, 1} else None
    if scores is None:
        print("A threshold slider needs a column of scores, and the positive class that they are for.")
        return None
    unweighted = sweep(p.actual, scores, positive=positive, labels=p.labels)
    weights = p.report_options.get("sample_weight")
    if weights is None:
        return fitted_view(unweighted, p.predicted)
    weighted = sweep(p.actual, scores, positive=positive, labels=p.labels, sample_weight=weights)
    return _create_weighted_slider(weighted, unweighted, p.predicted)


def _create_weighted_slider(weighted: Sweep, unweighted: Sweep, predicted: Any) -> Explorable:
    """Draw `weighted`. The thresholds come from `unweighted`, because their spacing is computed from row counts."""
    slider, axis_stops = create_fitted_slider(unweighted, predicted)

    def draw(axes: Any, threshold: float = slider.value) -> str:
        counts = weighted.at(threshold)
        plot.threshold(weighted, threshold, axes[0], stops=axis_stops)
        plot.fractions(counts, axes[1])
        sums = ", ".join(f"{name.upper()} {getattr(counts, name):,.6g}" for name in ("tp", "fp", "fn", "tn"))
        return (
            f"Flagging scores of {weighted.typed(threshold)} or more, as sums of weights: {sums}. "
            f"Precision {three_places(counts.precision)}, recall {three_places(counts.recall)}."
        )

    return live(draw, panels=[1.75, 1], figsize=(8.4, 3), threshold=slider)
