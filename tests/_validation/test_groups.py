"""Dependent rows are declared with `groups=`, or attached to the columns of a cross-validation."""

import pickle
from functools import partial

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from tests.model_selection.helpers import NAIVE_BAYES, X, Y, cross_validate_repeatedly

GROUPS = np.arange(200) // 5


@pytest.fixture
def cv():
    return ek.cross_validate(NAIVE_BAYES, X, Y, 4, groups=GROUPS)


def test_whole_columns_keep_their_groups(cv):
    actual, predicted = np.array(cv.actual), np.array(cv.predicted)
    for columns in [
        (cv.actual, predicted),
        (actual, cv.predicted),
        (actual, None, cv.scores()),
        (actual, None, cv.probabilities),
    ]:
        assert ek.report(*columns).groups == 40
    assert ek.compare(actual, predicted, cv.predicted).cases == 40
    assert ek.bootstrap_interval(ek.f1, cv.actual, cv.predicted) == ek.bootstrap_interval(
        ek.f1, actual, predicted, groups=GROUPS
    )
    assert ek.report(cv.actual, cv.predicted, groups=GROUPS // 2).groups == 20


@pytest.mark.parametrize(
    "transform",
    [
        np.array,
        list,
        lambda column: column.take(np.arange(200)[::-1]),
        lambda column: column[::-1],
        lambda column: column[:100],
    ],
)
def test_derived_columns_have_no_groups(cv, transform):
    report = ek.report(*map(transform, (cv.actual, cv.predicted, cv.scores())))
    assert report.groups == report.rows


def test_mutated_columns_have_no_groups(cv):
    scores = cv.scores()
    for column in (cv.actual, cv.predicted, scores):
        column.sort()
    assert ek.report(cv.actual, cv.predicted, scores).groups == 200


@pytest.mark.parametrize("copy_column", [np.array, list, pd.Series, lambda column: pickle.loads(pickle.dumps(column))])
def test_copied_repeats_are_refused_without_groups(copy_column):
    cv = cross_validate_repeatedly(NAIVE_BAYES, 3)
    actual, predicted = copy_column(cv.actual), copy_column(cv.predicted)
    for function in (ek.report, partial(ek.compare, b=actual), partial(ek.bootstrap_interval, ek.accuracy)):
        with pytest.raises(ValueError, match="3 copies.*200 labels.*groups="):
            function(actual, predicted)
    assert ek.report(actual, predicted, groups=cv.groups).groups == 200
    assert ek.report(actual, predicted, groups=range(600)).groups == 600


@pytest.mark.parametrize("actual", [[0, 1] * 100, [0] * 100 + [1] * 100, list(range(26)) * 8, [0] * 200])
def test_balanced_design_is_not_refused_as_repeats(actual):
    assert ek.report(actual, actual).groups == len(actual)


@pytest.mark.parametrize(
    ("groups", "message"),
    [
        ([1, None, 2, 2], "groups has 1 missing"),
        ([1, "a", 2, 2], "groups mixes"),
        ([1, 2], "groups has 2"),
        (pd.Series(pd.to_datetime(["2020-01-01", None] * 2)), "groups has 2 missing"),
    ],
)
def test_invalid_groups_are_refused(groups, message):
    with pytest.raises(ValueError, match=message):
        ek.report([0, 1, 0, 1], [0, 1, 1, 1], groups=groups)
