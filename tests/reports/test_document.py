"""A report as text, HTML and JSON."""

import base64
import math
from xml.etree import ElementTree

import numpy as np
import pytest
from bs4 import BeautifulSoup

import evalkit as ek
from tests.metrics.helpers import generate_weights
from tests.reports.helpers import (
    assert_renders_cleanly,
)

SPECIAL_LABELS = ["<b>", "$5-$10", "_x", "猫", 'a"#000000 id="x"']


def test_labels_are_escaped_in_page_and_figures():
    report = ek.report(SPECIAL_LABELS * 2, SPECIAL_LABELS * 2, range(10), positive="<b>")
    page = BeautifulSoup(report.to_html(), "html.parser")
    assert set(SPECIAL_LABELS) <= {cell.text for cell in page.find_all("th")}
    assert not page.find_all(["script", "link"]) and all(not tag.find("b") for tag in page.find_all(["th", "td"]))
    figures = [ElementTree.fromstring(base64.b64decode(img["src"].split(",")[1])) for img in page.find_all("img")]
    assert len(figures) == 3 and set(SPECIAL_LABELS) <= set(figures[0].itertext())
    assert "\x1b" not in repr(ek.report(["\x1b[2J", "a"], ["a", "a"]))


@pytest.mark.parametrize(
    "options",
    [
        {"groups": np.zeros(120)},
        {"groups": np.arange(120) % 3, "subgroups": np.arange(120) % 2},
        {"sample_weight": generate_weights(120) * 1e-6, "fp_cost": 0, "fn_cost": 0},
        {"sample_weight": np.arange(120) >= 60, "fp_cost": 1, "fn_cost": np.arange(120)},
        {"sample_weight": np.arange(120) == 1, "subgroups": np.arange(120) % 2},
        {"subgroups": np.minimum(np.arange(120), 2), "fp_cost": 1, "fn_cost": 5},
    ],
)
def test_degenerate_designs_render_without_nan(options):
    actual = np.repeat([0, 1], 60)
    scores = np.r_[-math.inf, np.random.default_rng(0).normal(actual[1:-1]), math.inf]
    predicted = np.where(np.arange(120) % 10, scores > 0.5, -9)
    assert_renders_cleanly(ek.report(actual, predicted, scores, **options))


def test_subgroup_names_and_invalid_predictions_are_escaped():
    actual = np.repeat(["a", "b"], 100)
    names = ["<script>x</script>", "$5-$10 `x` lesson 3\x1b[2J"]
    is_first = np.arange(200) % 2 == 0
    report = ek.report(actual, np.where(is_first, actual, "<b>no</b>"), subgroups=np.where(is_first, *names))
    assert {"invalid", "subgroup gap"} <= {pitfall.name for pitfall in report.pitfalls}
    page = BeautifulSoup(report.to_html(), "html.parser")
    assert names[0] in page.text and "<b>no</b>" in page.text
    assert not page.find("script") and not page.find("b", string="no")
    assert "\x1b" not in repr(report) + page.text
