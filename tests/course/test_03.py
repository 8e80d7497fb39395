import itertools
import math

import numpy as np
import pytest
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import matthews_corrcoef, precision_score

import evalkit as ek
from evalkit.course.exercises import lesson03 as solutions

from .running import run_lesson

GIVEN = {"0.05", "0.1", "0.3", "0.4", "0.6", "0.8", "0.9", "0.99", "0.999", "90%", "95%"}


def f1_at(precision, recall):
    return ek.Counts(tp=1, fp=1 / precision - 1, fn=1 / recall - 1, tn=0).f1


def worked():
    names = run_lesson("03").names
    sweep, thousand = names["sweep"], names["thousand"]
    return {
        "0.995": thousand.accuracy,
        "0.997": ek.Counts(tp=thousand.tn, fp=thousand.fn, fn=thousand.fp, tn=thousand.tp).f1,
        "0.394": sweep.at(0).precision,
        "0.984": sweep.at(0.99).precision,
        "0.402": sweep.at(0.99).recall,
        "0.65": (1 + 0.3) / 2,
        "0.450": f1_at(0.9, 0.3),
        "0.462": f1_at(1, 0.3),
        "0.554": f1_at(0.9, 0.4),
        "0.095": f1_at(1, 0.05),
        "0.667": ek.Counts(tp=1, fp=1, fn=0, tn=0).f1,
        "0.947": ek.Counts(tp=9, fp=1, fn=0, tn=0).f1,
    }


@pytest.mark.parametrize(
    ("name", "scores"),
    [
        ("ten mails", (0.25, 0.3333, 0.2857, -0.0891)),
        ("thousand mails", (0.25, 0.3333, 0.2857, 0.2862)),
        ("A positive", (0.7692, 0.7143, 0.7407, 0.5931)),
        ("B positive", (0.8333, 0.8696, 0.8511, 0.5931)),
    ],
)
def test_the_worked_examples(name, scores):
    c = run_lesson("03").names["examples"][name]
    assert (c.precision, c.recall, c.f1, c.mcc) == pytest.approx(scores, abs=5e-5)


@pytest.mark.parametrize(
    ("counts", "fractions", "caption"),
    [
        ({}, ["1/4", "1/3", "5/10"], "precision 0.250, recall 0.333, accuracy 0.500"),
        ({"tn": 994}, ["1/4", "1/3", "995/1,000"], "precision 0.250, recall 0.333, accuracy 0.995"),
        ({"tn": 994, "fp": 0, "fn": 20}, ["1/1", "1/21", "995/1,015"], "precision 1.000, recall 0.048"),
        (
            {"tp": 0, "fp": 0, "fn": 20},
            ["0/0", "0/20", "4/24"],
            "undefined (no case is predicted positive), recall 0.0",
        ),
    ],
)
def test_the_count_sliders(counts, fractions, caption):
    cells = run_lesson("03").explorables[0].reset().set(**counts)
    assert caption in cells.caption
    assert [ax.texts[-1].get_text().split()[-1] for ax in cells.renderer.figure.axes] == fractions


def test_each_panel_lights_its_own_cells_and_each_count_is_under_its_name():
    axes = run_lesson("03").explorables[0].reset().renderer.figure.axes
    for ax, expected in zip(axes, ["FP 3, TP 1", "FN 2, TP 1", "TN 4, FP 3, FN 2, TP 1"], strict=True):
        lit = [" ".join(text.get_text().split()) for text in ax.texts if text.get_weight() == "bold"]
        assert ", ".join(lit) == expected


def test_beta_is_no_ratio_of_costs():
    s = ek.sweep(*ek.simulate.scores(20_000, prevalence=0.05))
    best = s.at(s.thresholds[s.counts.fbeta(2).argmax()])
    assert all(best.cost(fp=1, fn=miss) > 1.05 * s.counts.cost(fp=1, fn=miss).min() for miss in (2, 4))


def test_the_threshold_slider():
    lesson = run_lesson("03")
    trade, sweep = lesson.explorables[1], lesson.names["sweep"]
    assert "Precision 0.394, recall 1.000" in trade.set(threshold=0).caption
    assert "FP 3, FN 271, TN 694. Precision 0.984, recall 0.402" in trade.set(threshold=0.99).caption
    assert sweep.at(0.99).recall < 0.5, "those three outscore most of the spam"
    assert all(sweep.at(threshold).precision < 1 for threshold in trade.control_options["threshold"].values)
    assert (sweep.at(0.999).precision, sweep.at(0.999).recall) == (1, pytest.approx(1 / 5, abs=0.01))
    assert sweep.at(0).f1 / lesson.names["thousand"].f1 == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize("seed", range(20))
def test_what_is_said_of_the_real_filter_holds_on_other_splits(seed):
    mail = run_lesson("03").names["mail"]
    train, test = ek.holdout(mail.y, test_size=0.25, seed=seed)
    model = ek.models.LogisticRegression().fit(mail.X[train], mail.y[train])
    sweep = ek.sweep(mail.y[test], model.predict_proba(mail.X[test])[:, 1], positive="spam")
    usual, sure = sweep.at(0.5), sweep.at(0.99)
    assert usual.precision < sure.precision < 1
    assert sure.recall < usual.recall / 1.5
    assert 100 * usual.recall < 9900 * usual.fpr, "where spam is rare, most alarms are false"
    three = sweep.at(np.array([0.2, 0.5, 0.7]))
    assert three.fbeta(2).argmax() == three.fbeta(0.5).argmin() == 0


def test_the_two_means():
    means = run_lesson("03").explorables[2]
    assert "mean 0.600, F1 0.450" in means.reset().caption
    assert "mean 0.650, F1 0.462" in means.set(precision=1).caption
    assert "mean 0.650, F1 0.554" in means.reset().set(recall=0.4).caption
    assert "mean 0.600, F1 0.600" in means.set(precision=0.6, recall=0.6).caption
    assert "F1 0.095" in means.set(precision=1, recall=0.05).caption
    for weaker, stronger in itertools.combinations(means.control_options["recall"].values, 2):
        assert f1_at(weaker, stronger) < min((weaker + stronger) / 2, 2 * weaker)


def test_the_answers_agree_with_the_library():
    assert f1_at(0.9, solutions.recall_needed()) == pytest.approx(0.8)
    quiet = ek.Counts(tp=180, fp=490, fn=20, tn=9310)
    assert (quiet.recall, quiet.specificity, quiet.total) == (0.9, 0.95, 10_000)
    assert solutions.quiet_inbox_precision() == pytest.approx(quiet.precision)
    assert solutions.f1_of_flagging_all(0.003) == pytest.approx(run_lesson("03").names["flag_all"].f1)
    for tags in solutions.EXERCISES["tagger-scores"].cases:
        assert solutions.tagger_scores(*tags) == (
            ek.precision(*tags, average="micro"),
            ek.recall(*tags, average="micro"),
        )
    assert math.isnan(solutions.precision(0, 0, 3, 997))


def test_the_scikit_learn_calls():
    lesson = run_lesson("03")
    ten, printed = lesson.names["ten"], lesson.cells[-2].outputs[0].text
    expected = [ten.precision, ten.recall, ten.f1, ten.fbeta(2), ten.mcc]
    assert [line.split()[-1] for line in printed.splitlines()] == [f"{value:.3f}" for value in expected]
    with pytest.warns(UndefinedMetricWarning):
        assert precision_score([1, 0], [0, 0]) == 0
    assert matthews_corrcoef([1, 0], [0, 0]) == 0
