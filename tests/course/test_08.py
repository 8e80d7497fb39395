import re
from math import comb

import numpy as np
import pytest

import evalkit as ek
from evalkit.course import lesson08
from evalkit.course.lesson08 import BEFORE, INSIDE

from .running import run_lesson

GIVEN = {"85%", "90%", "91%"}


def mean_shown(**settings):
    picture = run_lesson("08").explorables[0].reset().set(**settings)
    mean = picture.renderer.figure.axes[1].lines[-1].get_xdata().mean()
    picture.reset()
    return mean


def worked():
    one, twenty, two_hundred = lesson08.expected_best([1, 20, 200]) / 100
    return {
        "80%": mean_shown(features_kept=5),
        "0.9%": 1 - mean_shown(features_kept=100),
        "51.3%": 1 - mean_shown(features_kept=100, chosen=INSIDE),
        "50%": one,
        "95%": 1 - 0.05,
        "50.0%": one,
        "59.3%": twenty,
        "63.6%": two_hundred,
        "0.028": sum(comb(100, right) for right in range(60, 101)) / 2**100,
    }


def test_selecting_before_the_split_finds_skill_in_other_noise_too():
    runs = [lesson08.selection_accuracies(seed) for seed in range(50, 100)]
    means = {way: np.mean([run[way] for run in runs], axis=0) for way in (BEFORE, INSIDE)}
    assert np.mean([run[BEFORE][99] > 0.9 for run in runs]) > 0.95
    assert 1 - means[BEFORE][99] < 0.06
    assert 0.44 < 1 - means[INSIDE][99] < 0.58
    assert means[BEFORE][0] > 0.57 and means[BEFORE][4] > 0.75
    assert abs(means[INSIDE] - 0.5).max() < 0.05


@pytest.mark.parametrize("kept", [1, 5, 100])
def test_the_running_sum_agrees_with_fitting_each_model(kept):
    names = run_lesson("08").names
    X, y, strongest, cv_accuracy = (names[name] for name in ("X", "y", "strongest", "cv_accuracy"))
    inside = [cv_accuracy(X[:, strongest(X[a], y[a])[:kept]], y, [(a, b)]) for a, b in ek.kfold(y, k=5)]
    quick = lesson08.selection_accuracies(0)
    assert quick[BEFORE][kept - 1] == cv_accuracy(X[:, strongest(X, y)[:kept]], y)
    assert quick[INSIDE][kept - 1] == pytest.approx(np.mean(inside))


def test_the_selection_picture_at_the_settings_named():
    picture = run_lesson("08").explorables[0].reset()
    assert "Keeping 1 of" in picture.caption
    assert re.search("error 0.9%.*from 94% to 100%", picture.set(features_kept=100).caption)
    assert "accuracy 80.2%" in picture.set(features_kept=5).caption
    assert "error 51.3%" in picture.set(features_kept=100, chosen=INSIDE).caption


@pytest.mark.parametrize("seed", range(4))
def test_copying_before_the_split_finds_every_patient(seed):
    names = run_lesson("08").names
    X, ill, copied, nearest = names["thyroid"].X, names["ill"], names["copied"], names["nearest"]
    folds = [(names["oversample"](train), test) for train, test in ek.kfold(ill, k=5, seed=seed)]
    assert ek.cross_validate(nearest, X[copied], ill[copied], 5, seed=seed).pooled(ek.recall) > 0.99
    assert ek.cross_validate(nearest, X, ill, folds).pooled(ek.recall) < 0.88


@pytest.mark.parametrize("seed", range(3))
def test_duplicate_mails_are_worth_about_one_point(seed):
    names = run_lesson("08").names
    mail = names["mail"]
    mixed, apart = (
        names["cv_accuracy"](mail.X, mail.y, ek.kfold(mail.y, k=5, seed=seed, groups=groups))
        for groups in (None, names["original"])
    )
    assert 0.005 < mixed - apart < 0.015


