"""A form that takes a file of predictions, and shows its report and its threshold slider."""

import csv
import io
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets
from jinja2 import Template

from evalkit.io.predictions import read_predictions
from evalkit.io.roles import COLUMN_OPTIONS, NO_COLUMN
from evalkit.reports.entry import report

ALERT_TEMPLATE = Template('<p role="alert" class="mathjax_ignore tex2jax_ignore">{{ error }}</p>', autoescape=True)
STATIC_TEXT = "When this cell is run in JupyterLab, a button here takes your file."
ROW_LAYOUT = {"flex_flow": "row wrap"}
UNSET_CHOICE = {"(not set)": ""}


class FileButton(anywidget.AnyWidget):
    """Collects the chunks in which the browser sends a file, and calls `on_upload` after the last."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    description = traitlets.Unicode().tag(sync=True)
    filename = traitlets.Unicode().tag(sync=True)

    def __init__(self, description: str, on_upload: Callable[[], None]) -> None:
        super().__init__(description=description)
        self.content = bytearray()
        self._on_upload = on_upload
        self.on_msg(lambda _, chunk, buffers: self.receive_chunk(chunk, b"".join(buffers)))

    def receive_chunk(self, chunk: dict[str, Any], content: bytes) -> None:
        self.content[chunk["offset"] :] = content
        if len(self.content) == chunk["size"]:
            self.filename = chunk["filename"]
            try:
                self._on_upload()
            finally:
                self.send("done")

    def open_file(self) -> io.BytesIO | None:
        return io.BytesIO(self.content) if self.filename else None


class UploadForm(widgets.VBox):
    """Choose a file, and see its report and its threshold slider. `predictions` holds what was read."""

    def __init__(self, create_slider: Callable[..., Any]) -> None:
        self._create_slider = create_slider
        self._has_uploaded = self._is_updating = False
        self.predictions: Any = None
        self.file = FileButton("Choose a file", self._load_file)
        self.truth = FileButton("Truth, if in another file", self._update)
        # A control for each option of read_predictions, and for positive. The value "" leaves the option unset.
        self.controls = {
            name: widgets.Dropdown(description=name, options=UNSET_CHOICE)
            for name in ("positive", *COLUMN_OPTIONS, "sheet")
        }
        for name, example in ("labels", "cat, dog, bird"), ("encoding", "cp1251"):
            self.controls[name] = widgets.Text(description=name, placeholder=f"e.g. {example}", continuous_update=False)
        for control in self.controls.values():
            control.observe(self._update, "value")
        self.all_options = widgets.Accordion(
            [widgets.Box([*self.controls.values()][1:], layout=ROW_LAYOUT)], titles=["Column roles and other options"]
        )
        self.alert = widgets.HTML()
        self.active_options = widgets.Box(layout=ROW_LAYOUT)
        self.slider = widgets.VBox()
        self.page = widgets.HTML().add_class("jp-RenderedHTMLCommon")
        super().__init__(
            [self.file, self.truth, self.all_options, self.alert, self.active_options, self.slider, self.page]
        )

    def _load_file(self) -> None:
        """Discard the options and the truth of the previous file, and read the new one."""
        if self._has_uploaded:
            self.truth.filename = ""
        self._has_uploaded = self._is_updating = True
        for control in self.controls.values():
            control.value = ""
        self._is_updating = False
        self._update()

    def _update(self, _change: Any = None) -> None:
        if self._is_updating or not self.file.filename:
            return
        self._is_updating = True  # setting a menu's choices notifies its observers
        for slider in self.slider.children:
            slider.close()
        self.slider.children = []
        self.predictions = None
        self.alert.value = self.page.value = required_option = ""
        try:
            self._show_report()
        except ValueError as error:
            self.alert.value = ALERT_TEMPLATE.render(error=error)
            required_option = getattr(error, "option", "")
        finally:
            self._is_updating = False
        self.active_options.children = [
            control
            for name, control in self.controls.items()
            if control.value or name == required_option or (name == "positive" and self.predictions)
        ]

    def _show_report(self) -> None:
        self._set_choices("sheet", self._list_candidates(self.file, "sheet"))
        columns = self._list_candidates(self.file, "actual", sheet=self._get_value("sheet"))
        columns += self._list_candidates(self.truth, "actual")
        for role in COLUMN_OPTIONS:
            self._set_choices(role, columns if role == "actual" else [*columns, NO_COLUMN])
        options = {name: self._get_value(name) for name in self.controls if name != "positive"}
        options["labels"] = options["labels"] and _parse_labels(options["labels"])
        self.predictions = read_predictions(self.file.open_file(), truth=self.truth.open_file(), **options)
        labels = {str(label): label for label in self.predictions.labels}
        self._set_choices("positive", labels)
        result = report(self.predictions, positive=labels.get(self._get_value("positive")))
        self.page.value = result._repr_html_()
        if sweep := getattr(result, "sweep", None):
            self.slider.children = [self._create_slider(self.predictions, sweep.positive)]

    def _list_candidates(self, button: FileButton, option: str, **options: Any) -> list[str]:
        """Return a file's sheets or columns, which the reader lists when it refuses an empty name for `option`."""
        try:
            read_predictions(button.open_file(), encoding=self._get_value("encoding"), **options | {option: ""})
        except ValueError as error:
            if getattr(error, "option", "") == option:
                return error.candidates  # type: ignore[attr-defined]
        return []

    def _get_value(self, name: str) -> Any:
        return self.controls[name].value or None

    def _set_choices(self, name: str, choices: Collection[str]) -> None:
        """Fill a menu, and keep its selection if that is among `choices`."""
        menu = self.controls[name]
        selected = menu.value
        menu.options = UNSET_CHOICE | {choice: choice for choice in choices}
        menu.value = selected if selected in choices else ""

    def _repr_mimebundle_(self, **kwargs: Any) -> dict[str, Any]:
        static_html = f'<p class="ek-still"><i>{STATIC_TEXT}</i></p>'
        return super()._repr_mimebundle_(**kwargs) | {"text/plain": STATIC_TEXT, "text/html": static_html}


def _parse_labels(text: str) -> list[Any]:
    names = next(csv.reader([text.strip(", ")], skipinitialspace=True))
    return list(map(int, names)) if all(re.fullmatch(r"0|-?[1-9]\d*", name) for name in names) else names
