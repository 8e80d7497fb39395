"""Sliders, menus and checkboxes. An ipywidgets widget holds each value, and the front end selects options by index."""

import inspect
import math
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from numbers import Real
from typing import Any

import ipywidgets as widgets

MAX_LABEL_COUNT = 2000  # the front end computes the labels of a longer slider
SLIDER_TYPES = (widgets.FloatSlider, widgets.IntSlider, widgets.Play)
MENU_TYPES = (widgets.Dropdown, widgets.RadioButtons, widgets.Select, widgets.ToggleButtons, widgets.SelectionSlider)
CHECKBOX_TYPES = (widgets.Checkbox, widgets.ToggleButton)


class ControlGroup:
    """The controls of one figure.

    Args:
        draw: The draw function. Each control starts at the default of the parameter with its name.
        shorthands: For each control, a widget or an abbreviation that `ipywidgets.interact` accepts.

    Attributes:
        widgets: The widget of each control, by parameter name.
        external_widgets: The widgets that the caller supplied. They outlive the figure.
        options: The options of each control that the player displays. ipywidgets displays the others.
        is_updating: Whether `update_widgets` is running, so that observers can ignore its changes.
    """

    def __init__(self, draw: Callable[..., object], shorthands: dict[str, Any]) -> None:
        signature = inspect.signature(draw, annotation_format=Format.STRING)  # annotations may name undefined types
        try:
            signature.bind("ax", **shorthands)
        except TypeError as error:
            message = f"draw must take the axes first and then one argument for each control: {error}."
            raise ValueError(message) from None
        defaults = {name: parameter.default for name, parameter in signature.parameters.items()}
        self.widgets = {
            name: _create_widget(name, shorthand, defaults.get(name, signature.empty))
            for name, shorthand in shorthands.items()
        }
        self.external_widgets = [widget for name, widget in self.widgets.items() if widget is shorthands[name]]
        self.initial_values = {name: widget.value for name, widget in self.widgets.items()}
        self.is_updating = False
        self.update_options()

    @property
    def indices(self) -> list[int]:
        """The index of the selected option, for each entry of `options`."""
        return [options.index for options in self.options.values()]

    @property
    def values(self) -> dict[str, Any]:
        """The current keyword arguments of `draw`."""
        return self.get_values(self.indices)

    def get_values(self, indices: Sequence[int]) -> dict[str, Any]:
        """Return the keyword arguments of `draw` for the option `indices`, without changing any widget."""
        values = {name: widget.value for name, widget in self.widgets.items()}
        for (name, options), index in zip(self.options.items(), indices, strict=True):
            values[name] = options.values[index]
        return values

    def serialize(self) -> list[dict[str, Any]]:
        """Return the front end's specification of each entry of `options`."""
        return [options.serialize() for options in self.options.values()]

    def update_options(self) -> None:
        """Recompute `options` from the current state of the widgets."""
        self.options = {
            name: ControlOptions(widget, self.initial_values[name])
            for name, widget in self.widgets.items()
            if _has_options(widget)
        }

    def update_widgets(self, assignments: Iterable[tuple[widgets.Widget, str, Any]]) -> None:
        """Apply `assignments`, each a widget, a trait name and a value, with `is_updating` set."""
        self.is_updating = True
        try:
            for assignment in assignments:
                setattr(*assignment)
        finally:
            self.is_updating = False

    def select_options(self, indices: list[int]) -> bool:
        """Set the widgets to the option `indices`. Return whether a linked widget changed anything else."""
        previous_state = self._get_state()
        self.update_widgets(
            options.get_assignment(index)
            for options, index in zip(self.options.values(), indices, strict=True)
            if index != options.index
        )
        self.update_options()
        return self.indices != indices or self._get_state() != previous_state

    def _get_state(self) -> object:
        """Return everything that affects a frame, except the option indices."""
        other_values = [repr(widget.value) for name, widget in self.widgets.items() if name not in self.options]
        return self.serialize(), other_values


class SliderSteps(Sequence[Any]):
    """The values of `slider`, in decimal arithmetic: the third step of 0.1 is 0.3, not 0.30000000000000004."""

    def __init__(self, slider: widgets.Widget) -> None:
        self.minimum, self.step, maximum = (Decimal(f"{value:.15g}") for value in (slider.min, slider.step, slider.max))
        self.length = int((maximum - self.minimum) / self.step + Decimal("1e-9")) + 1
        self.value_type = type(slider.value)

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        return self.value_type(self.minimum + range(self.length)[index] * self.step)

    def find_nearest_index(self, value: float) -> int:
        """Return the index of the step that is nearest to `value`."""
        return min(round((value - float(self.minimum)) / float(self.step)), self.length - 1)

    def round_value(self, value: float) -> Any:
        """Return the step that is nearest to `value`."""
        return self[self.find_nearest_index(value)]


