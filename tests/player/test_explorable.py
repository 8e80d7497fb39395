"""Errors, escaping, stills and reopening."""

import re

import ipywidgets as widgets
import numpy as np
from matplotlib import pyplot

import evalkit as ek
from evalkit.player.reopening import WIDGET_MIME_TYPE

X = np.arange(1, 6)


def test_error_is_displayed_and_cleared_by_the_next_frame():
    explorable = ek.live(lambda ax, n=1: f"{1 / n}", n=(0, 2)).set(n=0)
    assert (
        isinstance(explorable.error, ZeroDivisionError)
        and "ZeroDivisionError" in explorable.player.view_state["frame"]["caption"]
    )
    assert (explorable.set(n=2).caption, explorable.error) == ("0.5", None)
    pyplot.close("all")
    assert "Draw on ax" in ek.live(lambda ax: pyplot.plot(X)).caption and not pyplot.get_fignums()


def test_text_is_escaped_and_ids_are_unique(tmp_path):
    def draw(ax):
        ax.text(0, 0, "<b>#000000</b>")
        ax.plot(X, "o")
        return "<script>"

    explorable = ek.live(draw)
    explorable.save(tmp_path / "page.html")
    assert not re.search(
        "<b>|<script|<style", explorable.frame.picture.markup + explorable._repr_mimebundle_()["text/html"]
    )
    assert "&#35;000000" in explorable.frame.picture.markup and "currentColor" in explorable.frame.picture.markup
    ids = re.findall(' id="(@.*?)"', explorable.frame.picture.markup)
    assert (
        set(re.findall(r"url\(#(.*?)\)", explorable.frame.picture.markup)) <= set(ids) and len(set(ids)) == len(ids) > 0
    )
    assert (tmp_path / "page.html").read_text().count("<script") == 2


def test_mime_bundle_has_the_initial_frame_and_caption():
    bundle = ek.live(lambda ax, n=4: f"n is {n}", n=(1, 5))._repr_mimebundle_()
    assert bundle["image/png"].startswith("iVBOR") and bundle["text/plain"] == "n is 4"
    assert "<p>n is 4</p>" in bundle["text/html"]


def test_closed_explorable_reopens_when_displayed():
    external = widgets.IntSlider()
    explorable = ek.live(lambda ax, a, b=1: f"{a} {b}", a=external, b=(0, 3))
    explorable.close()
    assert [
        w.comm is None for w in (explorable, explorable.player, explorable.layout, explorable.controls["b"], external)
    ] == [True] * 4 + [False]
    assert (
        explorable._repr_mimebundle_()[WIDGET_MIME_TYPE]["model_id"] == explorable.model_id
        and explorable.set(b=2).player.comm
    )
