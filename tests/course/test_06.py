import re

import numpy as np
import pytest
from sklearn import metrics

import evalkit as ek
from evalkit.course.exercises import lesson06 as solutions

from .running import run_lesson

GIVEN = {"0.1%", "1%", "0.35", "0.98", "98%"}
ILL = "hypothyroid"


def rare_spam(**settings):
    """The numbers in the caption, as shares."""
    caption = run_lesson("06").explorables[3].reset().set(**settings).caption
    numbers = [
        float(digits) / (100 if percent else 1) for digits, percent in re.findall(r"(\d[\d.]*\d|\d)(%?)", caption)
    ]
    return dict(zip(["prevalence", "auc", "average_precision", "recall", "fpr", "precision"], numbers, strict=True))


def worked():
    return {"34.3%": rare_spam(prevalence=0.01)["precision"], "4.9%": rare_spam(prevalence=0.001)["precision"]}


def test_the_twenty_scores():
    names = run_lesson("06").names
    s = names["s"]
    assert s.roc_auc == sum(names["in_order"]) / 100 == 0.68
    assert s.average_precision == pytest.approx(0.735748, abs=1e-6)
    assert names["precision"][names["actual"] == 1].mean() == pytest.approx(s.average_precision)
    assert s.counts.accuracy.max() == s.at(0.54).accuracy == 0.7
    assert (names["fp"] / 10).tolist() == s.fpr.tolist()
    assert (names["tp"] / 10).tolist() == s.recall.tolist()
    assert ek.roc_auc(names["actual"], names["tied"]) == 0.675


def test_spam_moves_the_point_up_and_wanted_mail_moves_it_right():
    lesson = run_lesson("06")
    walk = lesson.explorables[0]
    points = [walk.set(mails_flagged=n).renderer.figure.axes[1].lines[-1].get_xydata()[0] for n in range(21)]
    moves = [[0, 1] if label else [1, 0] for label in lesson.names["actual"]]
    assert (np.diff(points, axis=0) * 10).round().tolist() == moves
    assert "False positive rate 0.1, recall 0.5" in walk.set(mails_flagged=6).caption
    assert "False positive rate 1.0, recall 1.0. Shaded squares: 68 of 100" in walk.set(mails_flagged=20).caption


def test_a_square_is_shaded_when_its_row_outscores_its_column():
    grid = run_lesson("06").explorables[0].set(mails_flagged=20).renderer.figure.axes[1]
    rows, columns, (shading,) = grid.texts[:10], grid.texts[10:20], grid.patches
    for row in rows:
        for column in columns:
            shaded = shading.get_path().contains_point((column.get_position()[0], row.get_position()[1]))
            assert shaded == (float(row.get_text()) > float(column.get_text()))


@pytest.mark.parametrize(("threshold", "area"), [(0.8, 0.6), (0.54, 0.7), (0.35, 0.5), (0.0, 0.5), (1.0, 0.5)])
def test_labels_give_balanced_accuracy(threshold, area):
    lesson = run_lesson("06")
    caption = lesson.explorables[2].set(threshold=threshold).caption
    assert f"area {area:.2f}" in caption
    assert ("100 tied" in caption) == (threshold in (0, 1))
    assert lesson.names["s"].at(threshold).balanced_accuracy == pytest.approx(area)
    with pytest.warns(UserWarning, match="only 0 and 1"):
        assert ek.roc_auc(lesson.names["actual"], (lesson.names["scores"] >= threshold) * 1.0) == pytest.approx(area)


def test_labels_understate_a_good_model():
    for seed in range(50):
        s = ek.sweep(*ek.simulate.scores(200, seed=seed))
        assert s.at(0.5).balanced_accuracy < s.roc_auc


def test_sloping_lines_can_flatter():
    actual, scores = [1, 1, 0, 0, 0, 0], [0.9, 0.2, 0.2, 0.2, 0.2, 0.2]
    precision, recall, _ = metrics.precision_recall_curve(actual, scores)
    assert metrics.auc(recall, precision) > ek.average_precision(actual, scores) + 0.1


def test_rarity_moves_only_the_pr_curve():
    explorable, curves = run_lesson("06").explorables[3].reset(), []
    for prevalence in (0.5, 0.01, 0.001):
        curves.append([ax.lines[-2].get_xydata() for ax in explorable.set(prevalence=prevalence).renderer.figure.axes])
        assert "AUC 0.983" in explorable.caption
    rocs, prs = np.swapaxes(curves, 0, 1)
    assert (rocs == rocs[0]).all()
    assert (np.diff(prs[..., 1], axis=0) < 0).all()


@pytest.mark.parametrize("prevalence", [0.001, 0.01, 0.5, 0.9])
def test_the_baselines(prevalence):
    guessing = rare_spam(prevalence=prevalence, separation=0)
    assert guessing["auc"] == 0.5
    assert guessing["average_precision"] == pytest.approx(prevalence)


