import itertools
import math

import numpy as np
import pytest

import evalkit as ek

from .running import run_cell, run_lesson

GIVEN = {"0.02", "0.05", "0.1", "0.5", "0.7", "0.9", "0.95"}


def worked():
    return {}


def on_the_first_bench(prevalence, separation, size, seed=0):
    """The sweep at a setting that the sliders offer."""
    lesson, setting = run_lesson("playground"), {"prevalence": prevalence, "separation": separation, "size": size}
    assert all(value in lesson.explorables[0].control_options[name].values for name, value in setting.items())
    return lesson.names["simulate"](**setting, seed=seed)


def bars_of_ten_rare_folds(**setting):
    caption = run_lesson("playground").explorables[2].reset().set(prevalence=0.1, k=10, **setting).caption
    return dict(bar.rsplit(" ", 1) for bar in caption.partition("Bars. ")[2].removesuffix(".").split(", "))


@pytest.mark.parametrize("seed", range(10))
def test_accuracy_rises_while_f1_falls(seed):
    s = on_the_first_bench(0.1, 1, 2000, seed)
    before, after = s.at(0.7), s.at(0.9)
    assert after.accuracy > before.accuracy and after.f1 < before.f1 / 2
    assert after.tp < before.tp / 4


@pytest.mark.parametrize("seed", range(10))
def test_an_accurate_filter_misses_most_of_the_spam(seed):
    c = on_the_first_bench(0.02, 1, 2000, seed).at(0.9)
    assert c.accuracy > 0.95 and c.recall < 0.5 and c.balanced_accuracy < 0.6


def test_average_precision_halves_while_auc_stays():
    def is_met(seed):
        common, rare = (on_the_first_bench(prevalence, 1, 2000, seed) for prevalence in (0.5, 0.1))
        return rare.average_precision < common.average_precision / 2 and abs(rare.roc_auc - common.roc_auc) < 0.05

    assert is_met(0) and sum(map(is_met, range(20))) >= 16


def test_a_perfect_auc_is_lost_on_a_larger_test():
    def is_met(seed):
        return on_the_first_bench(0.1, 4, 100, seed).roc_auc == 1 > on_the_first_bench(0.1, 4, 2000, seed).roc_auc

    assert is_met(0) and sum(map(is_met, range(40))) > 20
    curves = run_lesson("playground").explorables[1]
    assert "AUC 1.0000" in curves.reset().set(prevalence=0.1, separation=4, size=100).caption
    assert "AUC 0.99" in curves.set(size=2000).caption


def test_the_two_pictures_move_together():
    metrics, curves, _ = run_lesson("playground").explorables
    c = on_the_first_bench(0.1, 1, 2000).at(0.7)
    assert f"F1 {c.f1:.3f}" in metrics.set(prevalence=0.1, separation=1, size=2000, threshold=0.7).caption
    assert f"TP is {c.tp} and FP is {c.fp}." in curves.caption
    metrics.reset()


def test_stratifying_mends_an_undefined_recall():
    plain = bars_of_ten_rare_folds(metric="recall", stratify=False)
    assert list(plain.values()).count("undefined") > 2 and plain["mean"] == "undefined" != plain["pooled"]
    assert "undefined" not in bars_of_ten_rare_folds(metric="recall").values()


def test_one_split_scores_nothing_and_another_everything():
    assert {"0.000", "1.000"} <= set(bars_of_ten_rare_folds().values())


def test_the_mean_is_the_pooled_score_for_accuracy_but_not_for_f1():
    accuracy, f1 = bars_of_ten_rare_folds(metric="accuracy"), bars_of_ten_rare_folds(metric="f1")
    assert accuracy["mean"] == accuracy["pooled"] and f1["mean"] != f1["pooled"]


def test_the_folds_agree_with_the_library():
    X, y = ek.simulate.clouds(100, prevalence=0.1)
    cv, bars = ek.cross_validate(ek.models.NaiveBayes(), X, y, seed=1), bars_of_ten_rare_folds()
    assert (bars["mean"], bars["pooled"]) == (f"{np.mean(cv.per_fold(ek.f1)):.3f}", f"{cv.pooled(ek.f1):.3f}")


def test_the_benches_have_few_frames_and_every_split_can_be_scored():
    lesson = run_lesson("playground")
    assert all(math.prod(len(s.values) for s in e.control_options.values()) <= 250 for e in lesson.explorables)
    stops = [lesson.explorables[2].control_options[name].values for name in ("prevalence", "size", "k", "stratify")]
    for prevalence, size, k, stratify in itertools.product(*stops):
        X, y = ek.simulate.clouds(size, prevalence=prevalence)
        splits = ek.kfold(y, k, stratify=stratify, seed=1)
        assert sum(lesson.names["count_split"](X, y, *split) for split in splits).total == size


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"F1": c.f1,', '"F1": c.f1, "F2": c.fbeta(2),'),
        ("ek.plot.bars(metrics,", "ek.plot.fractions(c, axes[1])  #"),
        ("size, seed=0):", "size, seed=1):"),
        ("ek.models.NaiveBayes()", "ek.models.NearestNeighbors(k=1)"),
    ],
)
def test_each_suggested_change_works(old, new):
    lesson, names = run_lesson("playground"), {}
    sources = [cell.source for cell in lesson.cells if cell.cell_type == "code"]
    shown = [run_cell(source.replace(old, new), names) for source in sources]
    changed = [value for value in shown if isinstance(value, ek.Explorable)]
    assert [explorable.error for explorable in changed] == [None] * 3
    assert [e.caption for e in changed] != [e.reset().caption for e in lesson.explorables]
