import re
from functools import cache

import numpy as np
import pytest

import evalkit as ek
from evalkit.course.exercises.lesson05 import tuned_cost

from .running import run_lesson

# Scores, thresholds, limits and the premises of questions.
GIVEN = {"0.2", "0.6", "0.8", "0.85", "0.87", "0.98", "1%", "70%", "95%", "99%"}
PRICES = {"fp": 9, "fn": 1}


def worked():
    s = run_lesson("05").names["validation_sweep"]
    return {"0.966": s.at(0.98).precision, "0.961": s.at(0.99).precision, "0.20": 2 / (2 + 8)}


def decimals_in(caption):
    return [float(number) for number in re.findall(r"\d+\.\d+", caption)]


def bolder(p, boldness):
    return p**boldness / (p**boldness + (1 - p) ** boldness)


@cache
def other_splits():
    """The lesson's filter, made again from each of 20 splits: its validation sweep, its test sweep and the rows."""
    mail, found = run_lesson("05").names["mail"], []
    for seed in range(1, 21):
        rest, test = ek.holdout(mail.y, test_size=0.25, seed=seed)
        train, validation = (rest[part] for part in ek.holdout(mail.y[rest], test_size=1 / 3, seed=seed))
        scores = ek.models.LogisticRegression().fit(mail.X[train], mail.y[train]).predict_proba(mail.X)[:, 1]
        sweeps = [ek.sweep(mail.y[rows], scores[rows], positive="spam") for rows in (validation, test)]
        found.append((*sweeps, train, validation))
    return found


def test_the_eight_mails():
    names = run_lesson("05").names
    counts = ek.sweep(names["is_spam"], names["scores"]).at(np.array([0.5, 0.7, 0.8, 0.9]))
    assert counts.cost(**PRICES).tolist() == [19, 10, 11, 12]
    assert counts.precision[[1, 3]].tolist() == [0.75, 0.5]
    assert ek.check("cost-of-eight-mails", counts.cost(**PRICES)[2]).status == "correct"


def test_the_valley():
    lesson = run_lesson("05")
    s, explorer = lesson.names["validation_sweep"], lesson.explorables[0]
    assert s.at(np.arange(101) / 100).cost(**PRICES).argmin() == 87
    assert explorer.set(threshold=0.5).caption.endswith("9 × 36 + 1 × 50 = 374.")
    assert explorer.set(threshold=0.87).caption.endswith("9 × 12 + 1 × 164 = 272.")
    assert explorer.set(threshold=1.0).caption.endswith("9 × 0 + 1 × 453 = 453.")
    assert "Precision 0.966" in explorer.set(threshold=0.98).caption
    assert "Precision 0.961" in explorer.set(threshold=0.99).caption


def test_the_first_frame_hides_the_valley():
    curve = run_lesson("05").explorables[0].reset().renderer.figure.axes[1]
    assert max(x for patch in curve.patches for x, _ in patch.get_xy()) == 0.5


@pytest.mark.parametrize(("fp", "fn", "crossing"), [(5, 5, 0.5), (2, 8, 0.2), (1, 4, 0.2), (9, 1, 0.9)])
def test_the_valley_lies_near_the_crossing(fp, fn, crossing):
    shown, cheapest, *_ = decimals_in(run_lesson("05").explorables[2].set(false_alarm_cost=fp, miss_cost=fn).caption)
    assert shown == crossing
    assert cheapest == pytest.approx(crossing, abs=0.04)
    for seed in range(10):
        s = ek.sweep(*ek.simulate.scores(40_000, seed=seed))
        assert s.threshold_for_cost(fp=fp, fn=fn) == pytest.approx(crossing, abs=0.06)


def test_only_the_ratio_matters():
    ratio = run_lesson("05").explorables[2]
    dear, cheap = (ratio.set(false_alarm_cost=k, miss_cost=4 * k).caption for k in (2, 1))
    assert decimals_in(dear) == decimals_in(cheap)


def test_the_chosen_thresholds():
    names = run_lesson("05").names
    s, final, by_limit = names["validation_sweep"], names["final"], names["by_limit"]
    assert s.at(min(names["allowed"])).tp == s.at(by_limit).tp
    assert (len(s.negatives), s.at(by_limit).fp) == (697, 6)
    assert [final.at(line).cost(**PRICES) for line in (names["by_cost"], 0.5)] == [276, 452]
    assert final.at(by_limit).fpr <= 0.01 and final.at(by_limit).recall < 0.5
    assert names["own"] < names["other"]


