"""Weights, groups, subgroups, costs and unused columns, from the file to the report."""

import numpy as np
import pytest

import evalkit as ek
from tests.io.helpers import BINARY, FOLD, assert_refused, create_features, read_table

WEIGHTS = create_features().age / 10
SITES = np.array(["north", "south"])[create_features().sex]
PATIENTS = np.arange(300) // 3


@pytest.mark.parametrize(
    ("columns", "options", "expected_options"),
    [
        ({"sample_weight": WEIGHTS}, {}, {"sample_weight": WEIGHTS}),
        ({"sample_weight": WEIGHTS}, {"weight": "none"}, {}),
        ({"exposure": WEIGHTS}, {"weight": "exposure"}, {"sample_weight": WEIGHTS}),
        ({"patient_id": PATIENTS}, {}, {"groups": PATIENTS}),
        ({"family": PATIENTS}, {"group": "family"}, {"groups": PATIENTS}),
        ({"subgroup": SITES}, {}, {"subgroups": SITES}),
        ({"site": SITES}, {"subgroup": "site"}, {"subgroups": SITES}),
        ({}, {"fp_cost": 1, "fn_cost": 20}, {"fp_cost": 1, "fn_cost": 20}),
        ({"amount": WEIGHTS}, {"fp_cost": 2.5, "fn_cost": "amount"}, {"fp_cost": 2.5, "fn_cost": WEIGHTS}),
    ],
)
def test_report_equals_direct_call(columns, options, expected_options):
    report = ek.report(read_table(BINARY.assign(**columns), **options)).to_dict()
    expected = ek.report(BINARY.actual, BINARY.predicted, BINARY.score, **expected_options).to_dict()
    for key in ("metrics", "subgroups", "groups", "matrix"):
        assert report[key] == expected[key]


def test_bare_weight_beside_features_needs_option():
    frame = BINARY.assign(height=180, weight=WEIGHTS)
    assert_refused(frame, "weight")
    assert read_table(frame, weight="none").report_options == {}


def test_missing_group_is_refused():
    assert_refused("patient,label,pred\n1,a,a\n1,b,a\nNA,b,b\n", "group", "Line 4")


def test_unused_column_pitfall():
    frame = BINARY.assign(site=SITES, predicted=np.where(SITES == "north", BINARY.actual, BINARY.predicted))
    report = ek.report(read_table(frame.assign(correct=frame.actual == frame.predicted, batch=FOLD)))
    [text] = [pitfall.text for pitfall in report.pitfalls if pitfall.name == "unused column"]
    assert "'site'" in text
