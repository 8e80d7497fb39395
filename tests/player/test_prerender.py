"""Frames that are rendered in advance, for a page or a slide."""

import json
import re

import pytest
from bs4 import BeautifulSoup
from matplotlib import pyplot

import evalkit as ek
from evalkit.player import prerender
from tests.course.running import PATHS, run_lesson

SLIDE_SIZE = 984, 440


def get_frame_data(explorable, **options):
    return json.loads(BeautifulSoup(explorable.render_html(**options), "html.parser").script.string)


def compute_min_font_pixels(markup, box):
    """Return the smallest font size in `markup`, with `box` scaled to fit a slide."""
    return min(map(float, re.findall(r"font-size:([\d.]+)px", markup))) * min(
        SLIDE_SIZE[0] / box[2], SLIDE_SIZE[1] / box[3]
    )


def measure_explorable_font(explorable):
    data = get_frame_data(explorable, projector=True)
    explorable.reset()  # other tests look at the lessons' figures
    (frames,) = data["frameSets"]
    layers = ["".join(data["fragments"][index] for index in layer) for layer in data["layers"]]
    return min(
        compute_min_font_pixels("".join(layers[layer] for layer in frame["layers"]), frame["box"]) for frame in frames
    )


def measure_figure_font(figure):
    html = prerender.render_slide_svg(figure)
    return compute_min_font_pixels(
        html, [float(number) for number in BeautifulSoup(html, "html.parser").svg["viewbox"].split()]
    )


@pytest.mark.parametrize("key", [key for key, path in PATHS.items() if "ek-still" in path.read_text(encoding="utf-8")])
def test_every_lesson_frame_is_legible_on_a_slide(key):
    assert min(map(measure_explorable_font, run_lesson(key).explorables), default=20) >= 20


@pytest.mark.parametrize(
    "draw",
    [
        lambda ax, n: ax.plot([0, n]),
        lambda ax, n: ax.set_xlabel("small print", size=9 - n),
        lambda ax, n: ax.text(1, 0.5, "sticks out " * 2 * (n == 2)),
        lambda ax, n: ax.figure.colorbar(ax.imshow([[0, n]])),
    ],
)
def test_explorable_is_resized_for_a_slide_and_restored(draw):
    explorable = ek.live(draw, figsize=(12, 6), n=(1, 3))
    before = explorable.frame.picture
    assert 20 <= measure_explorable_font(explorable) < 21
    assert explorable.reset().frame.picture == before


SWEEP = ek.sweep(*ek.simulate.scores(200, seed=0))
PLOTS = {
    "matrix": lambda: ek.plot.confusion_matrix(SWEEP.at(0.5)),
    "ten classes": lambda: ek.plot.confusion_matrix(ek.confusion_matrix(range(10), range(10))),
    "threshold": lambda: ek.plot.threshold(SWEEP, 0.5),
    "ROC curve": lambda: ek.plot.roc_curve(SWEEP),
    "PR curve": lambda: ek.plot.pr_curve(SWEEP),
    "folds": lambda: ek.plot.folds(ek.kfold([0, 1] * 50, k=10)),
    "plain pyplot": lambda: pyplot.subplots(2, 2, figsize=(12, 8))[1][0, 0],
}


@pytest.mark.parametrize("name", PLOTS)
def test_figure_is_legible_on_a_slide_and_restored(name):
    figure = PLOTS[name]().figure
    before = figure.canvas, figure.dpi, figure.get_size_inches().tolist()
    assert measure_figure_font(figure) >= 20
    assert (figure.canvas, figure.dpi, figure.get_size_inches().tolist()) == before
    pyplot.close(figure)


def test_slide_svgs_have_descriptions_and_unique_ids():
    roc, pr = (
        BeautifulSoup(prerender.render_slide_svg(PLOTS[n]().figure), "html.parser") for n in ("ROC curve", "PR curve")
    )
    pyplot.close("all")
    assert roc.select_one("svg.ek-slide-picture[role=img]")["aria-label"].startswith("ROC curve for class 1")
    ids = [element["id"] for still in (roc, pr) for element in still.select("[id]")]
    assert len(set(ids)) == len(ids) > 0


def test_subsampling_keeps_ends_current_value_and_numbers_in_prose():
    explorable = ek.live(
        lambda ax, a=0.13, b=0.5, menu="x": None, a=(0, 0.99, 0.01), b=(0, 0.99, 0.01), menu=["x", "y"]
    )
    a, b, menu = prerender.subsample_options(
        list(explorable.control_options.values()), "Set it to 0.37, then to 41%.", 2000
    )
    assert len(a) * len(b) * len(menu) <= 2000 and {0, 13, 37, 41, 99} <= set(a) and menu == [0, 1]


def test_single_slider_and_standalone_page_have_a_higher_frame_limit():
    def count_options(explorable, **options):
        return [control["count"] for control in get_frame_data(explorable, **options)["controls"]]

    assert count_options(ek.live(lambda ax, a: None, figsize=(3, 2), a=(1, 400))) == [400]
    pair = ek.live(lambda ax, a, b: None, figsize=(3, 2), a=(1, 20), b=(1, 20))
    assert count_options(pair, standalone=True) == [20, 20] and count_options(pair) == [11, 20]
