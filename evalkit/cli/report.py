"""`evalkit report`: judge the predictions in a file."""

import logging
from contextlib import suppress
from json import dumps
from pathlib import Path
from typing import Any

from evalkit.io.predictions import read_predictions
from evalkit.io.saving import save
from evalkit.reports.builder import Report
from evalkit.reports.entry import report

from .main import convert_options_to_flags


def run(
    file: Path,
    positive: str | None,
    labels: list[str] | None,
    threshold: float | None,
    html: Path | None,
    json: bool,
    **reading: Any,
) -> None:
    if html and html.exists() and not _is_report(html):
        raise ValueError(f"{html} exists and is not an earlier report. Give --html another name.")
    logging.getLogger("bs4.dammit").disabled = True  # bytes that are no text get the reader's own message
    for option in ("fp_cost", "fn_cost"):
        with suppress(TypeError, ValueError):  # anything else names a column
            reading[option] = float(reading[option])
    p = read_predictions(file, labels=labels, **reading)
    # Labels typed here are all text, so the 0/1 of the file would no longer imply a positive class.
    if positive is None and labels and set(labels) == {"0", "1"}:
        positive = "1"
    result = report(p, positive=None if positive is None else p.label(positive), threshold=threshold)
    for part in (result, *getattr(result, "models", {}).values()):
        part.notes = list(map(convert_options_to_flags, part.notes))
        if isinstance(part, Report):
            part.pitfalls = [pitfall._replace(text=convert_options_to_flags(pitfall.text)) for pitfall in part.pitfalls]
    if html:
        save(html, result.to_html())
    print(dumps(result.to_dict(), allow_nan=False) if json else result)


def _is_report(path: Path) -> bool:
    if not path.is_file():
        return True  # a device can be written to, and a folder draws its own error
    with path.open("rb") as page:
        start = page.read(400)
    return not start or b"<title>Classifier report</title>" in start
