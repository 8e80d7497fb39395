"""Render the frames of one figure. An exact frame is drawn on a new figure, and a fast frame on the cached figure.

Each exact frame is compared with the fast frame for the same values. If they differ, the cache is disabled.
"""

import copy
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any, NamedTuple

from matplotlib.figure import Figure
from matplotlib.transforms import Bbox

from evalkit.plot.figures import encode_png, get_alt_text
from evalkit.plot.style import hide_top_right_spines
from evalkit.plot.svg import create_svg_figure, find_min_font_size

from .figure_cache import FigureCache, Picture
from .isolation import capture_output, reject_pyplot_figures

type DrawFunction = Callable[..., object]

RENDER_LOCK = threading.RLock()  # matplotlib's fonts and caches are not thread-safe
SLOW_DRAW_SECONDS = 0.08  # the frames of a slower `draw` are not prefetched
MIN_FONT_PIXELS = 12
MIN_WIDTH_FRACTION = 0.5
MAX_OUTPUT_LENGTH = 5000
BACKGROUND_ZORDER_OFFSET = -1e6
EMPTY_PICTURE = Picture((), (0, 0, 1, 1), (), False)


class Frame(NamedTuple):
    """The result of one call of `draw`."""

    picture: Picture
    caption: str
    description: str  # the text alternative: the caption, or else the figure's own description
    output: str = ""  # written to stdout and stderr
    error: Exception | None = None

    @property
    def min_scale(self) -> float:
        """The pixels per point at which the smallest text is `MIN_FONT_PIXELS` high."""
        return round(MIN_FONT_PIXELS / find_min_font_size(self.picture.markup) + 0.01, 2)

    def compute_width_fraction(self, available_width: float) -> float:
        """Return the fraction of the figure's width at which each panel is legible in `available_width` pixels."""
        left, _, width, _ = self.picture.box
        edges = [left, *self.picture.panel_boundaries, left + width]
        fraction = available_width / self.min_scale / max(end - start for start, end in pairwise(edges))
        return 1.0 if fraction >= 1 else max(round(fraction - 0.02, 2), MIN_WIDTH_FRACTION)

    def serialize(self, layer_keys: Sequence[object]) -> dict[str, Any]:
        """Return the frame for player.js, with `layer_keys` instead of the markup of its layers."""
        return {
            "layers": layer_keys,
            "box": self.picture.box,
            "boundaries": self.picture.panel_boundaries,
            "light": self.picture.needs_light_background,
            "scale": self.min_scale,
            "caption": self.caption,
            "description": self.description,
            "output": self.output[:MAX_OUTPUT_LENGTH],
            "failed": self.error is not None,
        }


