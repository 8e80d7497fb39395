"""A metric that is 0/0 is nan, and a warning gives the reason."""

import math

import pytest
from pytest import approx

import evalkit as ek


def test_zero_denominator_gives_nan_and_reason():
    actual, predicted = [1, 0, 0, 1, 0, 0], [0] * 6
    with pytest.warns(ek.UndefinedWarning, match="no case is predicted positive") as records:
        assert math.isnan(ek.precision(actual, predicted))
    assert records[0].filename == __file__
    assert (ek.recall(actual, predicted), ek.f1(actual, predicted)) == (0, 0)
    assert ek.precision(actual, predicted, undefined=0.0) == 0
    absent = ek.confusion_matrix([0] * 4, [0] * 4).counts(1)
    assert absent == ek.Counts(tp=0, fp=0, fn=0, tn=4) and math.isnan(absent.f1)
    assert "recall is undefined: no case is actually positive" in repr(absent)


def test_average_is_undefined_only_if_weighted_member_is():
    with pytest.warns(ek.UndefinedWarning, match="class 'c'"):
        assert math.isnan(ek.recall(list("aab"), list("acb"), average="macro", labels=list("abc")))
    assert ek.recall(list("aab"), list("acb"), average="weighted") == approx(2 / 3)
    assert ek.f1(list("ab"), list("ab"), average="macro", labels=list("abz")) == 1
