import importlib
import io
import re

import numpy as np
import pandas as pd
import pytest

import evalkit as ek
from evalkit.course import lesson10
from evalkit.course.exercises import lesson10 as solutions
from evalkit.course.threshold import fitted_view

from .running import run_cell, run_lesson

GIVEN = {"0.01", "0.3", "0.7", "0.898", "0.99", "1.0"}


def worked():
    names = run_lesson("10").names
    actual = names["p"].actual
    return {
        "97.5%": ek.accuracy(names["payments"], names["alarms"]),
        "0.565": ek.f1(actual, ["spam"] * len(actual), positive="spam"),
    }


def test_the_sample_file_is_what_the_course_model_predicts():
    mail, p = ek.datasets.load("spambase"), ek.read_predictions(lesson10.SAMPLE)
    train, test = ek.holdout(mail.y, 0.25, seed=0)
    model = ek.models.LogisticRegression().fit(mail.X[train], mail.y[train])
    assert p.actual.tolist() == mail.y[test].tolist()
    assert p.predicted.tolist() == model.predict(mail.X[test]).tolist()
    np.testing.assert_allclose(p.scores, model.predict_proba(mail.X[test])[:, 1], atol=1e-3)
    assert ek.confusion_matrix(p.actual, p.predicted).counts("spam") == run_lesson("10").names["c"]


def test_what_the_sliders_show():
    threshold, prevalence = run_lesson("10").explorables
    assert "FP 40," in threshold.reset().caption
    assert re.search("FP 10,.*recall 0.6[4-6]", threshold.set(threshold=0.898).caption)
    assert re.search("FP 3,.*recall 0.4", threshold.set(threshold=0.99).caption)
    assert "hits 9, false alarms 57" in prevalence.set(prevalence=0.01).caption
    assert "hits 52, false alarms 54" in prevalence.set(prevalence=0.06).caption
    captions = (
        threshold.set(threshold=stop).caption for stop in threshold.control_options["threshold"].values if stop > 0.999
    )
    assert re.search(r"recall 0\.(19|20)", next(caption for caption in captions if "FP 0," in caption))
    assert "stretched" in threshold.renderer.figure.axes[0].get_xlabel()


def test_the_borderline_mails():
    p, exercise = ek.read_predictions(lesson10.SAMPLE), solutions.EXERCISES["borderline-mistakes"]
    band, wrong, spam = (p.scores >= 0.3) & (p.scores <= 0.7), p.actual != p.predicted, p.actual == "spam"
    counts = [mask.sum() for mask in (band, wrong, band & wrong & ~spam, band & wrong & spam)]
    assert [mistake() for mistake in exercise.mistakes.values()] == counts
    assert f"{band.sum()} of the 1,150 mails, the person would meet {exercise.solution()} of" in exercise.praise


SCALES = {
    "rare probabilities": lambda z: 1 / (1 + np.exp(8 - z)),
    "float32": lambda z: (1 / (1 + np.exp(-z))).astype(np.float32),
    "far from zero": lambda z: 1e6 + z / 1000,
    "a long tail": lambda z: -np.exp(-9 * z),
    "infinities": lambda z: np.select([z > 5, z < -2.5], [np.inf, -np.inf], z),
}


@pytest.mark.parametrize("scale", SCALES)
def test_no_step_of_the_slider_goes_far_and_it_starts_at_the_predictions(scale):
    rng = np.random.default_rng(0)
    actual = rng.random(20_000) < 0.02
    z = rng.normal(2.5 * actual)
    s = ek.sweep(actual, SCALES[scale](z))
    view = fitted_view(s, z > 2)
    stops = view.control_options["threshold"]
    c = s.at(np.array(stops.values))
    assert max(-np.diff(c.recall).min(), -np.diff(c.fpr).min()) <= 0.03
    assert c.recall[0] == c.fpr[0] == 1 and c.recall[-1] <= 0.03
    assert list(map(float, stops.labels)) == list(stops.values)
    assert s.at(view.values["threshold"]) == ek.confusion_matrix(actual, z > 2).counts(True)
    assert all(view.set(threshold=stops.values[end]).error is None for end in (0, -1))


