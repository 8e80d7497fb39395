import numpy as np
import pytest

import evalkit as ek


def test_table_counts_each_combination():
    a, b = np.repeat([[1, 1], [1, 0], [0, 1], [0, 0]], [9, 5, 2, 3], axis=0).T
    result = ek.mcnemar(np.ones(19), a, b)
    assert (result.both_right, result.only_a, result.only_b, result.both_wrong) == (9, 5, 2, 3)


def test_identical_models_give_p_value_of_one():
    assert ek.mcnemar([0, 1, 1], [0, 1, 0], [0, 1, 0]).p_value == 1


def test_invalid_prediction_is_an_error():
    result = ek.mcnemar(list("aab"), ["a", "?", "b"], ["a", "a", "!"])
    assert (result.both_right, result.only_a, result.only_b) == (1, 1, 1)


def test_dependent_rows_are_refused():
    actual = np.tile(np.random.default_rng(0).integers(2, size=40), 3)
    with pytest.raises(ValueError, match="3 copies"):
        ek.mcnemar(actual, actual, 1 - actual)
    with pytest.raises(ValueError, match="40 groups"):
        ek.mcnemar(actual, actual, 1 - actual, groups=np.arange(120) % 40)
    assert ek.mcnemar(actual, actual, 1 - actual, groups=range(120)).only_a == 120
