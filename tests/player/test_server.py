"""Requests from the front end."""

import gc
import sys
import time

import ipywidgets as widgets

import evalkit as ek


def send_request(explorable, indices, requested_indices=(), **overrides):
    """Send a request as player.js does, and return the reply."""
    request = {
        "indices": indices,
        "requestedIndices": list(requested_indices),
        "controlsVersion": explorable.player.view_state["controlsVersion"],
        "cacheVersion": explorable.server.cache_version,
        "settle": False,
        "reset": False,
        "availableWidth": 1000,
        "timeBudget": 9,
        "cachedLayerKeys": [],
    }
    return explorable.server.handle_request(request | overrides)


def test_prefetch_changes_no_control_and_omits_cached_layers(monkeypatch):
    monkeypatch.setattr("evalkit.player.server.MAX_REQUEST_SECONDS", 9)  # independent of the machine's load
    explorable = ek.live(lambda ax, n=1: f"{1 / n}", n=(0, 3))
    reply = send_request(explorable, [1], [[0], [2]], cachedLayerKeys=explorable.player.view_state["frame"]["layers"])
    assert [(frame["failed"], frame["caption"][:4]) for _, frame in reply["frames"]] == [(True, "Zero"), (False, "0.5")]
    assert (explorable.values, explorable.error, reply["layers"]) == ({"n": 1}, None, {})


def test_request_returns_one_frame_when_the_time_budget_is_exhausted():
    explorable = ek.live(lambda ax, n=1: None, n=(0, 3))
    reply = send_request(explorable, [1], [[0], [2]], timeBudget=0)
    assert [indices for indices, _ in reply["frames"]] == [[0]]


def test_slow_draw_is_not_prefetched(monkeypatch):
    monkeypatch.setattr("evalkit.player.renderer.SLOW_DRAW_SECONDS", 0.08)
    drawn = []
    explorable = ek.live(lambda ax, n=0: drawn.append(n) or time.sleep(0.1), n=(0, 3))
    assert (
        send_request(explorable, [0], [[1], [2]])["slow"]
        and send_request(explorable, [3], settle=True)
        and drawn == [0, 3]
    )


def test_settle_renders_a_new_frame():
    state = ["old"]
    explorable = ek.live(lambda ax, n=0: f"{state[0]} {n}", n=(0, 5))
    state[0] = "new"
    send_request(explorable, [2], settle=True)
    assert explorable.player.view_state["frame"]["caption"] == explorable.caption == "new 2"


def test_widgets_are_linked_both_ways():
    low = widgets.IntSlider(2)
    high = widgets.IntSlider(5)
    text_box = widgets.Text("a")
    widgets.dlink((low, "value"), (high, "min"))
    explorable = ek.live(lambda ax, a, b, c: f"{a} {b} {c}", a=low, b=high, c=text_box)
    send_request(explorable, [9, 3])
    assert (low.value, high.value, explorable.player.view_state["indices"], explorable.caption) == (
        9,
        9,
        [9, 0],
        "9 9 a",
    )
    text_box.value = "b"
    high.value = 20
    assert explorable.player.view_state["frame"]["caption"] == "9 20 b" and explorable.children == (
        text_box,
        explorable.player,
    )
    version = explorable.server.controls_version
    text_box.value = "c"
    assert explorable.server.controls_version == version, "a change to another widget must not interrupt a drag"
    send_request(explorable, [0, 0], controlsVersion=-1)
    assert low.value == 9, "a request with an outdated controlsVersion is ignored"


def test_memory_is_constant_over_many_requests():
    def draw(ax, n=0):
        ax.text(0.5, 0.5, n)

    explorable = ek.live(draw, n=(0, 13_000))
    blocks = []
    for n in range(1, 13_001):
        send_request(explorable, [n], [[n]])
        if n in (5000, 13_000):  # matplotlib remembers the sizes of 4,096 texts
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 2000, "a leak of even one object a move would be 8,000"