def test_familiar_voices_are_far_easier_than_strangers():
    names = run_lesson("08").names
    vowels = names["vowels"]
    assert names["familiar"].all()
    for seed in range(10, 20):
        mixed, apart = (
            names["cv_accuracy"](vowels.X, vowels.y, ek.kfold(vowels.y, k=5, seed=seed, groups=groups))
            for groups in (None, vowels.groups)
        )
        assert mixed > 0.96 and apart < 0.68


def test_shuffled_days_look_predictable_and_later_days_are_not():
    cv_accuracy = run_lesson("08").names["cv_accuracy"]
    for seed in range(10):
        rng = np.random.default_rng(seed)
        busy, readings = rng.integers(2, size=200).repeat(7), rng.normal(size=(1400, 10)).cumsum(axis=0)
        assert cv_accuracy(readings, busy) > 0.85
        assert 0.4 < cv_accuracy(readings, busy, ek.time_splits(busy)) < 0.6


def test_the_leaderboard_at_the_settings_named():
    board = run_lesson("08").explorables[2].reset()
    assert "averages 50.0%" in board.set(entrants=1).caption and "fresh" not in board.caption
    assert "averages 59.3%" in board.set(entrants=20).caption
    assert re.search("with 63 right.*averages 63.6%.*gets 49 right", board.set(entrants=200, fresh_data=True).caption)


def test_the_stills_show_the_answers_and_every_entrant():
    _, both_ways, _, board = run_lesson("08").explorables
    assert "99.1% if chosen before the split and 48.7% if chosen inside the folds" in both_ways.caption
    assert re.search("best of 200.*63 right.*gets 49 right", board.caption)
    (ax,) = board.renderer.figure.axes
    marks = {tuple(xy) for line in ax.lines if line.get_marker() in ("o", "D") for xy in line.get_xydata()}
    assert len(marks) == 400


def test_wrong_labels_lower_both_scores_and_shrink_the_gap():
    names = run_lesson("08").names
    correct, flagged = names["correct"], names["flagged"]
    draws = np.random.default_rng(1).random((200, 1, len(correct)))
    spoilt = (draws < np.array([[0], [0.05], [0.2]])) ^ correct
    perfect, ours = ((spoilt == answers).mean(axis=2) for answers in (correct, flagged))
    assert (np.diff(perfect) < 0).all() and (np.diff(ours) < 0).all()
    assert perfect[:, 1] == pytest.approx(0.95, abs=0.025)
    assert np.mean(np.diff(perfect - ours) < 0) > 0.9


@pytest.mark.parametrize("seed", range(5))
def test_disguised_spam_lowers_recall_and_the_share_flagged(seed):
    names = run_lesson("08").names
    X, is_spam = names["mail"].X, names["is_spam"]
    train, test = ek.holdout(is_spam, seed=seed)
    model = ek.models.LogisticRegression().fit(X[train], is_spam[train])
    before, after = (model.predict(rows[test]) for rows in (X, X * ~np.outer(is_spam, names["avoided"])))
    assert names["avoided"].sum() == 5
    assert ek.recall(is_spam[test], after) < ek.recall(is_spam[test], before) - 0.15
    assert after.mean() < before.mean() - 0.05


def test_the_pipeline_scores_within_luck_of_a_coin():
    low, high = ek.wilson_interval(round(50 * run_lesson("08").names["nested_score"]), 50)
    assert low < 0.5 < high


def test_winners_score_as_expected_and_then_fall_back_to_chance():
    scores, fresh = np.stack([lesson08.contest(seed) for seed in range(500)], axis=1)
    for entrants in (1, 20, 200):
        winners = np.arange(500), scores[:, :entrants].argmax(axis=1)
        assert scores[winners].mean() == pytest.approx(lesson08.expected_best(entrants), abs=0.7)
        assert fresh[winners].mean() == pytest.approx(50, abs=0.7)


def test_the_tuning_score_is_flattered_and_the_nested_score_is_not():
    names = run_lesson("08").names
    noise = [ek.simulate.clouds(60, features=10, separation=0, seed=seed) for seed in range(50, 90)]
    assert np.mean([names["tune"](*data)[1] for data in noise]) > 0.53
    assert np.mean([names["nested"](*data) for data in noise]) == pytest.approx(0.5, abs=0.025)
