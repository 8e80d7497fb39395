"""A report's pictures, as images that carry their own data and use the reader's fonts."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from matplotlib.layout_engine import ConstrainedLayoutEngine

from evalkit import plot
from evalkit.plot.matrix import compute_matrix_figsize
from evalkit.plot.style import PIXELS_PER_INCH, hide_top_right_spines
from evalkit.plot.svg import SvgCanvas, create_svg_figure, encode_svg_data_url

from .findings import Findings


class Image(NamedTuple):
    alt: str
    width: int
    data_url: str


def render_images(report: Findings) -> Iterator[Image]:
    if report.matrix:
        positive = report.positive if len(report.matrix.labels) == 2 else None
        yield _render_image(
            plot.confusion_matrix, report.matrix, compute_matrix_figsize(report.matrix.column_labels), positive=positive
        )
    if report.sweep and len(report.sweep.positives) and len(report.sweep.negatives):
        yield _render_image(plot.roc_curve, report.sweep, (2.5, 2.6), "ROC curve")
        yield _render_image(plot.pr_curve, report.sweep, (2.5, 2.6), "Precision-recall curve")


def _render_image(
    draw: Callable[..., Any], subject: object, size: tuple[float, float], title: str = "", **options: Any
) -> Image:
    figure = create_svg_figure(size)
    ax = draw(subject, hide_top_right_spines(figure.add_subplot()), **options)
    ax.set_title(title, size=10, weight="bold")
    ConstrainedLayoutEngine().execute(figure)
    data_url = encode_svg_data_url(SvgCanvas(figure).render(figure.draw, "ek").markup, figure.bbox.bounds)
    return Image(str(ax.get_label()), round(size[0] * PIXELS_PER_INCH), data_url)
