"""The player as a Jupyter widget."""

from collections.abc import Callable
from hashlib import blake2b
from pathlib import Path
from typing import Any

import anywidget
import traitlets

SCRIPT = "".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in ("questions.js", "player.js"))
STYLE = Path(__file__).with_name("player.css").read_text(encoding="utf-8")

# anywidget loads a module for each widget, and browsers never free modules. This small one loads SCRIPT once per page.
LOADER = """export default { async render({ model, el }) {
  const name = "evalkit-%s";
  globalThis[name] ??= import(URL.createObjectURL(new Blob([model.get("script")], { type: "text/javascript" })))
    .then(() => globalThis.evalkitPlayer);
  return (await globalThis[name])(el, model);
} };"""


class Player(anywidget.AnyWidget):
    """The widget that runs player.js. `view_state` holds the frame or the question that it displays."""

    _esm = LOADER % blake2b(SCRIPT.encode(), digest_size=6).hexdigest()
    _css = STYLE
    script = traitlets.Unicode(SCRIPT).tag(sync=True)
    view_state: Any = traitlets.Dict().tag(sync=True)

    def clear_state(self) -> None:
        """Empty the synchronized traits, which JupyterLab retains after a widget is closed."""
        self.script = ""
        self.view_state = {}

    def set_request_handler(self, handler: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """Reply to each request from player.js with `handler(request)`. Call this whenever the widget is opened.

        This overrides `comm.handle_msg`, because the documented `on_msg` fires IPython's `post_execute` event for every
        message. That event displays and closes all pyplot figures, including one that a running cell is still drawing.
        tests/player/test_widget.py checks both assumptions.
        """
        self.script = SCRIPT
        default_handler = self.comm.handle_msg

        def handle_message(message: dict[str, Any]) -> None:
            data = message["content"]["data"]
            if data["method"] == "custom":
                request = data["content"]
                self.send(handler(request) | {"to": request["from"]})
            else:
                default_handler(message)

        self.comm.handle_msg = handle_message
