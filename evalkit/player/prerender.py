"""Render frames in advance, for pages and slides that have no kernel."""

import itertools
import math
import re
import time
import zlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from matplotlib.figure import Figure

from evalkit._display.rendering import render_template
from evalkit.plot.figures import get_alt_text
from evalkit.plot.svg import POINTS_PER_INCH, Box, SvgCanvas, find_min_font_size

from .controls import ControlGroup, ControlOptions
from .figure_cache import replace_id_prefix
from .renderer import MIN_WIDTH_FRACTION, RENDER_LOCK, Frame, FrameRenderer

type Settings = list[dict[str, Any]]  # the keyword arguments of `draw` for each frame
type FitFunction = Callable[[FrameRenderer, Frame], Sequence[float]]  # returns the next `size_fractions`

MAX_FRAME_COUNT = 2000
MAX_COMBINATION_COUNT = 256  # for a figure that has several controls and shares its page
MAX_RENDER_SECONDS = 120
PHONE_WIDTH = 340  # pixels, inside the margins of a 375-pixel screen
SLIDE_SIZE = (984, 440)  # pixels available to a figure
MIN_SLIDE_FONT_PIXELS = 20
MAX_RESIZABLE_AXES_COUNT = 4  # the labels of a larger grid would leave no space for its axes
MAX_RESIZE_COUNT = 5
MIN_SIZE_FRACTION = 0.2
FIT_MARGIN = 0.005


def build_frame_data(
    renderer: FrameRenderer, controls: ControlGroup, prose: str, projector: bool, standalone: bool
) -> dict[str, Any]:
    """Return the data for `loadPrerendered` in player.js: a frame from `renderer` for each setting of `controls`.

    `prose`, `projector` and `standalone` are as for `Explorable.render_html`. An error in any frame is raised.
    """
    all_options = list(controls.options.values())
    with RENDER_LOCK:
        original_fractions = renderer.size_fractions
        renderer.resize(1.0)
        start_time = time.process_time()
        initial_frame = renderer.render_fast(controls.values)
        frame_seconds = max(time.process_time() - start_time, 1e-6)
        frame_limit = MAX_FRAME_COUNT if standalone or len(all_options) == 1 else MAX_COMBINATION_COUNT
        kept_indices = subsample_options(all_options, prose, min(frame_limit, MAX_RENDER_SECONDS / frame_seconds))
        settings = [controls.get_values(indices) for indices in itertools.product(*kept_indices)]
        try:
            if projector:
                frame_sets = [_render_to_fit(renderer, settings, initial_frame, _fit_to_slide)]
            else:
                frame_sets = [render_frames(renderer, settings)]
                too_wide = (frame for frame in frame_sets[0] if frame.compute_width_fraction(PHONE_WIDTH) < 1)
                if wide_frame := next(too_wide, None):
                    frame_sets.append(_render_to_fit(renderer, settings, wide_frame, _fit_to_phone))
        finally:
            renderer.resize(*original_fractions)

    # Most markup recurs between frames, so frames refer to unique layers, and layers to unique fragments.
    layers: dict[str, int] = {}
    fragments: dict[str, int] = {}
    subsampled = list(zip(all_options, kept_indices, strict=True))
    return {
        "description": initial_frame.description,
        "controls": [
            options.serialize() | {"count": len(indices), "labels": list(map(options.get_label, indices))}
            for options, indices in subsampled
        ],
        "indices": [indices.index(options.index) for options, indices in subsampled],
        "frameSets": [
            [frame.serialize(_deduplicate(frame.picture.layers, layers)) for frame in frames] for frames in frame_sets
        ],
        "layers": [_deduplicate(re.split(r'(?=<[^/])|(?= (?:clip-path|style)=")', text), fragments) for text in layers],
        "fragments": list(fragments),
    }


def render_slide_svg(figure: Figure) -> str:
    """Return any matplotlib `figure` as SVG that is legible on a slide. The figure is restored afterwards."""
    original_canvas = figure.canvas
    original_dpi = figure.dpi
    original_size = figure.get_size_inches()
    canvas = SvgCanvas(figure)
    try:
        figure.set_dpi(POINTS_PER_INCH)
        for _ in range(MAX_RESIZE_COUNT):
            markup = canvas.render(figure.draw, "@").markup
            bbox = figure.get_tightbbox(canvas.get_renderer()).transformed(figure.dpi_scale_trans).padded(3)
            box = (bbox.x0, figure.bbox.height - bbox.y1, bbox.width, bbox.height)
            fractions = _compute_slide_fractions(markup, box)
            if min(fractions) == 1 or len(figure.axes) > MAX_RESIZABLE_AXES_COUNT:
                break
            figure.set_size_inches(*np.maximum(figure.get_size_inches() * fractions, original_size * MIN_SIZE_FRACTION))
    finally:
        figure.set_size_inches(*original_size)
        figure.set_dpi(original_dpi)
        figure.set_canvas(original_canvas)
    markup = replace_id_prefix(markup, f"ek{zlib.crc32(markup.encode()):x}-")
    return render_template("player", "slide_picture.html", markup=markup, box=box, description=get_alt_text(figure))


def render_frames(renderer: FrameRenderer, settings: Settings) -> list[Frame]:
    """Return a frame from `renderer` for each of `settings`, equal to the exact frame. Raise the first error."""
    frames = _render_fast_frames(renderer, settings)
    if frames is None:
        was_cache_enabled = renderer.is_cache_enabled
        renderer.is_cache_enabled = False
        frames = list(map(renderer.render_exact, settings))
        renderer.is_cache_enabled = was_cache_enabled
    for frame in frames:
        if frame.error:
            raise frame.error
    return frames


