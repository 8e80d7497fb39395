"""The counts of binary classification."""

import numpy as np
import pytest

import evalkit as ek


def test_counts_cannot_overflow():
    table = np.array([[90_000, 30_000], [30_000, 90_000]], dtype=np.int32)
    assert ek.ConfusionMatrix.from_table(table, labels=[0, 1], rows="actual").counts().mcc == 0.5
    assert ek.mcc(np.repeat([0, 0, 1, 1], table.flat), np.repeat([0, 1, 0, 1], table.flat)) == 0.5
    count = np.uint8(200)
    assert ek.Counts(tp=count, fp=count, fn=count, tn=count).total == 800
    with pytest.raises(ValueError, match="fp is a count"):
        ek.Counts(tp=1, fp=-1, fn=0, tn=0)


def test_counts_can_be_summed():
    total = sum([ek.Counts(tp=1, fp=2, fn=3, tn=4), ek.Counts(tp=10, fp=20, fn=30, tn=40)])
    assert total == ek.Counts(tp=11, fp=22, fn=33, tn=44) and total.prevalence == 44 / 110
