"""Reuse one figure for many frames, and cache the SVG of its static artists.

Static artists are those that exist before `draw` runs: spines, ticks and the background. They are slow to render and
rarely change, so each is rendered again only when matplotlib marks it stale. The cache can miss a change, so `renderer`
verifies it.

matplotlib has no public way to undo a drawing. All of the player's assumptions about its internals are in this module,
and tests/player/test_figure_cache.py checks them.
"""

import math
import re
from collections.abc import Callable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.gridspec import GridSpec
from matplotlib.layout_engine import ConstrainedLayoutEngine, TightLayoutEngine
from matplotlib.lines import Line2D
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from evalkit.plot.svg import Box, Drawing, SvgCanvas

DELIMITER = "\0"  # surrounds the index that stands for a static artist in the figure's markup


class Picture(NamedTuple):
    """A figure as SVG."""

    layers: tuple[str, ...]  # back to front, alternately static and dynamic. Element ids start with "@"
    box: Box  # the viewBox, which includes artists that extend beyond the figure
    panel_boundaries: tuple[float, ...]  # the x coordinates at which a narrow screen may split the picture
    needs_light_background: bool  # even in a dark theme

    @property
    def markup(self) -> str:
        """All layers, concatenated."""
        return "".join(self.layers)


def replace_id_prefix(markup: str, prefix: str) -> str:
    """Replace the "@" that starts each element id in `markup` with `prefix`."""
    return re.sub(r'( id="|#)@', rf"\1{prefix}", markup)


class _Panel:
    """One axes, and a snapshot of its state before the first frame."""

    def __init__(self, ax: Axes) -> None:
        self.ax = ax
        self.static_artists = dict.fromkeys(ax.get_children())  # an ordered set
        self.static_bbox: Bbox | None = None
        self.rendered_view: object = None
        self._view_limits = np.transpose([ax.get_xlim(), ax.get_ylim()])
        self._data_limits = ax.dataLim.frozen()
        self._autoscale = (ax.get_autoscalex_on(), ax.get_autoscaley_on())
        self._attributes = (ax.legend_, len(ax.containers), ax.ignore_existing_data_limits)
        ax.set_prop_cycle(None)

    def restore(self) -> None:
        """Remove the dynamic artists, and restore the snapshot."""
        ax = self.ax
        for artist in ax.get_children():
            if artist not in self.static_artists:
                artist.remove()
        ax.legend_, container_count, ax.ignore_existing_data_limits = self._attributes
        del ax.containers[container_count:]
        ax.dataLim = self._data_limits.frozen()
        ax.viewLim.set_points(self._view_limits.copy())
        ax.set_autoscalex_on(self._autoscale[0])
        ax.set_autoscaley_on(self._autoscale[1])
        ax.set_prop_cycle(None)

    def get_view(self) -> object:
        """Return the state that determines where the static artists are drawn."""
        ax = self.ax
        return ax.get_xlim(), ax.get_ylim(), ax.get_xscale(), ax.get_yscale(), ax.get_position().bounds

    def measure_bbox(self, renderer: Any) -> Bbox:
        """Return the bounding box of the axes, its labels and its unclipped artists."""
        unclipped = self.ax.get_default_bbox_extra_artists()
        if self.static_bbox is None:
            static = [artist for artist in unclipped if artist in self.static_artists]
            self.static_bbox = self.ax.get_tightbbox(renderer, bbox_extra_artists=static) or self.ax.bbox
        dynamic = [artist for artist in unclipped if artist not in self.static_artists]
        return _expand_bbox(self.static_bbox, dynamic, renderer)


