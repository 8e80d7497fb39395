"""Hold-out, k-fold and time-ordered splits."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import (
    GroupKFold,
    TimeSeriesSplit,
)

import evalkit as ek
from tests.model_selection.helpers import NAIVE_BAYES, X, Y


@pytest.mark.parametrize(("n", "gap"), [(3, 0), (8, 2)])
def test_time_splits_with_empty_set_are_refused(n, gap):
    with pytest.raises(ValueError, match="too few"):
        ek.time_splits([0] * n, 3, gap=gap)


@pytest.mark.parametrize(("n", "k", "gap"), [(23, 4, 0), (100, 5, 3)])
def test_time_splits_match_sklearn(n, k, gap):
    reference_splits = TimeSeriesSplit(k, gap=gap).split(np.zeros(n))
    for result, reference in zip(ek.time_splits(np.zeros(n), k, gap=gap), reference_splits, strict=True):
        assert [part.tolist() for part in result] == [part.tolist() for part in reference]


@pytest.mark.parametrize("seed", range(20))
def test_kfold_and_holdout_are_stratified(seed):
    rng = np.random.default_rng(seed)
    k = int(rng.integers(2, 8))
    y = rng.permutation(np.repeat([0, 1, 2], rng.integers(k, 60, 3)))
    folds = ek.kfold(y, k, seed=seed, shuffle=seed % 2 == 0)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(len(y)))
    assert all(sorted([*train, *test]) == list(range(len(y))) for train, test in folds)
    fractions = np.array([np.bincount(y[test]) for _, test in folds])
    assert np.ptp(fractions, axis=0).max() <= 1 and np.ptp(fractions.sum(axis=1)) <= 1
    train, test = ek.holdout(y, 0.3, seed=seed)
    assert len(test) == round(0.3 * len(y)) and sorted([*train, *test]) == list(range(len(y)))
    assert np.abs(np.bincount(y[test], minlength=3) - np.bincount(y) * len(test) / len(y)).max() < 1


def test_seed_determines_folds():
    y = [0, 1] * 20
    assert ek.kfold(y, 4, seed=1).fold_of.tolist() == ek.kfold(np.array(y), 4, seed=1).fold_of.tolist()
    assert ek.kfold(y, 4, seed=1).fold_of.tolist() != ek.kfold(y, 4, seed=2).fold_of.tolist()
    assert ek.kfold(y[:6], 3, shuffle=False, stratify=False).fold_of.tolist() == [0, 0, 1, 1, 2, 2]


def test_unstratified_folds_are_independent_of_data_seed():
    def is_even(seed):
        _, y = ek.simulate.clouds(100, prevalence=0.1, seed=seed)
        return all(y[test].sum() == 1 for _, test in ek.kfold(y, seed=seed, stratify=False))

    assert not any(map(is_even, range(20)))


@pytest.mark.parametrize(
    "convert",
    [
        np.asarray,
        pd.Series,
        list,
        lambda dates: dates.date,
        lambda dates: pd.Series(dates.tz_localize("UTC")),
        lambda dates: dates.to_period("D"),
        lambda dates: np.asarray(dates, "M8[ns]"),
    ],
)
def test_dates_are_accepted_as_groups(convert):
    days = np.arange(200) // 10
    groups = convert(pd.to_datetime(days, unit="D"))
    assert ek.kfold(Y, 4, groups=groups).fold_of.tolist() == ek.kfold(Y, 4, groups=days).fold_of.tolist()
    assert ek.cross_validate(NAIVE_BAYES, X, Y, GroupKFold(4), groups=groups).report().groups == 20
