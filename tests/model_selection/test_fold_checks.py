"""Validation of the `folds` argument."""

import numpy as np
import pytest
from sklearn.model_selection import (
    GroupKFold,
)

import evalkit as ek
from evalkit.model_selection import fold_checks
from tests.model_selection.helpers import NAIVE_BAYES, NEAREST_NEIGHBOR, X, Y


@pytest.mark.parametrize(
    ("folds", "message"),
    [
        ([([0, 1, 2], [2, 3])], "trains and tests on row 2"),
        (([0, 1], [2, 3]), "not a .train, test. pair"),
        ([], "no "),
        (2.5, "whole number"),
    ],
)
def test_invalid_folds_are_refused(folds, message):
    with pytest.raises(ValueError, match=message):
        ek.cross_validate(NEAREST_NEIGHBOR, [0, 1, 2, 3], [0, 1, 0, 1], folds)


def test_only_long_run_prints_progress(monkeypatch, capsys):
    X, y = ek.simulate.clouds(20)
    ek.cross_validate(NEAREST_NEIGHBOR, X, y, 4)
    assert capsys.readouterr().err == ""
    monkeypatch.setattr(fold_checks, "PROGRESS_DELAY_SECONDS", -1)
    ek.cross_validate(NEAREST_NEIGHBOR, X, y, 4)
    assert capsys.readouterr().err.endswith("fold 4 of 4\n")


def test_groups_reach_splitter_and_cannot_span_folds():
    groups = np.arange(200) % 8
    for folds in (GroupKFold(4), 4):
        cv = ek.cross_validate(NAIVE_BAYES, X, Y, folds, groups=groups)
        assert all(len(set(cv.fold[groups == group])) == 1 for group in range(8))
    with pytest.raises(ValueError, match="the group of row"):
        ek.cross_validate(NAIVE_BAYES, X, Y, ek.kfold(Y, 4), groups=groups)
