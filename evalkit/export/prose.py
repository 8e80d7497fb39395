"""Markdown as HTML, with its formulas set and its images inside it."""

import base64
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from bs4 import BeautifulSoup
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath

from evalkit._display.rendering import render_template


class _Renderer(IPythonRenderer):
    """Formulas become MathML, which a browser sets with no script or font to fetch."""

    def heading(self, text: str, level: int, **_: Any) -> str:
        """Named as JupyterLab names it, so that a link to a section works in both."""
        return render_template("export", "heading.html", text=text, level=level)

    def inline_math(self, body: str) -> str:
        return _mathml(body, "inline")

    def block_math(self, body: str) -> str:
        # Formulas that stand side by side are set one by one, so that they can wrap on a phone.
        parts = [body] if r"\begin" in body else filter(str.strip, body.split(r"\qquad"))
        return render_template("export", "formula.html", parts=[_mathml(part, "block") for part in parts])

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def _embed_image_or_attachment(self, src: str) -> str:
        return src  # `cell_prose` does this, for images written in HTML too


def _mathml(formula: str, display: str) -> str:
    """TP is one name, and would be spaced like T times P."""
    return re.sub(r"<mi>([TF])</mi><mi>([PN])</mi>", r"<mi>\1\2</mi>", convert(formula, display=display))


def markdown(text: str) -> str:
    return MarkdownWithMath(renderer=_Renderer(escape=False)).render(text)


def cell_prose(cell: Any, notebook: Path) -> str:
    html = markdown(cell.source)
    if "<img" not in html:
        return html
    soup = BeautifulSoup(html, "html.parser")
    for image in soup.select("img[src]"):
        image["src"] = _embedded(str(image["src"]), cell.get("attachments", {}), notebook)
    return str(soup)


def _embedded(address: str, attachments: dict[str, dict[str, str]], notebook: Path) -> str:
    name = unquote(address.removeprefix("attachment:"))
    if address.startswith("attachment:") and attachments.get(name):
        kind, data = next(iter(attachments[name].items()))
        return data_address(kind, data)
    if urlsplit(address).scheme in ("http", "https", "data") or address.startswith("//"):
        return address
    path = notebook.parent / (name if (notebook.parent / name).exists() else unquote(urlsplit(address).path))
    kind = mimetypes.guess_type(path)[0] or ""
    if not (kind.startswith("image/") and path.is_file()):
        raise ValueError(f"{notebook.name} shows the image {name}, and there is no such image.")
    return data_address(kind, base64.b64encode(path.read_bytes()).decode())


def data_address(kind: str, data: str) -> str:
    """A notebook holds SVG as text, and other images in base 64."""
    return f"data:{kind};base64,{base64.b64encode(data.encode()).decode() if '<' in data else data}"
