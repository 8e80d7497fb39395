"""Start the course's servers on loopback, and a Chromium that can reach nothing else. The benchmarks use this too."""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from playwright.sync_api import sync_playwright

from tests.refresh import METADATA

CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
OFFLINE = [
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]
DISABLED_FEATURES = [
    # Chromium renders its own address bar as web pages for each window, which doubles the CPU time of new_page().
    "InitialWebUI",
    "PreloadTopChromeWebUI",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxFullPopup",
    "WebUIOmniboxPopup",
    # Only the last --disable-features applies, so the rest repeat Playwright's defaults.
    "AimEnabled",
    "AvoidCorsURLLoaderRestartOnRedirect",
    "AvoidUnnecessaryBeforeUnloadCheckSync",
    "DestroyProfileOnBrowserClose",
    "HttpsFirstBalancedModeAutoEnable",
    "HttpsUpgrades",
    "LensOverlay",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "PaintHolding",
    "PreconnectToSearch",
    "SuppressFullscreenFromUnfocusedView",
    "ThirdPartyStoragePartitioning",
]
LAB_SETTINGS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/docmanager-extension:plugin": {"autosave": False},
}
LAB_OPTIONS = ["--LabApp.expose_app_in_browser=True", "--LabApp.extension_manager=readonly"]


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        arguments = [*OFFLINE, f"--disable-features={','.join(DISABLED_FEATURES)}"]
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=arguments)


@contextmanager
def serving(*words, home=None, browser=False):
    """Run `evalkit WORDS` with settings of its own, and yield the address, token included, that it prints."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with nullcontext(str(home)) if home else TemporaryDirectory() as home, Path(home, "log").open("w") as log:
        for plugin, values in LAB_SETTINGS.items():
            path = Path(home, "lab/user-settings", plugin.replace(":", "/") + ".jupyterlab-settings")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(values))
        private = dict.fromkeys(("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"), home)
        environment = os.environ | private | {"EVALKIT_NO_RECORD": ""}
        command = [sys.executable, "-m", "evalkit", *map(str, words), "--port", str(port)]
        command += [] if browser else ["--no-browser"]
        server = subprocess.Popen(command, env=environment, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        try:
            deadline = time.monotonic() + 90
            printed = re.compile(rf":{port}(/\S*\?token=\w+)")
            while not ((found := printed.search(Path(log.name).read_text())) and _listening(port)):
                assert server.poll() is None and time.monotonic() < deadline, Path(log.name).read_text()
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}{found[1]}"
        finally:
            server.terminate()
            server.wait(30)


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def address_of(notebook, address):
    """Where JupyterLab shows this notebook alone."""
    return re.sub(r"/lab[^?]*", f"/lab/workspaces/{Path(notebook).stem}/tree/{notebook}", address)


def write_notebook(path, *cells):
    cells = [nbformat.v4.new_code_cell(cell) if isinstance(cell, str) else cell for cell in cells]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=METADATA), path)
    return path.name


def wait_for_kernel(page):
    kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(
        f"{kernel}?.status === 'idle' && !document.querySelector('#jupyterlab-splash')", timeout=90_000
    )


def command(page, name):
    page.evaluate("name => jupyterapp.commands.execute(name).then(() => 0)", name)


def run_all(page):
    wait_for_kernel(page)
    command(page, "notebook:run-all-cells")


def submit_option(radio):
    """Select the quiz option `radio` and submit it, both with the mouse."""
    radio.check()
    radio.locator("xpath=ancestor::fieldset").get_by_role("button", name="Check").click()


def go_to_cell(page, words):
    page.evaluate(
        """words => { const notebook = jupyterapp.shell.currentWidget.content;
            const place = notebook.widgets.findIndex(cell => cell.model.sharedModel.source.includes(words));
            return notebook.scrollToItem(notebook.activeCellIndex = place) }""",
        words,
    )