class FigureCache:
    """A reusable `figure`, whose first `panel_count` axes are passed to `draw`.

    Attributes:
        target: The first argument of `draw`: one axes, or an array of them.
        modified_indices: The indices of the static artists that the last frame changed. None before the first frame.
        is_reusable: False if the last frame added something that cannot be removed.
    """

    def __init__(self, figure: Figure, panel_count: int) -> None:
        self.figure = figure
        self.canvas = SvgCanvas(figure)
        self.panel_count = panel_count
        self.modified_indices: set[int] | None = None
        self.is_reusable = True
        self._panels = [_Panel(ax) for ax in figure.axes]
        self._initial_children = figure.get_children()
        self._initial_margins = figure.subplotpars.to_dict()
        self._static_artists = [(panel, artist) for panel in self._panels for artist in panel.static_artists]
        self._drawings: dict[int, Drawing] = {}
        self._axis_states: dict[int, object] = {}  # at the time of each drawing
        self._stale_indices: set[int] = set()
        self._extents: list[list[float]] = []  # of each panel, after the last layout
        self._is_rendering_svg = False
        self._has_manual_layout = False
        for index, (_, artist) in enumerate(self._static_artists):
            artist.draw = partial(self._draw_static_artist, index, artist.draw)  # type: ignore[method-assign]
            for descendant in artist.findobj():
                descendant.stale_callback = partial(self._mark_stale, index)

    @property
    def target(self) -> object:
        axes = [panel.ax for panel in self._panels[: self.panel_count]]
        return np.array(axes) if len(axes) > 1 else axes[0]

    @property
    def layout(self) -> tuple[object, ...]:
        """The position of each axes."""
        return tuple(ax.get_position().bounds for ax in self.figure.axes)

    def draw_frame(self, draw: Callable[[Any], object]) -> bool:
        """Remove the previous frame and call `draw(target)`. Return False if part of that frame may remain."""
        figure = self.figure
        previously_modified = self.modified_indices
        self.is_reusable = False  # in case `draw` raises
        if previously_modified is not None:
            for panel in self._panels:
                panel.restore()
        self._stale_indices.clear()
        margins = figure.subplotpars.to_dict()
        draw(self.target)
        self.modified_indices = set(self._stale_indices)
        if figure.subplotpars.to_dict() != margins or not all(ax.get_in_layout() for ax in figure.axes):
            self._has_manual_layout = True
        # New axes, an inset, a colour bar and a figure title cannot be removed.
        self.is_reusable = figure.get_children() == self._initial_children and all(
            inset in panel.static_artists for panel in self._panels for inset in panel.ax.child_axes
        )
        return previously_modified is None or (self.is_reusable and self.modified_indices >= previously_modified)

    def render(self, update_layout: bool = False) -> Picture:
        """Render the figure. The margins are recomputed if `update_layout`, or if the extent of a panel has changed."""
        if update_layout or not self._extents:
            self._update_layout()
        drawing = self._render_dynamic_artists()
        renderer = self.canvas.get_renderer()
        extents = [np.round(panel.measure_bbox(renderer).extents, 1).tolist() for panel in self._panels]
        if self._extents and extents != self._extents:
            return self.render(update_layout=True)
        self._extents = extents

        layers = [""]
        for position, text in enumerate(drawing.markup.split(DELIMITER)):
            if position % 2:
                layers[-1] += self._drawings[int(text)].markup
            elif text.strip():
                layers += [text, ""]
        has_image = any("<image" in layer for layer in layers)
        needs_light_background = has_image or _has_text_on_fill([drawing, *self._drawings.values()])
        return Picture(tuple(layers), self._compute_view_box(), self._find_panel_boundaries(), needs_light_background)

    def _mark_stale(self, index: int, *_: object) -> None:
        self._stale_indices.add(index)

    def _draw_static_artist(self, index: int, draw: Callable[[Any], None], renderer: Any) -> None:
        """Replace `Artist.draw`: update the cached drawing if necessary, and write its index as a placeholder."""
        if not self._is_rendering_svg:
            return draw(renderer)
        panel, artist = self._static_artists[index]
        cached = self._drawings.get(index)
        if cached is None or (index in self._stale_indices and not self._is_axis_unchanged(index, artist)):
            self._drawings[index] = self.canvas.render(draw, f"@{index}-")
            if isinstance(artist, Axis):
                self._axis_states[index] = _get_axis_state(artist)
            if cached is None or cached.markup != self._drawings[index].markup:
                panel.static_bbox = None
        return renderer.write(f"{DELIMITER}{index}{DELIMITER}")

    def _is_axis_unchanged(self, index: int, artist: Any) -> bool:
        """Detect a `draw` that sets the same limits and ticks in every frame, which also marks the axis stale."""
        try:
            return index in self._axis_states and self._axis_states[index] == _get_axis_state(artist)
        except ValueError:  # an array attribute was replaced, so == is ambiguous
            return False

    def _render_dynamic_artists(self) -> Drawing:
        for panel in self._panels:
            if (view := panel.get_view()) != panel.rendered_view:
                panel.rendered_view = view
                panel.static_bbox = None
                self._axis_states.clear()
                self._stale_indices |= {i for i, (owner, _) in enumerate(self._static_artists) if owner is panel}
        self._stale_indices |= self.modified_indices or set()
        self._is_rendering_svg = True
        try:
            return self.canvas.render(self.figure.draw, "@")
        finally:
            self._is_rendering_svg = False

    def _update_layout(self) -> None:
        figure = self.figure
        self._extents = []
        self._drawings.clear()
        figure.set_layout_engine("none")
        subplot_specs = [ax.get_subplotspec() for ax in figure.axes]
        if self._has_manual_layout or not subplot_specs or not all(subplot_specs):
            return
        figure.subplots_adjust(**self._initial_margins)  # the result depends on the starting margins
        grid, *other_grids = {spec.get_gridspec() for spec in subplot_specs if spec}
        if isinstance(grid, GridSpec) and not other_grids:
            ConstrainedLayoutEngine(w_pad=0.08, h_pad=0.06).execute(figure)
        else:
            TightLayoutEngine(pad=0.5).execute(figure)  # supports axes that were added later

    def _compute_view_box(self) -> Box:
        figure = self.figure
        bbox = Bbox.union([figure.bbox, *(Bbox.from_extents(*extent) for extent in self._extents)])
        if not self.is_reusable or len(self._initial_children) > len(self._panels) + 1:  # 1 for the figure's patch
            bbox = _expand_bbox(bbox, figure.get_children(), self.canvas.get_renderer())
        left, bottom, right, top = np.round(bbox.extents, 1).tolist()
        return left, round(figure.bbox.height - top, 1), round(right - left, 1), round(top - bottom, 1)

    def _find_panel_boundaries(self) -> tuple[float, ...]:
        if len(self.figure.get_children()) > self.panel_count + 1:  # another artist may span the panels
            return ()
        return tuple(round((left[2] + right[0]) / 2, 1) for left, right in pairwise(self._extents))


