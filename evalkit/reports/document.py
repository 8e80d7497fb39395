"""Display a report's sections as text, in a notebook, or as an HTML page."""

import datetime
import textwrap
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from evalkit._display.rendering import render_template
from evalkit._display.tables import Table, escape_unprintable

LINE_WIDTH = 116


class Section(NamedTuple):
    heading: str
    verdict: str
    notes: Sequence[str]
    list_title: str = ""
    items: Sequence[str] = ()
    tables: Sequence[Table] = ()
    render_images: Callable[[], Iterable[Any]] = list  # called for HTML only


class Document:
    source: str  # the name of the file that was read

    def build_sections(self) -> list[Section]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(block for section in self.build_sections() for block in _format_blocks(section) if block)

    def _repr_html_(self) -> str:
        return render_template("reports", "sections.html", sections=self.build_sections())

    def to_html(self) -> str:
        """Return one self-contained HTML page."""
        source = escape_unprintable(self.source)
        sections = self.build_sections()
        return render_template("reports", "page.html", sections=sections, source=source, date=datetime.date.today())


def _format_blocks(section: Section) -> list[str]:
    def wrap_text(text: str, bullet: str = "") -> str:
        indent = " " * len(bullet)
        return textwrap.fill(text, LINE_WIDTH, initial_indent=bullet, subsequent_indent=indent, break_on_hyphens=False)

    return [
        f"== {escape_unprintable(section.heading)} ==" if section.heading else "",
        "\n".join(map(wrap_text, [section.verdict, *section.notes])),
        "\n".join([section.list_title, *(wrap_text(item, "- ") for item in section.items)]),
        *map(repr, section.tables),
    ]
