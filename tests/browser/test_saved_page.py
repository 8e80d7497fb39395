"""A saved picture works from the disk, in Chromium and in Firefox."""

import json
import os
import shutil
import subprocess

import pytest

import evalkit as ek

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
TRY_IT = """
const seen = [], all = (selector) => [...document.querySelectorAll(selector)];
const last = (selector) => all(selector).at(-1);
const look = () => seen.push([last("p.ek-caption").innerText, last("text").textContent, last("[type=text]").value]);
const set = (field, values, event) => (Object.assign(field, values).dispatchEvent(new Event(event)), look());
look();
set(all("[type=range]")[0], { value: 10 }, "input");
set(all("[type=text]")[0], { value: "0,32" }, "change");
set(all("select")[0], { selectedIndex: 1 }, "input");
for (const element of [all("[type=checkbox]")[0], ...all("button")]) element.click(), look();
return JSON.stringify([seen, all("svg")[0].getBoundingClientRect().width, all("b").length]);
"""
MARKUP = "</script><b>"
SEEN = [(0.5, "a", False), (1.0, "a", False), (0.3, "a", False), (0.3, MARKUP, False), (0.3, MARKUP, True),
        (0.2, MARKUP, True), (0.3, MARKUP, True), (0.5, "a", False)]  # fmt: skip


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def draw(ax, t=0.5, word="a", on=False):
        ax.text(t / 2, 0.5, f"{t} {word} {on}")
        return f"{t} {word} {on}"

    path = tmp_path_factory.mktemp("saved") / "mine.html"
    ek.live(draw, t=(0, 1, 0.1), word=["a", MARKUP], on=False).save(path)
    return path.as_uri()


def check(result):
    assert json.loads(result) == [
        [[f"{t} {word} {on}"] * 2 + [f"{t}"] for t, word, on in SEEN],
        pytest.approx(605, abs=1),
        0,
    ]


def test_in_chromium(page, saved):
    page.goto(saved)
    check(page.evaluate(f"() => {{ {TRY_IT} }}"))


def test_in_firefox(saved, tmp_path):
    if FIREFOX is None:
        (pytest.fail if os.environ.get("REQUIRE_BROWSERS") else pytest.skip)("no Firefox on the PATH")
    from websockets.sync.client import connect

    # Playwright drives only its own build of Firefox, so this speaks WebDriver BiDi itself.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true); user_pref("network.proxy.type", 0);')
    words = [FIREFOX, "--headless", "--no-remote", "--profile", tmp_path, "--remote-debugging-port", "0"]
    with subprocess.Popen(
        words, stderr=subprocess.PIPE, text=True, env=os.environ | {"HOME": str(tmp_path)}
    ) as firefox:
        try:
            address = next(line.split()[-1] for line in firefox.stderr if "BiDi listening" in line)
            with connect(f"{address}/session", proxy=None) as socket:

                def call(method, **params):
                    socket.send(json.dumps({"id": 1, "method": method, "params": params}))
                    return json.loads(socket.recv(60))["result"]

                call("session.new", capabilities={})
                tab = call("browsingContext.create", type="tab")["context"]
                call("browsingContext.setViewport", context=tab, viewport={"width": 1280, "height": 720})
                call("browsingContext.navigate", context=tab, url=saved, wait="complete")
                script = {"expression": f"(() => {{ {TRY_IT} }})()", "target": {"context": tab}, "awaitPromise": False}
                check(call("script.evaluate", **script)["result"]["value"])
        finally:
            firefox.terminate()
