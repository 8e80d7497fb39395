"""Metrics by subgroup, and the test for a gap."""

import numpy as np
import pytest
from pytest import approx
from sklearn import metrics as sk

import evalkit as ek
from tests.metrics.helpers import generate_weights
from tests.reports.helpers import (
    get_pitfall_texts,
)

ACTUAL, SCORES = ek.simulate.scores(900, prevalence=0.4, separation=2.5)
SITES = np.array(["west", "east", "north"])[np.arange(900) % 3]


@pytest.mark.parametrize("options", [{}, {"sample_weight": generate_weights(900), "groups": np.arange(900) // 9}])
def test_subgroup_estimates_equal_report_on_its_rows(options):
    report = ek.report(ACTUAL, SCORES >= 0.5, SCORES, subgroups=SITES, **options)
    assert [subgroup[:2] for subgroup in report.subgroups] == [("east", 300), ("north", 300), ("west", 300)]
    for name, _, estimates in report.subgroups:
        rows = np.isin(SITES, name)
        expected = ek.report(
            ACTUAL[rows], SCORES[rows] >= 0.5, SCORES[rows], **{key: values[rows] for key, values in options.items()}
        )
        assert list(estimates) == ["accuracy", "precision", "recall", "specificity", "roc_auc"]
        for metric, estimate in estimates.items():
            assert estimate == approx(expected.measures[metric].estimate), metric
    assert report.pitfalls == []


def test_gap_names_metric_and_worst_subgroup():
    predicted = np.where(np.isin(SITES, "north"), 0.95, 0.5) <= SCORES
    recall = sk.recall_score(ACTUAL[np.isin(SITES, "north")], predicted[np.isin(SITES, "north")])
    assert (
        f"recall is {recall:.3f} for 'north'" in get_pitfall_texts(ACTUAL, predicted, subgroups=SITES)["subgroup gap"]
    )


def test_subgroup_without_weight_is_omitted():
    report = ek.report(ACTUAL, SCORES >= 0.5, subgroups=SITES, sample_weight=SITES != "east")
    assert [subgroup.name for subgroup in report.subgroups] == ["north", "west"]


@pytest.mark.parametrize(
    ("subgroups", "message"),
    [(range(900), "limit is 100"), (SITES[1:], "subgroups has 899"), ([None, *SITES[1:]], "subgroups has 1 missing")],
)
def test_invalid_subgroups_are_refused(subgroups, message):
    with pytest.raises(ValueError, match=message):
        ek.report(ACTUAL, ACTUAL, subgroups=subgroups)
