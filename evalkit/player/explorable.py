"""`live` and the widget that it returns."""

import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

import ipywidgets as widgets

from evalkit._display.rendering import render_template
from evalkit.plot.style import PIXELS_PER_INCH
from evalkit.plot.svg import POINTS_PER_INCH, encode_svg_data_url
lazy from evalkit.io.saving import save

from .controls import ControlGroup, ControlOptions
from .figure_cache import replace_id_prefix
from .lifecycle import CellScopedWidget
from .renderer import RENDER_LOCK, DrawFunction, Frame, FrameRenderer
from .reopening import save_still
from .server import FrameServer
from .widget import SCRIPT, STYLE
lazy from .prerender import build_frame_data

OBSERVED_TRAITS = ("value", "min", "max", "step", "options", "description", "disabled")


def live(
    draw: DrawFunction,
    /,
    *,
    background: DrawFunction | None = None,
    panels: int | Sequence[float] = 1,
    figsize: tuple[float, float] | None = None,
    **controls: Any,
) -> Explorable:
    """Show a figure that is redrawn whenever one of its controls changes.

    Args:
        draw: Called as `draw(ax, **values)`. If it returns a string, that is the caption.
        background: Called once as `background(ax)`, to draw static content behind every frame.
        panels: The number of axes in a row, or their relative widths. With several, `ax` is an array.
        figsize: The width and height in inches.
        **controls: For each parameter of `draw`, `(low, high, step)` for a slider, a list for a menu, True or False for
            a checkbox, or an ipywidgets widget.

    >>> def draw(ax, power=2):
    ...     ax.plot([x**power for x in range(5)])
    ...     return f"The line ends at {4**power}."
    >>> live(draw, power=(1, 3)).set(power=3).caption
    'The line ends at 64.'
    """
    return Explorable(FrameRenderer(draw, background, panels, figsize), ControlGroup(draw, controls))


class Explorable(CellScopedWidget, widgets.VBox):
    """An interactive figure. Create one with `live`.

    Args:
        renderer: Renders the frames.
        control_group: Holds the arguments of `draw`.

    Attributes:
        controls: The widget for each argument of `draw`, by name.
    """

    def __init__(self, renderer: FrameRenderer, control_group: ControlGroup) -> None:
        self.renderer = renderer
        self.control_group = control_group
        self.controls = control_group.widgets
        self.server = FrameServer(renderer, control_group, self, self._save_still)
        self.player = self.server.player
        self.owned_widgets = [
            self.player,
            *(widget for widget in self.controls.values() if widget not in control_group.external_widgets),
        ]
        super().__init__()
        self.attach()

    @property
    def values(self) -> dict[str, Any]:
        """The current value of each control."""
        return self.control_group.values

    @property
    def control_options(self) -> dict[str, ControlOptions]:
        """The options of each slider, menu and checkbox."""
        return self.control_group.options

    @property
    def frame(self) -> Frame:
        """The exact frame for `values`."""
        return self.server.get_exact_frame()

    @property
    def caption(self) -> str:
        """The string that `draw` returns for `values`, or its error message."""
        return self.frame.caption

    @property
    def error(self) -> Exception | None:
        """The exception that `draw` raises for `values`, if any."""
        return self.frame.error

    def set(self, **values: Any) -> Self:
        """Set the controls named in `values`, redraw once, and return this figure."""
        self.server.set_values(values)
        return self

    def reset(self) -> Self:
        """Restore the initial value of every control, and return this figure."""
        return self.set(**self.control_group.initial_values)

    def render_html(self, prose: str = "", projector: bool = False, standalone: bool = False) -> str:
        """Return a `<figure>` that holds every frame, for player.js to display without a kernel.

        Args:
            prose: The surrounding text. A subsampled slider keeps the numbers that occur in it.
            projector: Whether to size the frames for a slide, instead of for a desktop and a phone.
            standalone: Whether this is the only figure on its page, which raises the frame limit.
        """
        frame_data = build_frame_data(self.renderer, self.control_group, prose, projector, standalone)
        return render_template("player", "figure.html", frame_data=frame_data)

    def save(self, path: str | Path) -> None:
        """Write an HTML page to `path`. Its controls work without Python or a network."""
        body = self.render_html(standalone=True)
        save(Path(path).expanduser(), render_template("player", "page.html", body=body, script=SCRIPT, style=STYLE))

    def attach(self) -> None:
        super().attach()
        for widget in self.controls.values():
            widget.observe(self._handle_control_change, OBSERVED_TRAITS)
        self.player.set_request_handler(self.server.handle_request)
        self.server.refresh(exact=True)

    def detach(self) -> None:
        for widget in self.controls.values():
            widget.unobserve(self._handle_control_change, OBSERVED_TRAITS)
        self.server.release()

    def invalidate(self) -> None:
        self.server.invalidate()

    def _handle_control_change(self, change: object) -> None:
        if not self.control_group.is_updating:
            self.server.refresh(exact=False)

    def _save_still(self) -> None:
        picture = self.frame.picture
        data_url = encode_svg_data_url(replace_id_prefix(picture.markup, "ek"), picture.box)
        save_still(self.model_id, self._render_still(data_url))

    def _render_still(self, data_url: str) -> dict[str, str]:
        """Return a MIME bundle with the image at `data_url`, the caption and the value of each control."""
        frame = self.frame
        width = round(frame.picture.box[2] * PIXELS_PER_INCH / POINTS_PER_INCH)
        html = render_template(
            "player", "still.html", frame=frame, data_url=data_url, width=width, controls=self.control_options.values()
        )
        return {"text/html": html, "text/plain": frame.description}

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        """Return the widget view, and a still image for readers without a kernel."""
        self.register_display()
        bundle = super()._repr_mimebundle_(**kwargs)
        with RENDER_LOCK, warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # the SVG frames use the browser's fonts
            if self.error is not None:
                return bundle | self._render_still("")
            image = self.renderer.encode_png(self.frame, self.values)
        return bundle | {"image/png": image} | self._render_still(f"data:image/png;base64,{image}")

    def __repr__(self) -> str:
        return self.frame.description
