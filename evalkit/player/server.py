"""The kernel's side of the protocol. `connectToKernel` in player.js is the other side, and documents the messages."""

import time
from collections.abc import Callable
from hashlib import blake2b
from typing import Any

import ipywidgets as widgets

from .controls import ControlGroup
from .renderer import RENDER_LOCK, Frame, FrameRenderer
from .widget import Player

MAX_REQUEST_SECONDS = 0.045  # limits prefetching for one request, so that a cell never waits long


class FrameServer:
    """Keep a `Player` in step with the controls, and answer its requests for frames.

    Args:
        renderer: Renders the frames.
        controls: The controls of the figure.
        container: Displays the player, below the widgets that the player cannot display itself.
        on_settle: Called after the exact frame for the user's selection has been rendered.

    Attributes:
        cache_version: The front end clears its frame cache when this increases.
        controls_version: The front end overwrites its controls when this changes.
    """

    def __init__(
        self, renderer: FrameRenderer, controls: ControlGroup, container: widgets.Box, on_settle: Callable[[], None]
    ) -> None:
        self.renderer = renderer
        self.controls = controls
        self.container = container
        self.on_settle = on_settle
        self.player = Player()
        self.cache_version = 0
        self.controls_version = 0
        self._client_indices: list[int] = []
        self._client_has_frames = False
        self._was_cache_enabled = True
        self._exact_frame: Frame | None = None
        self._full_width_frame: Frame | None = None

    def get_exact_frame(self) -> Frame:
        """Return the exact frame for the current values, rendering it if necessary."""
        with RENDER_LOCK:
            self._exact_frame = self._exact_frame or self.renderer.render_exact(self.controls.values)
            return self._exact_frame

    def set_values(self, values: dict[str, Any]) -> None:
        """Set the controls named in `values`, then refresh once."""
        with RENDER_LOCK:
            self.controls.update_widgets(
                (self.controls.widgets[name], "value", value) for name, value in values.items()
            )
            self.refresh(exact=True)

    def refresh(self, exact: bool) -> None:
        """Publish a change that was made in Python, with an exact frame if `exact`, else a fast one."""
        controls = self.controls
        with RENDER_LOCK:
            controls.update_options()
            other_widgets = [
                widget
                for name, widget in controls.widgets.items()
                if name not in controls.options and isinstance(widget, widgets.Widget)
            ]
            self.container.children = [*other_widgets, self.player]
            self._publish_state(exact, invalidate=True)

    def invalidate(self) -> None:
        """Make the front end discard the frames that it has fetched."""
        if self._client_has_frames:
            self._client_has_frames = False
            self.cache_version += 1
            self.player.send({"cacheVersion": self.cache_version})

    def release(self) -> None:
        """Free the figures and the player's state."""
        self.player.clear_state()
        self.renderer.release()
        self._exact_frame = None

    def handle_request(self, request: dict[str, Any]) -> dict[str, Any]:
        """Apply the user's input in `request`, and return as many of its requested frames as its time budget allows."""
        frames: list[Any] = []
        layers: dict[str, str] = {}
        with RENDER_LOCK:
            start_time = time.perf_counter()
            if request["controlsVersion"] == self.controls_version:  # otherwise Python has since changed the controls
                self._apply_input(request)
            if (request["controlsVersion"], request["cacheVersion"]) == (self.controls_version, self.cache_version):
                deadline = start_time + min(request["timeBudget"], MAX_REQUEST_SECONDS)
                frame_seconds = 0.0
                for indices in request["requestedIndices"]:
                    frame_start_time = time.perf_counter()
                    is_over_budget = frames and frame_start_time + frame_seconds > deadline
                    if is_over_budget or (self.renderer.is_slow and indices != self.controls.indices):
                        break
                    frame = self.renderer.render_fast(self.controls.get_values(indices))
                    frames.append([indices, _serialize_frame(frame, layers)])
                    frame_seconds = time.perf_counter() - frame_start_time
                    self._client_has_frames = True
        return {
            "cacheVersion": self.cache_version,
            "frames": frames,
            "layers": {key: markup for key, markup in layers.items() if key not in request["cachedLayerKeys"]},
            "slow": self.renderer.is_slow,
            "elapsed": time.perf_counter() - start_time,
        }

    def _apply_input(self, request: dict[str, Any]) -> None:
        self._client_indices = request["indices"]
        if self._client_indices != self.controls.indices:
            has_side_effects = self.controls.select_options(self._client_indices)
            self._exact_frame = None
            if has_side_effects:
                self.refresh(exact=False)
        if request["reset"]:
            self.set_values(self.controls.initial_values)
        if self._full_width_frame:
            width_fraction = self._full_width_frame.compute_width_fraction(request["availableWidth"])
            if width_fraction != self.renderer.size_fractions[0]:
                self.renderer.resize(width_fraction)
                self.cache_version += 1
        if request["settle"]:
            self._publish_state(exact=True, invalidate=False)
            self.on_settle()

    def _publish_state(self, exact: bool, invalidate: bool) -> None:
        """Render the current frame, and set the state that every idle view displays."""
        renderer = self.renderer
        render_frame = renderer.render_exact if exact else renderer.render_fast
        frame = render_frame(self.controls.values)
        self._exact_frame = frame if exact else None
        if renderer.size_fractions == (1, 1) and frame.error is None:
            self._full_width_frame = frame
        specifications = self.controls.serialize()
        indices = self.controls.indices
        if specifications != self.player.view_state.get("controls") or indices != self._client_indices:
            self.controls_version += 1
            self._client_indices = indices
        if invalidate or renderer.is_cache_enabled != self._was_cache_enabled:  # then earlier fast frames may be wrong
            self.cache_version += 1
            self._was_cache_enabled = renderer.is_cache_enabled
        layers: dict[str, str] = {}
        self.player.view_state = {
            "controls": specifications,
            "indices": indices,
            "frame": _serialize_frame(frame, layers),
            "layers": layers,
            "exact": exact,
            "linked": bool(self.controls.external_widgets),
            "cacheVersion": self.cache_version,
            "controlsVersion": self.controls_version,
        }


def _serialize_frame(frame: Frame, layers: dict[str, str]) -> dict[str, Any]:
    """Serialize `frame` with a hash for each layer, and add the markup to `layers` under those hashes."""
    keys = [blake2b(markup.encode(errors="replace"), digest_size=8).hexdigest() for markup in frame.picture.layers]
    layers.update(zip(keys, frame.picture.layers, strict=True))
    return frame.serialize(keys)
