"""Save notebooks with a still (static HTML) for each widget, because a saved widget shows an error without its kernel.

Kernels pass their latest stills to the Jupyter server through a temporary directory.
"""

import atexit
import json
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

DIRECTORY_VARIABLE = "EVALKIT_STILLS"  # the environment variable that holds the path of that directory
WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json"


def save_still(model_id: str, bundle: dict[str, str]) -> None:
    """Store the MIME `bundle` as the still of the widget `model_id`. Called in a kernel."""
    with suppress(KeyError, OSError):  # the notebook then keeps the still from when the cell ran
        _get_still_path(model_id).write_text(json.dumps(bundle), encoding="utf-8")


def still_saver() -> Callable[..., None]:
    """Return a `pre_save_hook` for a Jupyter server, which replaces evalkit's widgets with their latest stills."""
    directory = tempfile.mkdtemp(prefix="evalkit-")
    os.environ[DIRECTORY_VARIABLE] = directory
    atexit.register(shutil.rmtree, directory, ignore_errors=True)
    return _replace_widgets_with_stills


def _get_still_path(model_id: str) -> Path:
    return Path(os.environ[DIRECTORY_VARIABLE], Path(model_id).name)


def _replace_widgets_with_stills(model: dict[str, Any], **_: object) -> None:
    if model["type"] != "notebook":
        return
    for cell in model["content"]["cells"]:
        for output in cell.get("outputs", []):
            bundle = output.get("data", {})
            if WIDGET_MIME_TYPE in bundle and "ek-still" in "".join(bundle.get("text/html", "")):
                model_id = bundle.pop(WIDGET_MIME_TYPE)["model_id"]
                with suppress(OSError, ValueError, KeyError):  # an unused widget has no newer still
                    output["data"] = json.loads(_get_still_path(model_id).read_text(encoding="utf-8"))
