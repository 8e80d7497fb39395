"""The table that each result displays."""

import numpy as np
import pytest

import evalkit as ek

ACTUAL, SCORES = ek.simulate.scores(200)


def compute_naive_bayes_scores():
    mail = ek.datasets.load("spambase")
    return ek.models.NaiveBayes().fit(mail.X, mail.y).predict_proba(mail.X)[:, 1]


def split_words(text):
    return [line.split() for line in repr(text).splitlines()]


@pytest.mark.parametrize(
    "scores",
    [
        [0.99999, 0.99998, 0.99997, 0.99996],
        compute_naive_bayes_scores(),
        SCORES,
        SCORES.astype(np.float32),
        -SCORES * 1e-7,
        [10**12 + 1, 10**12, 7, -3],
        [np.inf, 123456.789, 123456.788, -np.inf],
    ],
)
def test_printed_threshold_reproduces_its_counts(scores):
    curve = ek.sweep(np.arange(len(scores)) % 2, scores)
    for threshold, tp, fp, *_ in curve.to_table().rows:
        counts = curve.at(float(threshold))
        assert (f"{counts.tp:,}", f"{counts.fp:,}") == (tp, fp)


def test_fold_tables_show_row_counts():
    y = [0] * 7 + [1] * 4
    folds = ek.kfold(y, 2, shuffle=False)
    assert split_words(folds)[2:] == [["1", "5", "6"], ["2", "6", "5"]]
    cv = ek.cross_validate(ek.models.Majority(), y, y, folds)
    assert split_words(cv)[2:] == [["1", "6", "0.667"], ["2", "5", "0.600"], ["pooled", "11", "0.636"]]


def test_calibration_table_shows_bins():
    curve = ek.calibration_curve([0, 0, 1, 1], [0.1, 0.2, 0.3, 0.9], bins=2)
    assert split_words(curve)[2:] == [["0.200", "0.333", "3"], ["0.900", "1.000", "1"]]


def test_sweep_table_shows_counts():
    assert split_words(ek.sweep([1, 0, 1, 0, 0], [0.9, 0.7, 0.7, 0.2, 0.2]))[2:] == [
        ["0.9", "1", "0", "1", "3", "1.000", "0.500", "0.000"],
        ["0.7", "2", "1", "0", "2", "0.667", "1.000", "0.333"],
        ["0.2", "2", "3", "0", "0", "0.400", "1.000", "1.000"],
    ]


def test_tables_show_invalid_predictions():
    matrix = ek.confusion_matrix(list("aabb"), ["a", "?", "b", "timeout"], sample_weight=[1, 0.5, 2, 0.25])
    assert "predicted (invalid)" in repr(matrix)
    assert split_words(matrix)[2:] == [["actual", "a", "1", "0", "0.5"], ["actual", "b", "0", "2", "0.25"]]
    assert "each a miss for its actual class: 0.75." in repr(matrix.per_class)
    assert "invalid on negatives 0.5" in repr(matrix.counts("b"))


def test_weighted_counts_are_shown_without_rounding_noise():
    counts = ek.confusion_matrix([1, 1, 1, 0], [1, 1, 0, 0], sample_weight=[0.1, 0.2, 0.4, 0.7]).counts()
    assert repr(counts).startswith("TP 0.3, FP 0, FN 0.4, TN 0.7 ")