class ControlOptions:
    """A snapshot of the options of one control.

    Args:
        widget: A slider, a menu or a checkbox.
        initial_value: A value that a slider offers even if it lies between two steps, so that a reset can restore it.

    Attributes:
        kind: "slider", "menu" or "checkbox".
        values: The value of each option.
        labels: The text of each option, or None for a slider with more than `MAX_LABEL_COUNT` steps.
        index: The index of the selected option.
    """

    values: Sequence[Any]
    labels: list[str] | None = None

    def __init__(self, widget: widgets.Widget, initial_value: Any) -> None:
        self.widget = widget
        if isinstance(widget, CHECKBOX_TYPES):
            self.kind = "checkbox"
            self.values = [False, True]
            self.labels = ["off", "on"]
            self.index = int(widget.value)
        elif isinstance(widget, MENU_TYPES):
            self.kind = "slider" if isinstance(widget, widgets.SelectionSlider) else "menu"
            self.labels, self.values = _split_menu_options(widget.options)
            self.index = widget.index
        else:
            self.kind = "slider"
            self.values = SliderSteps(widget)
            self.index = self.values.find_nearest_index(widget.value)
            if len(self.values) <= MAX_LABEL_COUNT:
                self._list_steps(self.values, initial_value)

    def _list_steps(self, steps: SliderSteps, initial_value: float) -> None:
        slider = self.widget
        off_step_values = {
            value
            for value in (slider.value, initial_value)
            if slider.min <= value <= slider.max and abs(steps.round_value(value) - value) > 1e-6 * slider.step
        }
        self.values = sorted({*steps, *off_step_values})
        self.index = self.values.index(slider.value if slider.value in off_step_values else steps[self.index])
        self.labels = [
            f"{value:.10g}" if value in off_step_values else _format_value(value, slider) for value in self.values
        ]

    def get_label(self, index: int) -> str:
        """Return the text of the option at `index`."""
        return self.labels[index] if self.labels else f"{self.values[index]:.10g}"

    def get_assignment(self, index: int) -> tuple[widgets.Widget, str, Any]:
        """Return the widget, trait name and value that select the option at `index`."""
        if isinstance(self.widget, MENU_TYPES):
            return self.widget, "index", index
        return self.widget, "value", self.values[index]

    def serialize(self) -> dict[str, Any]:
        """Return the specification that `createControl` in player.js takes."""
        widget = self.widget
        specification = {
            "name": widget.description,
            "kind": self.kind,
            "count": len(self.values),
            "labels": self.labels,
            "playable": isinstance(widget, widgets.IntSlider | widgets.Play),
            "disabled": widget.disabled,
        }
        if self.labels is None:
            specification["steps"] = {"min": widget.min, "step": widget.step, "decimals": _count_decimals(widget)}
        return specification


def _create_widget(name: str, shorthand: Any, default: Any) -> Any:
    is_range = isinstance(shorthand, tuple) and len(shorthand) in (2, 3) and all(isinstance(n, Real) for n in shorthand)
    abbreviation = shorthand
    if is_range and isinstance(default, float) and (len(shorthand) == 2 or not default.is_integer()):
        low, high, *step = map(float, shorthand)
        if not step and high > low:
            step = [10.0 ** math.floor(math.log10((high - low) / 20))]
        abbreviation = (low, high, *step)
    elif isinstance(shorthand, bool | str) and type(default) is type(shorthand):
        abbreviation = default
    widget = widgets.interactive.widget_from_abbrev(abbreviation, default)
    if widget is None:
        raise ValueError(f"{name}={shorthand!r} is not a control. Pass (low, high, step), a list, True or False.")
    if widget is not shorthand and isinstance(widget, widgets.FloatSlider):
        widget.readout_format = f".{_count_decimals(widget)}f"
        if widget.value != default:
            widget.value = SliderSteps(widget).round_value(widget.value)
    if not isinstance(widget, widgets.fixed):
        widget.description = widget.description or name.replace("_", " ")
    return widget


def _count_decimals(slider: widgets.Widget) -> int:
    """Return the number of decimals that the steps of `slider` need."""
    return max(0, *(-int(Decimal(f"{value:.12g}").as_tuple().exponent) for value in (slider.step, slider.min)))


def _has_options(widget: widgets.Widget) -> bool:
    if isinstance(widget, SLIDER_TYPES):
        return bool(widget.step)
    return isinstance(widget, CHECKBOX_TYPES) or (isinstance(widget, MENU_TYPES) and widget.index is not None)


def _split_menu_options(options: Any) -> tuple[list[str], list[Any]]:
    """Return the labels and the values of a menu's `options`."""
    pairs = list(options.items() if isinstance(options, Mapping) else options)
    if not all(isinstance(pair, list | tuple) and len(pair) == 2 for pair in pairs):
        pairs = [(option, option) for option in pairs]
    return [str(label) for label, _ in pairs], [value for _, value in pairs]


def _format_value(value: float, slider: widgets.Widget) -> str:
    with suppress(ValueError, AttributeError):  # Python lacks some d3 formats, and Play has no readout_format
        return format(value, slider.readout_format)
    return f"{value:.10g}"