@pytest.mark.parametrize(("prevalence", "separation"), [(0.5, 3), (0.01, 3), (0.1, 1), (0.1, 0)])
def test_the_formulas_agree_with_simulated_mail(prevalence, separation):
    shown = rare_spam(prevalence=prevalence, separation=separation)
    X, y = ek.simulate.clouds(500_000, features=1, separation=separation, prevalence=prevalence)
    s = ek.sweep(y, X[:, 0])
    assert shown["auc"] == pytest.approx(s.roc_auc, abs=0.005)
    assert shown["average_precision"] == pytest.approx(s.average_precision, abs=0.02)
    assert shown["precision"] == pytest.approx(s.precision[np.argmax(s.recall >= 0.8)], abs=0.02)


def test_the_last_patients_are_costly_on_any_split():
    names, false_alarms = run_lesson("06").names, []
    thyroid = names["thyroid"]
    for seed in range(20):
        train, test = ek.holdout(thyroid.y, test_size=0.25, seed=seed)
        model = ek.models.LogisticRegression().fit(thyroid.X[train], thyroid.y[train])
        s = ek.sweep(thyroid.y[test], model.predict_proba(thyroid.X[test])[:, 0], positive=ILL)
        assert s.roc_auc > 0.95
        assert s.roc_auc > s.average_precision > 0.7
        assert s.at(s.positives.min()).precision < 0.8
        false_alarms.append(s.at(s.positives.min()).fp)
    assert np.mean(np.greater(false_alarms, names["everyone"].fp)) > 0.7
    assert 0.1 <= np.mean(np.greater(false_alarms, 300)) <= 0.5


def test_the_thyroid_folds_agree_with_the_pool():
    thyroid = run_lesson("06").names["thyroid"]
    for seed in range(10):
        cv = ek.cross_validate(ek.models.LogisticRegression(), thyroid.X, thyroid.y, seed=seed)
        mean = cv.per_fold(ek.roc_auc, positive=ILL).mean()
        assert mean == pytest.approx(cv.pooled(ek.roc_auc, positive=ILL), abs=0.005)


def test_per_fold_uses_the_probabilities():
    names = run_lesson("06").names
    cv = names["cv"]
    folds = [cv.fold == fold for fold in range(10)]
    expected = [metrics.roc_auc_score(cv.actual[rows] == ILL, cv.scores(ILL)[rows]) for rows in folds]
    assert names["aucs"] == pytest.approx(expected)


def test_pooling_spoils_two_perfect_folds():
    labels, first, second = (run_lesson("06").names[name] for name in ("fold_labels", "first", "second"))
    assert ek.roc_auc(labels, first) == ek.roc_auc(labels, second) == 1
    assert ek.roc_auc(labels + labels, first + second) == 1 - 4 / 16


def test_the_solutions_agree_with_the_library():
    assert solutions.average_precision_of_five() == pytest.approx(
        ek.average_precision([0, 1, 1, 0, 1], [5, 4, 3, 2, 1])
    )
    assert ek.average_precision([0, 1, 1, 0, 1], [0.5] * 5) == pytest.approx(3 / 5)
    for spam, wanted in solutions.EXERCISES["auc-by-pairs"].cases:
        assert solutions.auc_by_pairs(spam, wanted) == ek.roc_auc([1] * len(spam) + [0] * len(wanted), spam + wanted)
    for actual, scores, threshold in solutions.EXERCISES["roc-point"].cases:
        c = ek.sweep(actual, scores).at(threshold)
        assert solutions.roc_point(actual, scores, threshold) == (c.fpr, c.recall)


def test_the_faulty_area_is_right_until_scores_tie():
    names = run_lesson("06").names
    s, tied = names["s"], ek.sweep(names["actual"], names["tied"])
    assert names["area_under"](s.fpr, s.recall) == pytest.approx(0.68)
    assert solutions.area_under(tied.fpr, tied.recall) == pytest.approx(0.675)
    assert ek.check("mend-area-under", names["area_under"]).text.startswith("That misses the strip")


def test_the_held_out_auc_is_the_one_under_the_curves():
    names = run_lesson("06").names
    auc = solutions.held_out_auc(names["thyroid"].X, names["thyroid"].y, names["train"], names["test"], ILL)
    assert auc == names["thyroid_sweep"].roc_auc


def test_the_threshold_passes_one_mail_at_each_step():
    lesson = run_lesson("06")
    for n in range(21):
        label = lesson.explorables[0].set(mails_flagged=n).renderer.figure.axes[0].get_label()
        spam = lesson.names["actual"][:n].sum()
        assert f"TP {spam}, FP {n - spam}," in label


def test_the_stills_are_the_settings_that_the_text_names():
    walk, walked, _, rare, one_percent, _ = run_lesson("06").explorables
    assert walked.caption == walk.set(mails_flagged=20).caption
    assert one_percent.caption == rare.reset().set(prevalence=0.01).caption


def test_the_scikit_learn_calls():
    (output,) = run_lesson("06").cells[-2].outputs
    assert re.findall(r"\d\.\d+", output.text) == ["0.680", "0.680", "0.736"]
