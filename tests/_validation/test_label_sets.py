"""Validation of multilabel data."""

import numpy as np
import pandas as pd
import pytest

import evalkit as ek


def test_empty_sets_require_labels():
    with pytest.raises(ValueError, match="labels="):
        ek.accuracy([set()], [set()])
    assert ek.accuracy([set()], [set()], labels=np.array([1, 2])) == 1


def test_sets_in_series_are_accepted():
    actual, predicted = pd.Series([{"tax", "law"}, {"art"}]), pd.Series([{"tax"}, {"art"}])
    assert ek.recall(actual, predicted, average="micro") == 2 / 3
