"""Isolate the side effects of a user's `draw`, without affecting a cell that is running on another thread."""

import io
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

PYPLOT = "matplotlib.pyplot"


class _ThreadRedirect:
    """A proxy for `stream` that sends the current thread's writes to `buffer`, until that is closed."""

    def __init__(self, stream: TextIO, buffer: io.StringIO) -> None:
        self.stream = stream
        self._buffer = buffer
        self._thread = threading.current_thread()

    def __getattr__(self, name: str) -> Any:
        is_captured = name == "write" and threading.current_thread() is self._thread and not self._buffer.closed
        return getattr(self._buffer if is_captured else self.stream, name)


@contextmanager
def capture_output() -> Iterator[io.StringIO]:
    """Capture what the current thread writes to stdout and stderr."""
    with io.StringIO() as buffer:
        proxies = {name: _ThreadRedirect(getattr(sys, name), buffer) for name in ("stdout", "stderr")}
        vars(sys).update(proxies)
        try:
            yield buffer
        finally:
            for name, proxy in proxies.items():
                if getattr(sys, name) is proxy:  # another thread may have replaced it
                    setattr(sys, name, proxy.stream)


@contextmanager
def reject_pyplot_figures(repeat_block: Callable[[], object]) -> Iterator[None]:
    """Close any pyplot figure that the block creates, and raise ValueError: it would leak without being displayed.

    A new figure may belong to another thread, so `repeat_block` is then called to find out.
    """
    initial_numbers = _get_figure_numbers()
    yield
    if _get_figure_numbers() - initial_numbers and _is_pyplot_called(repeat_block):
        for number in _get_figure_numbers() - initial_numbers:
            sys.modules[PYPLOT].close(number)
        raise ValueError("draw created a pyplot figure. Draw on ax instead: ax.plot(...), or ek.plot.bars(..., ax).")


def _get_figure_numbers() -> set[int]:
    """Return pyplot's open figures. It may not be imported, or another thread may be importing it."""
    return set(getattr(sys.modules.get(PYPLOT), "get_fignums", list)())


def _is_pyplot_called(function: Callable[[], object]) -> bool:
    """Return whether `function` gets a figure from pyplot. A profiler sees only the calls of its own thread."""
    calls = set()
    previous_profiler = sys.getprofile()
    sys.setprofile(lambda frame, *_: calls.add((frame.f_globals.get("__name__"), frame.f_code.co_name)))
    try:
        function()
    finally:
        sys.setprofile(previous_profiler)
    return bool(calls & {(PYPLOT, "figure"), (PYPLOT, "gcf")})