def _expand_bbox(bbox: Bbox, artists: list[Artist], renderer: Any) -> Bbox:
    """Return the union of `bbox` and the finite bounding boxes of the visible `artists`."""
    boxes = [artist.get_tightbbox(renderer) for artist in artists if artist.get_visible()]
    finite_boxes = [box for box in boxes if box is not None and 0 < box.width < math.inf and 0 < box.height < math.inf]
    return Bbox.union([bbox, *finite_boxes])


def _get_axis_state(axis: Axis) -> list[object]:
    """Return every attribute of the ticks and labels of `axis`, for comparison with ==."""
    axis.get_majorticklabels()  # updates the ticks
    state = [axis.get_visible(), axis.get_transform(), axis.labelpad, axis.get_major_formatter().get_offset()]
    for artist in axis.findobj(include_self=False):
        attributes = vars(artist) | {"_stale": None, "_renderer": None}
        if isinstance(artist, Text):
            attributes["font"] = hash(artist.get_fontproperties())  # FontProperties is mutated in place
        elif isinstance(artist, Line2D):
            attributes["_marker"] = (artist.get_marker(), artist.get_fillstyle())  # MarkerStyle compares by identity
        state.append(attributes)
    return state


def _has_text_on_fill(drawings: list[Drawing]) -> bool:
    """Detect text on a solid fill. Its colour was chosen for that fill, so it must not follow the theme."""
    points = np.array([point for drawing in drawings for point in drawing.text_positions]).reshape(-1, 1, 2)
    fills = np.array([box for drawing in drawings for box in drawing.fill_boxes]).reshape(-1, 4)
    return bool(((fills[:, :2] <= points) & (points <= fills[:, 2:])).all(axis=2).any())