def test_tuning_saves_cost_but_flatters_itself_on_other_splits():
    costs = []
    for s, final, *_ in other_splits():
        best = s.threshold_for_cost(**PRICES)
        assert best > 0.6
        costs.append([c.cost(**PRICES) for c in (s.at(best), final.at(best), final.at(0.5))])
    own, fresh, usual = np.transpose(costs)
    assert own.mean() < fresh.mean() and (own < fresh).mean() > 0.6
    assert (fresh < usual).mean() >= 0.9
    assert np.median(usual - fresh) / (452 - 276) == pytest.approx(0.5, abs=0.1)


def test_the_limit_is_dear_and_often_broken_on_other_splits():
    results = [final.at(s.threshold_for_limit(max_fpr=0.01)) for s, final, *_ in other_splits()]
    assert 0.25 <= np.mean([c.fpr > 0.01 for c in results]) <= 0.75
    assert np.median([c.recall for c in results]) < 0.5


@pytest.mark.parametrize("seed", range(10))
def test_boldness(seed):
    truth, p = ek.simulate.scores(40_000, seed=seed)
    honest = ek.sweep(truth, p)
    for boldness in (0.5, 3):
        spoiled = bolder(p, boldness)
        s, curve = ek.sweep(truth, spoiled), ek.calibration_curve(truth, spoiled)
        slope = np.polyfit(curve.predicted[2:8], curve.observed[2:8], 1)[0]
        assert slope > 1.2 if boldness < 1 else slope < 0.8
        assert s.at(0.5) == honest.at(0.5)
        assert s.at(0.9).cost(**PRICES) > honest.at(0.9).cost(**PRICES)
        assert s.counts.cost(**PRICES).min() == honest.counts.cost(**PRICES).min()
        assert ek.brier(truth, spoiled) > ek.brier(truth, p)


def test_the_reliability_diagram_at_the_named_settings():
    diagram = run_lesson("05").explorables[4]
    timid, honest, bold = (diagram.set(boldness=boldness).caption for boldness in (0.5, 1, 3))
    score, share = diagram.renderer.figure.axes[1].lines[-1].get_xydata()[8]
    assert score == pytest.approx(0.85, abs=0.01) and share < 0.7
    for spoiled in (timid, bold):
        assert decimals_in(spoiled)[1] > decimals_in(honest)[1]
        assert decimals_in(spoiled)[3] == decimals_in(honest)[3]


def test_naive_bayes_is_overconfident_and_logistic_regression_is_not():
    mail, too_modest = run_lesson("05").names["mail"], []
    for s, _, train, validation in other_splits():
        scores = ek.models.NaiveBayes().fit(mail.X[train], mail.y[train]).predict_proba(mail.X[validation])[:, 1]
        bayes = ek.calibration_curve(mail.y[validation], scores, positive="spam", bins=5)
        assert bayes.predicted[-1] > 0.99 and 0.65 < bayes.observed[-1] < 0.75
        truth = [1] * len(s.positives) + [0] * len(s.negatives)
        logistic = ek.calibration_curve(truth, np.append(s.positives, s.negatives), bins=5)
        assert logistic.observed[[0, -1]] == pytest.approx(logistic.predicted[[0, -1]], abs=0.05)
        too_modest.append(logistic.observed[3] > logistic.predicted[3])
    assert np.mean(too_modest) >= 0.8


def test_the_scikit_learn_calls_agree():
    names = run_lesson("05").names
    truth, p = names["truth"], names["p"]
    assert 9 * names["fp"] + names["fn"] == ek.sweep(truth, p).at(0.9).cost(**PRICES)
    assert names["share_positive"] == pytest.approx(ek.calibration_curve(truth, p, bins=5).observed)
    assert names["metrics"].brier_score_loss(truth, p) == pytest.approx(ek.brier(truth, p))


def test_the_stills_are_the_settings_that_the_text_names():
    shown = run_lesson("05").explorables
    settings = [{"threshold": 0.87}, {"false_alarm_cost": 9, "miss_cost": 1}, {"boldness": 3}]
    for moving, still, values in zip(shown[::2], shown[1::2], settings, strict=True):
        assert still.caption == moving.reset().set(**values).caption
    assert max(x for patch in shown[1].renderer.figure.axes[1].patches for x, _ in patch.get_xy()) == 1


def test_the_mended_job_gives_the_cost_in_the_table_and_the_faulty_one_flatters():
    names = run_lesson("05").names
    arguments = names["mail"].X, names["mail"].y, names["train"], names["validation"], names["test"]
    assert names["tuned_cost"](*arguments) < tuned_cost(*arguments) == 276
    assert "The test mails are choosing" in ek.check("mend-tuned-cost", names["tuned_cost"]).text
