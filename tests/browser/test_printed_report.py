"""An HTML report fits the width of an A4 page."""

import numpy as np
import pandas as pd
import pytest

import evalkit as ek

PRINTABLE_WIDTH = 680  # CSS pixels in 210 mm, less two margins of 15 mm
LONG_NAMES = ["gradient_boosting_depth12_" * 5, "Logistic regression with an elastic net penalty " * 3, "W" * 120]


def find_overflowing_tags(page, report):
    page.set_viewport_size({"width": PRINTABLE_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    page.set_content(report.to_html())
    return page.evaluate(
        """width => [...document.querySelectorAll("main, main *")]
            .filter(node => node.getBoundingClientRect().right > width + 1 || node.scrollWidth > node.clientWidth + 1)
            .map(node => node.tagName)""",
        PRINTABLE_WIDTH,
    )


@pytest.mark.parametrize("role", ["model", "subgroup"])
def test_long_names_do_not_overflow_the_page(page, role):
    rng = np.random.default_rng(0)
    actual = np.tile(rng.integers(0, 2, 100), len(LONG_NAMES))
    frame = pd.DataFrame({role: np.repeat(LONG_NAMES, 100), "actual": actual, "score": rng.normal(actual)})
    report = ek.report(ek.read_predictions(frame, id="none"), threshold=0.5, fp_cost=1, fn_cost=5)
    assert find_overflowing_tags(page, report) == []
    assert page.get_by_role("table").filter(has_text=LONG_NAMES[-1]).count() == 1


@pytest.mark.parametrize("class_count", [6, 7, 13, 20, 30])
def test_confusion_matrix_does_not_overflow_the_page(page, class_count):
    labels = [f"class_with_a_long_name_{index}" for index in range(class_count)]
    actual, predicted = np.random.default_rng(0).choice(labels, (2, 20_000))
    assert find_overflowing_tags(page, ek.report(actual, predicted)) == []
