"""A code cell that has been run, as HTML."""

import re
from itertools import groupby
from typing import Any

from nbconvert.filters import ansi2html
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from evalkit._display.rendering import render_template
from evalkit.player.reopening import WIDGET_MIME_TYPE

from .prose import data_address, markdown

CODE_STYLE = HtmlFormatter(style="xcode").get_style_defs(".highlight")


def has_tag(cell: Any, *tags: str) -> bool:
    return any(tag in cell.metadata.get("tags", []) for tag in tags)


def code_html(source: str) -> str:
    return highlight(source, PythonLexer(), HtmlFormatter())


def only_asks(cell: Any) -> bool:
    """Then the question speaks for itself, and the code may even give its answer away."""
    return bool(re.search(r"^\s*(display\()?ek\.(quiz|practice)\(", cell.source, re.MULTILINE))


def outputs_html(cell: Any) -> list[str]:
    outputs: list[Any] = []
    for kind, run in groupby(cell.outputs, lambda output: output.output_type):  # printing arrives in pieces
        alike = list(run)
        outputs += [{"text": "".join(output.text for output in alike)}] if kind == "stream" else alike
    return [_output_html(output) for output in outputs if not _is_bare_object(output)]


def _is_bare_object(output: Any) -> bool:
    """Such as <Axes: >, from a cell that ends in a call to draw."""
    data = output.get("data", {})
    return list(data) == ["text/plain"] and bool(
        re.fullmatch(r"\[?<(Axes|matplotlib|seaborn).*>\]?", data["text/plain"])
    )


def _output_html(output: Any) -> str:
    data = output.get("data", {})
    if "text/html" in data:
        return data["text/html"]
    if text := data.get("text/markdown") or data.get("text/latex"):
        return markdown(text)
    image = next((data_address(kind, data[kind]) for kind in data if kind.startswith("image/")), None)
    text = f"{output.ename}: {output.evalue}" if "ename" in output else output.get("text") or data.get("text/plain", "")
    return render_template(
        "export", "output.html", is_widget=WIDGET_MIME_TYPE in data, image=image, text=text, printed=ansi2html(text)
    )
