"""Create pyplot figures that a notebook displays as a small PNG with alt text."""

import base64
import io
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from PIL import Image
lazy from matplotlib import pyplot  # sliders and reports always pass ax=, and so never load it

from evalkit._display.rendering import render_template

from .style import PIXELS_PER_INCH, hide_top_right_spines


def encode_png(figure: Figure, **options: Any) -> str:
    """Return `figure` as a 128-color PNG in base64. `options` go to `savefig`."""
    original = io.BytesIO()
    quantized = io.BytesIO()
    figure.savefig(
        original, format="png", dpi=PIXELS_PER_INCH, facecolor="white", pil_kwargs={"compress_level": 0}, **options
    )
    Image.open(original).convert("RGB").quantize(128, Image.Quantize.MEDIANCUT).save(quantized, format="png")
    return base64.b64encode(quantized.getvalue()).decode()


def get_alt_text(figure: Figure) -> str:
    """Join the descriptions that the plot functions stored in the labels of `figure`'s axes."""
    return " ".join(filter(None, (str(ax.get_label()) for ax in figure.axes))) or "A picture."


class _AltTextFigure(Figure):
    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        png = encode_png(self)
        alt_text = get_alt_text(self)
        html = render_template("plot", "image.html", alt_text=alt_text, png=png)
        return {"image/png": png, "text/html": html, "text/plain": alt_text}


class _NoReprAxes(Axes):
    def _ipython_display_(self) -> None:
        """Display nothing, because the notebook displays the whole figure."""


def create_axes(width: float, height: float) -> Axes:
    """Return axes on a new pyplot figure, so that `plt.show()` and notebooks find it. The size is in inches."""
    figure = pyplot.figure(figsize=(width, height), layout="constrained", FigureClass=_AltTextFigure)
    return hide_top_right_spines(figure.add_subplot(axes_class=_NoReprAxes))