def subsample_options(all_options: Sequence[ControlOptions], prose: str, frame_limit: float) -> list[list[int]]:
    """Return the indices to keep for each of `all_options`, aiming at no more than `frame_limit` combinations.

    The longest sliders are subsampled first. Each keeps its ends, its current value and the numbers in `prose`.
    """
    prose = re.sub(r"(?<=\d),(?=\d{3})|[Ll]esson \d+", "", prose)
    numbers = {sign * float(text) for text in re.findall(r"\d+(?:\.\d+)?", prose) for sign in (1, -1)}
    numbers |= {round(float(text) / 100, 12) for text in re.findall(r"(\d+(?:\.\d+)?)%", prose)}

    def select_indices(options: ControlOptions, stride: int) -> list[int]:
        count = len(options.values)
        listed = enumerate(options.values if options.labels else ())
        mentioned = [index for index, value in listed if isinstance(value, int | float) and value in numbers]
        return sorted({*range(options.index % stride, count, stride), 0, count - 1, *mentioned})

    def count_indices(options: ControlOptions, stride: int) -> float:
        estimate = len(options.values) / stride  # avoids listing the steps of a very long slider
        return estimate if estimate > frame_limit else len(select_indices(options, stride))

    strides = dict.fromkeys(all_options, 1)
    while math.prod(itertools.starmap(count_indices, strides.items())) > frame_limit:
        candidates = [
            (options, _get_next_stride(stride, len(options.values)))
            for options, stride in strides.items()
            if options.kind == "slider" and stride < len(options.values)
        ]
        if not candidates:
            break
        longest, stride = max(candidates, key=lambda candidate: count_indices(*candidate))
        strides[longest] = stride
    return list(itertools.starmap(select_indices, strides.items()))


def _get_next_stride(stride: int, option_count: int) -> int:
    """A long slider uses the strides 1, 2, 5, 10, 20 and so on, which keep round values."""
    if option_count < 10:
        return stride + 1
    round_strides = (digit * 10**exponent for exponent in itertools.count() for digit in (1, 2, 5))
    return next(candidate for candidate in round_strides if candidate > stride)


def _deduplicate(texts: Iterable[str], table: dict[str, int]) -> list[int]:
    """Return the index in `table` of each of `texts`, adding those that are new."""
    return [table.setdefault(text, len(table)) for text in texts]


def _compute_slide_fractions(markup: str, box: Box) -> list[float]:
    """Return the fractions of the width and height of `box` that fit on a slide when all text is legible."""
    scale = MIN_SLIDE_FONT_PIXELS / find_min_font_size(markup)
    fractions = (available / scale / length for available, length in zip(SLIDE_SIZE, box[2:], strict=True))
    return [1.0 if fraction >= 1 else fraction - FIT_MARGIN for fraction in fractions]


def _fit_to_slide(renderer: FrameRenderer, frame: Frame) -> Sequence[float]:
    fractions = _compute_slide_fractions(frame.picture.markup, frame.picture.box)
    return np.multiply(renderer.size_fractions, fractions).clip(MIN_SIZE_FRACTION).tolist()


def _fit_to_phone(renderer: FrameRenderer, frame: Frame) -> Sequence[float]:
    # Margins do not shrink, so the full reduction would leave too little width for the axes.
    reduction = 0.8 * (1 - frame.compute_width_fraction(PHONE_WIDTH))
    return max(round(renderer.size_fractions[0] * (1 - reduction), 2), MIN_WIDTH_FRACTION), 1.0


def _render_to_fit(renderer: FrameRenderer, settings: Settings, sample_frame: Frame, fit: FitFunction) -> list[Frame]:
    """Shrink the figure until every frame fits. A single frame is fitted first, because that is cheaper."""

    def resize_until_stable(trial_settings: Settings, frames: list[Frame]) -> list[Frame]:
        for _ in range(MAX_RESIZE_COUNT):  # text does not shrink with the figure, so one step may not suffice
            fractions = np.min([fit(renderer, frame) for frame in frames], axis=0).tolist()
            if tuple(fractions) == renderer.size_fractions:
                break
            renderer.resize(*fractions)
            frames = render_frames(renderer, trial_settings)
        return frames

    frames = resize_until_stable(settings[:1], [sample_frame])
    if len(settings) > 1 or frames[0] is sample_frame:
        frames = resize_until_stable(settings, render_frames(renderer, settings))
    return frames


def _render_fast_frames(renderer: FrameRenderer, settings: Settings) -> list[Frame] | None:
    """Return None if a static layer changes or a sampled frame is not exact: no kernel will correct a frame later."""
    frames = []
    static_markup_by_layout: dict[object, str] = {}

    def get_layout() -> object:
        return renderer.cache and renderer.cache.layout

    renderer.cache = None
    for index, values in enumerate(settings):
        previous_cache = renderer.cache
        frame = fast_frame = renderer.render_fast(values)
        is_sampled = index in (len(settings) // 2, len(settings) - 1)
        if renderer.cache is previous_cache and (is_sampled or get_layout() not in static_markup_by_layout):
            frame = renderer.render_exact(values)
        static_markup = "".join(frame.picture.layers[::2])
        has_changed = static_markup_by_layout.setdefault(get_layout(), static_markup) != static_markup
        if has_changed or not renderer.is_cache_enabled or frame.picture != fast_frame.picture:
            return None
        frames.append(frame)
    return frames
