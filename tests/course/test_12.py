import re

import pytest
from sklearn import metrics

import evalkit as ek

from .running import run_lesson

GIVEN = set()
CALLS = re.compile(r"evalkit:\*\* `(.+)`\n- \*\*scikit-learn:\*\* `(.+)`")


def worked():
    return {}


def test_the_two_calls_in_each_metrics_cell_agree():
    y, s = ek.simulate.scores(300, prevalence=0.3)
    names = vars(metrics) | {"ek": ek, "y": y, "s": s, "p": (s >= 0.5).astype(int)}
    pairs = [found.groups() for cell in run_lesson("12").cells if (found := CALLS.search(cell.source))]
    assert len(pairs) == 17
    for ours, theirs in pairs:
        assert eval(ours, names) == pytest.approx(eval(theirs, names), abs=1e-12), ours


def test_the_contents_lead_to_every_metric():
    first, *rest = run_lesson("12").cells
    headings = [cell.source.split("\n")[0].removeprefix("## ") for cell in rest if CALLS.search(cell.source)]
    assert re.findall(r"\]\(#(.+?)\)", first.source) == [heading.replace(" ", "-") for heading in headings]