class FrameRenderer:
    """Call `draw` and convert the result to frames. `draw`, `background`, `panels` and `figsize` are as for `live`.

    Attributes:
        size_fractions: The fractions of the width and height in `figsize` that are used, on a phone or a slide.
        is_cache_enabled: False once a fast frame has differed from the exact frame.
        cache: The most recently used figure.
    """

    def __init__(
        self,
        draw: DrawFunction,
        background: DrawFunction | None = None,
        panels: int | Sequence[float] = 1,
        figsize: tuple[float, float] | None = None,
    ) -> None:
        self.draw = draw
        self.background = background
        self.width_ratios = [1.0] * panels if isinstance(panels, int) else list(panels)
        self.figsize = figsize or (5.5 if len(self.width_ratios) == 1 else 8.0, 3.0)
        self.size_fractions = (1.0, 1.0)
        self.is_cache_enabled = True
        self.cache: FigureCache | None = None
        self._template: Figure | None = None  # the figure after `background`, which each new figure copies
        self._can_copy_template = True
        self._current_frame: Frame | None = None  # the exact frame that `figure` holds, if any
        self._draw_durations: deque[float] = deque(maxlen=3)

    @property
    def is_slow(self) -> bool:
        """Whether each recent call of `draw` took more than `SLOW_DRAW_SECONDS`."""
        return min(self._draw_durations, default=0) > SLOW_DRAW_SECONDS

    @property
    def figure(self) -> Figure:
        """The figure of the most recent frame."""
        assert self.cache is not None
        return self.cache.figure

    def resize(self, width_fraction: float, height_fraction: float = 1.0) -> None:
        """Render later frames at `width_fraction` and `height_fraction` of `figsize`."""
        if (width_fraction, height_fraction) != self.size_fractions:
            self.size_fractions = (width_fraction, height_fraction)
            self.cache = None

    def release(self) -> None:
        """Free the figures. The next frame recreates them."""
        self.cache = self._template = self._current_frame = None

    def render_fast(self, values: dict[str, Any]) -> Frame:
        """Render `draw(ax, **values)`, on the cached figure if possible."""
        with RENDER_LOCK:
            return self._render_on_cached_figure(values) or self._render_on_new_figure(values)

    def render_exact(self, values: dict[str, Any]) -> Frame:
        """Render `draw(ax, **values)` on a new figure, and disable the cache if it gives a different picture."""
        with RENDER_LOCK:
            old_cache = self.cache
            fast_frame = self._render_on_cached_figure(values)
            frame = self._render_on_new_figure(values)
            if fast_frame and old_cache and self.cache and fast_frame.picture != frame.picture:
                # Outdated margins are the only difference that is tolerated.
                self.is_cache_enabled = (
                    old_cache.layout != self.cache.layout and old_cache.render(update_layout=True) == frame.picture
                )
            return frame

    def encode_png(self, frame: Frame, values: dict[str, Any]) -> str:
        """Return `frame`, the exact frame for `values`, as a base64 PNG."""
        if self.cache is None or frame is not self._current_frame:
            self._render_on_new_figure(values)
        figure = self.figure
        left, top, width, height = frame.picture.box
        bbox = Bbox.from_bounds(left, figure.bbox.height - top - height, width, height)
        return encode_png(figure, bbox_inches=bbox.transformed(figure.dpi_scale_trans.inverted()))

    def _can_reuse(self, cache: FigureCache) -> bool:
        return self.is_cache_enabled and cache.is_reusable and not self.is_slow

    def _render_on_cached_figure(self, values: dict[str, Any]) -> Frame | None:
        if self.cache and self._can_reuse(self.cache):
            with suppress(Exception):  # the previous frame may be the cause, so only a new figure reports errors
                return self._render_frame(self.cache, values)
        return None

    def _render_on_new_figure(self, values: dict[str, Any]) -> Frame:
        try:
            self.cache = self._create_cache()
            frame = self._render_frame(self.cache, values)
        except Exception as error:  # Jupyter does not show errors from widget callbacks
            self.cache = None
            return self._create_error_frame(error)
        assert frame is not None
        if self._template and self._template.stale:  # `draw` modified the template's artists, not their copies
            self._disable_template()
            return self._render_on_new_figure(values)
        if self.cache.modified_indices and self._can_reuse(self.cache):
            # Check that the changes to static artists are idempotent. For example, ax.grid() toggles.
            self.cache.modified_indices = set()
            repeated_frame = self._render_on_cached_figure(values)
            if repeated_frame is None or repeated_frame.picture != frame.picture:
                self.is_cache_enabled = False
                return self._render_on_new_figure(values)
        self._current_frame = frame
        return frame

    def _disable_template(self) -> None:
        self._can_copy_template = False
        self._template = None

    def _create_cache(self) -> FigureCache:
        figure = self._template or self._create_figure()
        if self.background and self._can_copy_template:
            self._template = figure
            figure.stale = False
            try:
                figure = copy.deepcopy(figure)
            except Exception:  # `background` added an object that cannot be copied
                self._disable_template()
        figure.set_size_inches(self.figsize[0] * self.size_fractions[0], self.figsize[1] * self.size_fractions[1])
        return FigureCache(figure, len(self.width_ratios))

    def _create_figure(self) -> Figure:
        figure = create_svg_figure(self.figsize)
        target = figure.subplots(1, len(self.width_ratios), width_ratios=self.width_ratios, subplot_kw={"fc": "none"})
        default_artists = {ax: set(hide_top_right_spines(ax).get_children()) for ax in figure.axes}
        if self.background:
            self.background(target)
        for ax, artists in default_artists.items():
            ax.get_xlim()  # applies pending autoscaling
            ax.get_ylim()
            for artist in set(ax.get_children()) - artists:
                artist.set_zorder(artist.get_zorder() + BACKGROUND_ZORDER_OFFSET)
        return figure

    def _render_frame(self, cache: FigureCache, values: dict[str, Any]) -> Frame | None:
        """Return None if `cache` may still hold part of the previous frame."""
        self._current_frame = None
        caption = ""

        def call_draw(target: object) -> None:
            nonlocal caption
            start_time = time.perf_counter()
            with reject_pyplot_figures(lambda: self.draw(self._create_cache().target, **values)):
                result = self.draw(target, **values)
            self._draw_durations.append(time.perf_counter() - start_time)
            caption = result if isinstance(result, str) else ""

        with capture_output() as output:
            if not cache.draw_frame(call_draw):
                return None
            return Frame(cache.render(), caption, caption or get_alt_text(cache.figure), output.getvalue())

    def _create_error_frame(self, error: Exception) -> Frame:
        """Return a frame whose caption is `error` and the last line of the user's code in its traceback."""
        code_objects = (getattr(function, "__code__", None) for function in (self.draw, self.background))
        filenames = {code.co_filename for code in code_objects if code}
        lines = [entry.line for entry in traceback.extract_tb(error.__traceback__) if entry.filename in filenames]
        message = f"{type(error).__name__}: {error}"
        if lines and lines[-1]:
            message += f"\nin: {lines[-1]}"
        return Frame(EMPTY_PICTURE, message, message, error=error)
