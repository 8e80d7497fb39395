"""A fast renderer from matplotlib artists to SVG that can be inlined in an HTML page."""

import base64
import io
import itertools
import re
import unicodedata
from collections.abc import Callable
from functools import cache
from html import escape
from typing import Any, NamedTuple, override

import numpy as np
from matplotlib.backend_bases import FigureCanvasBase, RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font, weight_dict
from matplotlib.path import Path
from matplotlib.transforms import Affine2D, IdentityTransform

POINTS_PER_INCH = 72
_THEME_COLORS = {"000000": ":currentColor", "ffffff": ":var(--ek-paper,#fff)"}
_TEXT_ANCHORS = {"left": ("start", 0), "center": ("middle", 0.5), "right": ("end", 1)}

Point = tuple[float, float]
Box = tuple[float, float, float, float]


class Drawing(NamedTuple):
    """SVG elements, with the positions of their text and the bounding boxes of their opaque fills."""

    markup: str
    text_positions: list[Point]
    fill_boxes: list[Box]  # left, bottom, right, top


class Renderer(RendererSVG):
    """matplotlib's SVG renderer, with text left for the browser to lay out and markers merged into one element."""

    def __init__(self, figure: Figure) -> None:
        self.buffer = io.StringIO()
        width, height = figure.bbox.size
        super().__init__(width, height, self.buffer, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type")))
        self.marker_ids = itertools.count()
        self.text_positions: list[Point] = []
        self.fill_boxes: list[Box] = []

    def write(self, markup: str) -> None:
        """Append `markup` to the output as it is."""
        self.writer.flush()
        self.buffer.write(markup)

    @override
    def option_image_nocomposite(self) -> bool:
        return True  # images are drawn separately, so that each can be cached

    def draw_path(self, gc: Any, path: Path, transform: Any, rgbFace: Any = None) -> None:
        if rgbFace is not None and len(path) and _is_opaque_color(rgbFace):
            vertices = transform.transform(path.vertices)
            self.fill_boxes.append((*np.fmin.reduce(vertices), *np.fmax.reduce(vertices)))
        super().draw_path(gc, path, transform, rgbFace)

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def get_text_width_height_descent(self, s: str, prop: Any, ismath: Any) -> tuple[float, float, float]:
        if ismath:
            return super().get_text_width_height_descent(s, prop, ismath)
        size = prop.get_size_in_points()
        is_bold = _get_font_weight(prop) > 500
        return size * sum(_measure_advance(character, is_bold) for character in s), size * 0.97, size * 0.21

    def draw_text(
        self, gc: Any, x: float, y: float, s: str, prop: Any, angle: float, ismath: Any = False, mtext: Any = None
    ) -> None:
        text_width = self.get_text_width_height_descent(s, prop, ismath)[0]
        self.text_positions.append((x + text_width / 2, self.height - y + 3))
        if ismath:
            RendererBase.draw_text(self, gc, x, y, s, prop, angle, ismath)  # as outlines
            return
        # Anchoring the text at its alignment point keeps it aligned if the browser's font has other widths.
        anchor, width_fraction = _TEXT_ANCHORS[mtext.get_horizontalalignment() if mtext else "center"]
        color = gc.get_rgb()
        style = f"font-size:{prop.get_size_in_points():g}px;text-anchor:{anchor};fill:{to_hex(color)}"
        if (weight := _get_font_weight(prop)) != 400:
            style += f";font-weight:{weight}"
        if prop.get_style() != "normal":
            style += f";font-style:{prop.get_style()}"
        if color[3] < 1:
            style += f";opacity:{color[3]:.2f}"
        if "monospace" in prop.get_family():
            style += ";font-family:monospace"
        rotation = f' transform="rotate({-angle:g} {x:.1f} {y:.1f})"' if angle else ""
        text = escape(s, quote=False).replace("#", "&#35;").replace('"', "&quot;")  # so render() skips it
        text = re.sub(r"^ | $| (?= )|(?<= ) ", "\N{NO-BREAK SPACE}", text)  # a browser would drop these spaces
        element = f'<text x="{x + width_fraction * text_width:.1f}" y="{y:.1f}" style="{style}"{rotation}>{text}</text>'
        if (clip := gc.get_clip_rectangle()) is not None:  # a nested <svg> clips its content
            left, top, width, height = map("{:.1f}".format, (clip.x0, self.height - clip.y1, *clip.size))
            geometry = f'x="{left}" y="{top}" width="{width}" height="{height}"'
            element = f'<svg {geometry} viewBox="{left} {top} {width} {height}">{element}</svg>'
        self.write(element)

    def draw_markers(
        self, gc: Any, marker_path: Path, marker_trans: Any, path: Path, trans: Any, rgbFace: Any = None
    ) -> None:
        points = trans.transform(path.vertices)
        points = points[((points >= 0) & (points <= (self.width, self.height))).all(axis=1)]
        if len(points) < 4:
            for x, y in points:
                self.draw_path(gc, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace)
            return
        marker_id = f"marker{next(self.marker_ids)}"
        x = self.width / 2
        y = self.height / 2
        marker_gc = self.new_gc()
        marker_gc.copy_properties(gc)
        marker_gc.set_clip_rectangle(None)
        marker_gc.set_clip_path(None)
        self.writer.start(
            "marker", id=marker_id, refX=f"{x}", refY=f"{y}", markerUnits="userSpaceOnUse", overflow="visible"
        )
        self.draw_path(marker_gc, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace)
        self.writer.end()
        marker_gc.copy_properties(gc)
        marker_gc.set_linewidth(0)
        marker_gc.set_alpha(1)
        polyline = Path(points)
        polyline.should_simplify = False
        self.writer.start("g", style=f"marker:url(#{marker_id})")
        self.draw_path(marker_gc, polyline, IdentityTransform())  # unstroked, with the marker at each vertex
        self.writer.end()


def _is_opaque_color(color: Any) -> bool:
    """Return whether `color` is nearly opaque and independent of the theme, which black and white are not."""
    return (len(color) < 4 or color[3] > 0.65) and 0 < sum(color[:3]) < 3


def _get_font_weight(prop: FontProperties) -> int:
    weight = prop.get_weight()
    return weight_dict.get(str(weight)) or int(weight)


@cache
def _measure_advance(character: str, is_bold: bool) -> float:
    """Return the width of `character`, as a fraction of the font size."""
    font = get_font(findfont(FontProperties(family="DejaVu Sans", weight="bold" if is_bold else "normal")))
    if not font.get_char_index(ord(character)):
        return 1.0 if unicodedata.east_asian_width(character) in "WF" else 0.6
    font.set_size(100, POINTS_PER_INCH)
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


class SvgCanvas(FigureCanvasBase):
    """Measures and draws a figure with `Renderer`, without pyplot."""

    def __init__(self, figure: Figure) -> None:
        super().__init__(figure)
        self._layout_renderer = Renderer(figure)

    def get_renderer(self) -> RendererSVG:
        self._layout_renderer.buffer.seek(0)  # discards what was drawn only to be measured
        self._layout_renderer.text_positions.clear()
        self._layout_renderer.fill_boxes.clear()
        return self._layout_renderer

    def render(self, draw: Callable[[Renderer], object], prefix: str) -> Drawing:
        """Return the output of an artist's `draw` method. Ids start with `prefix`, to be unique on the page."""
        renderer = Renderer(self.figure)
        draw(renderer)
        renderer.finalize()
        svg = renderer.buffer.getvalue()
        svg = svg[svg.index("</defs>") + len("</defs>") : svg.rindex("</svg>")]  # its CSS would apply to the page
        svg = re.sub(r' d="[^"]*"', lambda path: re.sub(r"(?<=\.\d)\d+| \n", "", path[0]), svg)  # one decimal
        svg = re.sub(r">\s+", ">", svg, flags=re.ASCII)
        new_ids = {old_id: f"{prefix}{index}" for index, old_id in enumerate(re.findall(r' id="([^"]+)"', svg))}
        svg = re.sub(r'( id="|#)([\w-]+)(?=[")])', lambda match: match[1] + new_ids.get(match[2], match[2]), svg)
        svg = re.sub(r": ?#(000000|ffffff)", lambda color: _THEME_COLORS[color[1]], svg)
        return Drawing(svg.strip(), renderer.text_positions, renderer.fill_boxes)


def create_svg_figure(figsize: tuple[float, float]) -> Figure:
    """Return a transparent figure of `figsize` inches on an `SvgCanvas`, with no layout engine."""
    figure = Figure(figsize=figsize, dpi=POINTS_PER_INCH, facecolor="none")
    figure.set_layout_engine("none")
    return SvgCanvas(figure).figure


def find_min_font_size(markup: str) -> float:
    """Return the smallest font size in `markup`, in points, or 10 if that is smaller."""
    return min([10.0, *map(float, set(re.findall(r"font-size:([\d.]+)px", markup)))])


def encode_svg_data_url(markup: str, box: Box) -> str:
    """Return a data URL of `markup` on a white background. `box` is its viewBox."""
    svg = (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'viewBox="{" ".join(f"{number:g}" for number in box)}" '
        f"style=\"background:#fff;stroke-linejoin:round;font-family:'DejaVu Sans',Verdana,sans-serif\">{markup}</svg>"
    )
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
