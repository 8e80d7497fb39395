"""Splits with rare classes and with groups."""

import numpy as np
import pytest

import evalkit as ek
from tests.model_selection.helpers import NEAREST_NEIGHBOR


def test_holdout_keeps_its_size_with_rare_classes():
    y = np.repeat(list("abcdef"), [20, 20, 2, 2, 2, 2])
    for seed in range(20):
        train, test = ek.holdout(y, 6 / 48, seed=seed)
        assert len(test) == 6 and set(y[test]) == set(y[train]) == set(y)


def test_unequal_groups_give_balanced_folds():
    groups = np.repeat(range(5), [1, 1, 1, 3, 6])
    assert [len(test) for _, test in ek.kfold([0] * 12, 2, groups=groups)] == [6, 6]
    assert sorted(len(test) for _, test in ek.kfold([0] * 12, 5, groups=groups)) == [1, 1, 1, 3, 6]


@pytest.mark.parametrize("seed", range(10))
def test_groups_are_not_split_and_rare_classes_are_spread(seed):
    groups = np.random.default_rng(seed).permutation(np.repeat(np.arange(30), 4))
    y = groups < 5
    for train, test in ek.kfold(y, 5, groups=groups.astype(str), seed=seed):
        assert not set(groups[train]) & set(groups[test])
        assert (y[test].sum(), len(test)) == (4, 24)


def test_class_smaller_than_fold_count_is_refused():
    with pytest.raises(ValueError, match="class 1 has only 2 rows.*k=5"):
        ek.cross_validate(NEAREST_NEIGHBOR, list(range(10)), [0] * 8 + [1] * 2, folds=5)


@pytest.mark.parametrize(("sizes", "fraction"), [((97, 3), 0.2), ((97, 3), 0.9), ((90, 2, 3, 2, 3), 0.1)])
def test_holdout_puts_rare_class_in_both_sets(sizes, fraction):
    y = np.repeat(range(len(sizes)), sizes)
    for seed in range(200):
        train, test = ek.holdout(y, fraction, seed=seed)
        assert set(y[train]) == set(y[test]) == set(y) and len(test) == round(100 * fraction)
        assert sorted([*train, *test]) == list(range(100))


def test_single_row_class_is_in_training_set_with_warning():
    for seed in range(20):
        with pytest.warns(UserWarning, match="'lone' in both"):
            assert 0 in ek.holdout(["lone", *"ab" * 10], 0.5, seed=seed)[0]
