"""Render the Jinja templates in each package's `templates` directory. Every value is escaped."""

import re
from functools import cache
from html import escape
from typing import Any

lazy from jinja2 import Environment, PackageLoader
lazy from markupsafe import Markup

LESSONS = [
    "00-start-here", "01-confusion-matrix", "02-accuracy-pitfalls", "03-precision-recall-f1", "04-cross-validation",
    "05-thresholds-and-costs", "06-roc-and-pr-curves", "07-how-sure-are-we", "08-leakage",
    "09-many-classes-and-labels", "10-your-own-model",
]  # fmt: skip


def render_template(package: str, template: str, /, **values: Any) -> str:
    return _create_environment(package).get_template(template).render(**values)


@cache
def _create_environment(package: str) -> Environment:
    loader = PackageLoader(f"evalkit.{package}")
    environment = Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["text"] = lambda text: Markup(_escape_text(text))
    environment.filters["linked"] = lambda text: Markup(_link_lessons(_escape_text(text)))
    environment.filters["prose"] = lambda text: Markup(
        _link_lessons(re.sub(r"`([^`]+)`", r"<code>\1</code>", _escape_text(text)))
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def _link_lessons(html: str) -> str:
    """Turn "lesson 3" or "lesson 03-precision-recall-f1" into a link to that notebook."""

    def create_link(match: re.Match[str]) -> str:
        return f'<a href="{LESSONS[int(match[1])]}.ipynb" target="_blank">{match[0]}</a>'

    return re.sub(r"\b[Ll]esson (10|0?\d)\b(-[\w-]+)?", create_link, html)


def _escape_text(text: str) -> str:
    """Escape HTML and LaTeX. Jupyter looks for formulas within one element, so $ and \\ get their own elements."""
    return escape(text).replace("$", "<span>$<wbr></span>").replace("\\", "<span>\\</span>")
