"""A report lists the pitfalls that apply, and no others."""

import json
from pathlib import Path

import numpy as np
import pytest
from bs4 import BeautifulSoup
from pytest import approx
from scipy import stats

import evalkit as ek
from evalkit._display.rendering import LESSONS
from tests.reports.helpers import (
    expand_table,
    get_pitfall_names,
    get_pitfall_texts,
)

ACTUAL, SCORES = ek.simulate.scores(2000, prevalence=0.3)


@pytest.mark.parametrize(
    ("table", "name", "phrase"),
    [
        (
            [[10, 50], [5, 35]],
            "baseline",
            "No more accurate than the baseline: it gets 45 right, and always answering 0 gets 60.",
        ),
        ([[55, 5], [33, 7]], "baseline", "Not clearly more accurate than the baseline: it gets 62 right"),
        ([[158, 2], [30, 10]], "misses", "of 0.840 hides that most cases of 1 are missed: it finds 10 of the 40"),
        ([[300, 60], [5, 35]], "false alarms", "of the 95 cases predicted 1, 60 are not."),
        ([[25, 4], [2, 10]], "too few", ": 12 of the positive class 1, 29 of the negative class."),
        ([[25, 5, 0], [0, 20, 9], [1, 1, 5]], "too few", ": 7 of 2, 29 of 1."),
        ([[50, 0, 0], [0, 40, 0], [30, 0, 0]], "never predicted", ": 2."),
        ([[50, 0, 0], [0, 40, 0], [30, 0, 0]], "undefined", ": precision for 2."),
        ([[50, 0, 1], [0, 40, 0], [10, 0, 0]], "never found", ": 2."),
        ([[50, 0, 1], [0, 40, 0], [0, 0, 0]], "invalid", "1 of 91 rows, an invalid rate of 0.011. They are 2."),
    ],
)
def test_pitfall_quotes_correct_counts_and_classes(table, name, phrase):
    assert phrase in get_pitfall_texts(*expand_table(table))[name]


def test_listed_class_that_is_only_predicted_is_reported():
    pitfalls = get_pitfall_texts(*expand_table([[50, 0, 1], [0, 40, 0]]), labels=[0, 1, 2])
    assert set(pitfalls) == {"never actual", "undefined"}
    assert ": 2." in pitfalls["never actual"]


def test_listed_class_without_rows_is_no_pitfall():
    assert get_pitfall_texts(*expand_table([[50, 2], [3, 40]]), labels=[0, 1, 2]) == {}


def test_class_probabilities_are_not_reported_as_confidence():
    rng = np.random.default_rng(0)
    probabilities = rng.uniform(0.5, 1, 400)  # a common class, so that none is under a half
    actual = rng.random(400) < probabilities
    for predicted in (None, probabilities >= 0.7, probabilities < 0.7, probabilities >= 0.5):
        assert "confidence" not in get_pitfall_texts(actual, predicted, probabilities)


def test_scores_that_reach_one_are_not_hard_labels():
    assert "hard labels" not in get_pitfall_texts([1, 1, 0, 0], scores=[1, 0.5, 0.5, 0])


@pytest.mark.parametrize("seed", range(10))
def test_good_model_on_large_sample_has_no_pitfall(seed):
    actual, scores = ek.simulate.scores(2000, prevalence=0.1 + 0.08 * seed, separation=2.5, seed=seed)
    assert (
        get_pitfall_names(actual, scores >= 0.5, scores) == get_pitfall_names(actual, scores=scores * 80 - 9) == set()
    )


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ((ACTUAL, ACTUAL[::-1]), {"baseline"}),
        ((ACTUAL, ACTUAL * 0), {"baseline", "never predicted", "undefined"}),
        ((ACTUAL[:50], ACTUAL[:50]), {"too few"}),
        ((ACTUAL, None, -SCORES), {"backwards"}),
        ((ACTUAL, None, SCORES[::-1]), {"guessing"}),
        ((ACTUAL, None, SCORES >= 0.5), {"hard labels"}),
        ((ACTUAL, SCORES >= 0.5, np.maximum(SCORES, 1 - SCORES)), {"confidence"}),
        ((ACTUAL, np.where(SCORES > 0.99, 2, ACTUAL)), {"invalid"}),
        (([0] * 40, [0] * 40, SCORES[:40]), {"baseline", "too few", "undefined"}),
    ],
)
def test_each_pitfall_is_reported(columns, expected):
    assert get_pitfall_names(*columns) == expected
    report = ek.report(*columns)
    assert all(pitfall.lesson in repr(report) for pitfall in report.pitfalls)
    assert "nan" not in repr(report) + BeautifulSoup(report.to_html(), "html.parser").text
    json.dumps(report.to_dict(), allow_nan=False)


def test_class_without_true_positive_is_reported():
    actual = np.repeat([0, 1, 2], 100)
    predicted = np.r_[np.repeat([0, 2, 1, 0], [95, 5, 100, 100])]
    assert get_pitfall_names(actual, predicted) == {"never found"}


def test_confidence_is_not_used_as_class_score():
    X, y = ek.simulate.clouds(600)
    y = y + (X[:, 0] > 1)
    model = ek.models.NaiveBayes().fit(X, y)
    confidence = model.predict_proba(X).max(axis=1)
    for scores in (confidence, 100 * confidence):
        report = ek.report(y, model.predict(X), scores, positive=1)
        assert report.pitfalls[0].name == "confidence" and "roc_auc" not in report.measures
    assert "confidence" in get_pitfall_names(y, scores=confidence, positive=1)
    assert "confidence" not in get_pitfall_names(y, model.predict(X), model.predict_proba(X), positive=1)


def test_linked_lessons_exist():
    assert all((Path(__file__).parents[2] / "notebooks" / f"{name}.ipynb").exists() for name in LESSONS)


@pytest.mark.parametrize(
    ("weights", "rate", "rate_name"),
    [(None, 1 / 3, "an invalid rate"), (np.tile([1, 0.5, 0.5], 100), 1 / 2, "a weighted invalid rate")],
)
def test_invalid_rate_is_reported(weights, rate, rate_name):
    actual = np.repeat(["cat", "dog", "fox"], 100)
    predicted = [label if index % 3 else f"answer {index}" for index, label in enumerate(actual)]
    report = ek.report(actual, predicted, sample_weight=weights)
    assert list(report.classes) == ["cat", "dog", "fox"]
    assert report.to_dict()["invalid_rate"] == approx(rate)
    assert [pitfall.name for pitfall in report.pitfalls] == ["invalid"]
    assert f"100 of 300 rows, {rate_name} of {rate:.3f}" in report.pitfalls[0].text
    assert "97 more" in report.pitfalls[0].text


def test_calibration_pitfall_applies_until_weights_restore_prevalence():
    actual, scores = ek.simulate.scores(6000, prevalence=0.5)
    rows = np.flatnonzero((actual == 0) | (np.arange(6000) % 20 == 0))
    actual, scores = actual[rows], scores[rows]
    text = get_pitfall_texts(actual, scores=scores)["calibration"]
    assert f"is {scores.mean():.3f} but the proportion of 1 is {actual.mean():.3f}" in text
    assert "calibration" not in get_pitfall_names(actual, scores=scores, sample_weight=np.where(actual, 20, 1))
    assert "calibration" not in get_pitfall_names(actual, scores=stats.norm.ppf(scores))


def test_overconfident_scores_with_correct_mean_are_miscalibrated():
    actual, scores = ek.simulate.scores(2000, prevalence=0.5, separation=1)
    assert get_pitfall_names(actual, scores=scores**5 / (scores**5 + (1 - scores) ** 5)) == {"calibration"}
