"""Close a cell's widgets when the cell runs again. Jupyter itself never frees a widget."""

from collections.abc import Sequence
from typing import Any

from IPython.core.getipython import get_ipython
from IPython.core.interactiveshell import ExecutionInfo
from ipywidgets import Widget

MAX_OPEN_WIDGET_COUNT = 100  # bounds the widgets of deleted cells, which never run again

_cells_by_widget: dict[CellScopedWidget, set[object]] = {}  # the cells that created or displayed each open widget
_current_cell: object = None


class CellScopedWidget:
    """A mixin for a widget that is closed with its cell, and reopened when it is displayed again.

    A subclass calls `attach` at the end of `__init__`, and `register_display` in `_repr_mimebundle_`.

    Attributes:
        owned_widgets: Other widgets to close and reopen with this one.
    """

    owned_widgets: Sequence[Widget] = ()
    comm: Any

    def attach(self) -> None:
        """Register the widget as open. Subclasses also connect their callbacks here."""
        _cells_by_widget[self] = {_current_cell}

    def detach(self) -> None:
        """Release what only an open widget needs. Called before it closes."""

    def invalidate(self) -> None:
        """Discard cached results. Called after any code has run in the kernel."""

    def register_display(self) -> None:
        """Record that the current cell displays the widget, and reopen it if it is closed."""
        if self.comm is None:
            for widget in self._list_widgets():
                widget.open()
            self.attach()
        _cells_by_widget[self].add(_current_cell)

    def close(self) -> None:
        """Close this widget and `owned_widgets`."""
        if _cells_by_widget.pop(self, None) is not None:
            self.detach()
            for widget in reversed(self._list_widgets()):
                Widget.close(widget)
                vars(widget).pop("_repr_mimebundle_", None)  # Widget.close sets it to None, which prevents reopening

    def _list_widgets(self) -> list[Widget]:
        """List every widget to open or close, with each after its dependencies."""
        owners: list[Widget] = [*self.owned_widgets, self]
        return [widget for owner in owners for widget in (owner.layout, getattr(owner, "style", None), owner) if widget]


def _close_replaced_widgets(info: ExecutionInfo) -> None:
    global _current_cell
    _current_cell = info.cell_id or info.raw_cell
    for age, (widget, cells) in enumerate(reversed(list(_cells_by_widget.items()))):
        cells.discard(_current_cell)
        if not cells or age >= MAX_OPEN_WIDGET_COUNT:
            widget.close()
            _remove_from_output_history(widget)


def _remove_from_output_history(widget: CellScopedWidget) -> None:
    """Delete `Out[n]` and `_n`, which would keep `widget` and its data alive."""
    history = _shell.user_ns["Out"]
    for number in [number for number, output in history.items() if output is widget]:
        del history[number]
        for namespace in (_shell.user_ns, _shell.user_ns_hidden):
            namespace.pop(f"_{number}", None)


def _invalidate_widgets() -> None:
    for widget in list(_cells_by_widget):
        widget.invalidate()


_shell: Any = get_ipython()
if _shell:
    _shell.events.register("pre_run_cell", _close_replaced_widgets)
    _shell.events.register("post_execute", _invalidate_widgets)
