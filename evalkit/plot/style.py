"""Shared colors, markers and drawing helpers. The palette is Okabe and Ito's, safe for color blindness."""

from functools import cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import PolyCollection
from matplotlib.font_manager import get_font_names

from evalkit._display.tables import escape_unprintable
from evalkit._validation.labels import Label
from evalkit.metrics.counts import Counts

# Each outcome has one color and one marker, and a text label wherever it appears.
COLOR = {"TP": "#0072b2", "FP": "#d55e00", "FN": "#e69f00", "TN": "#999999"}
MARKER = {"TP": "o", "FP": "X", "FN": "v", "TN": "s"}

# For everything that is not an outcome. In SVG, INK and PAPER follow the page's light or dark theme.
GREEN = "#009e73"
PURPLE = "#cc79a7"
SKY = "#56b4e9"
FAINT = "#808080"
INK = "black"
PAPER = "white"

PIXELS_PER_INCH = 110  # makes matplotlib's 10-point text legible on a projector
_CJK_FONTS = ("Noto Sans CJK JP", "Hiragino Sans", "Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic")


def hide_top_right_spines(ax: Axes) -> Axes:
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def update_tick_params(axis: Axis, **params: Any) -> None:
    """Set `params` only if they differ: `set_tick_params` rebuilds every tick, which would slow each frame."""
    if not params.items() <= axis.get_tick_params().items():
        axis.set_tick_params(**params)


def create_rectangle(left: Any, right: Any, bottom: Any, top: Any) -> Any:
    """Return the four vertices, counterclockwise from (left, bottom)."""
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def add_polygons(ax: Axes, polygons: Any, colors: Any, **options: Any) -> None:
    """Add `polygons` as one collection, without changing the axis limits."""
    ax.add_collection(PolyCollection(polygons, facecolors=colors, **options), autolim=False)


def get_outcome_count(counts: Counts, outcome: str) -> Any:
    """Return the count for `outcome`: "TP", "FP", "FN", "TN" or "invalid"."""
    return getattr(counts, outcome.lower())


def get_binary_class_names(positive: Label | None) -> list[str]:
    """Return the display names of the negative class and of the class `positive`."""
    if positive is None or positive == 1:
        return ["negative", "positive"]
    name = escape_unprintable(positive)
    return [name[4:] if name.startswith("not ") else f"not {name}", name]


def get_literal_text_options(*texts: str) -> dict[str, Any]:
    """Return `Text` options for user-supplied `texts`: no mathtext, and fallback fonts if any is not ASCII."""
    font_options = {} if all(map(str.isascii, texts)) else {"family": _find_font_families()}
    return {"parse_math": False, **font_options}


@cache
def _find_font_families() -> list[str]:
    return ["DejaVu Sans", *(name for name in _CJK_FONTS if name in get_font_names())]