@pytest.mark.parametrize("scores", [[0.1, 0.2, 0.3, 0.9], [3, 3, 3, 3], [-9, 2, 7, 40], [-np.inf, 0.1, 0.1, 0.2]])
def test_where_the_slider_starts(scores):
    s = ek.sweep([0, 1, 0, 1], scores)
    assert "TP 0, FP 0" in fitted_view(s, np.zeros(4)).caption
    assert "FN 0, TN 0" in fitted_view(s, np.ones(4)).caption
    start = fitted_view(s).values["threshold"]
    assert start == 0.5 if s.span == (0, 1) else min(scores) <= start <= max(scores)


def test_the_referee_finds_two_faults_in_the_numbers():
    names = run_lesson("10").names
    report = ek.report(names["payments"], names["alarms"], positive="fraud")
    assert [pitfall.name for pitfall in report.pitfalls] == ["baseline", "too few"]


def test_the_scikit_learn_names_exist():
    found = re.findall(r"`(metrics|calibration|model_selection|dummy)\.(\w+)`", run_lesson("10").cells[-3].source)
    assert len(found) > 10
    assert all(hasattr(importlib.import_module(f"sklearn.{module}"), name) for module, name in found)


@pytest.mark.parametrize(
    "text",
    [
        "truth,score\nfraud,-310.5\nok,-900\nok,-420\nfraud,-500\n",
        "truth,score\nfraud,0.00003\nok,0.00001\nok,inf\nfraud,0.00002\n",
        "truth,pred\nfraud,ok\nok,ok\nok,fraud\n",
    ],
)
def test_the_lesson_runs_on_the_readers_own_file(text, tmp_path):
    (tmp_path / "mine.csv").write_text(text)
    names = {}
    for cell in (cell for cell in run_lesson("10").cells if cell.cell_type == "code"):
        mine = f"path, positive = {str(tmp_path / 'mine.csv')!r}, 'fraud'"
        shown = run_cell(mine if cell.source.startswith("path =") else cell.source, names)
        if "threshold_slider" in cell.source and "score" in text:
            captions = [shown.set(threshold=stop).caption for stop in shown.control_options["threshold"].values]
            assert len({caption.split(":")[1] for caption in captions}) == 4, "each case can be cut from the next"
            assert "FN 0, TN 0" in captions[0]
    assert names["p"].labels == ("fraud", "ok")


def test_weighted_slider_shows_weights_and_starts_at_the_predictions():
    rng = np.random.default_rng(0)
    actual = rng.integers(0, 2, 300)
    scores = rng.normal(actual)
    weights = rng.uniform(0.01, 0.3, 300)
    predicted = (scores > 0.8).astype(int)
    frame = pd.DataFrame({"actual": actual, "predicted": predicted, "score": scores, "sample_weight": weights})
    slider = lesson10.threshold_slider(ek.read_predictions(frame), None)
    assert f"TP {weights[actual & predicted == 1].sum():,.6g}, " in slider.caption
    thresholds = slider.control_options["threshold"].values
    recalls = ek.sweep(actual, scores, sample_weight=weights).at(np.array(thresholds)).recall
    assert recalls[0] == 1 and recalls[-1] <= 0.03 and -np.diff(recalls).min() <= 0.05
    assert all(slider.set(threshold=thresholds[index]).error is None for index in (0, -1))


@pytest.mark.parametrize(
    "content",
    [b"actual,predicted\n['a'],['a']\n['b'],[]\n", b"split,actual,score\ntest,a,0.9\ntest,b,0.1\ntrain,a,0.8\n"],
)
def test_slider_is_replaced_by_a_message_for_label_sets_and_splits(content, capsys):
    assert lesson10.threshold_slider(ek.read_predictions(io.BytesIO(content)), "a") is None
    assert "A threshold slider" in capsys.readouterr().out
