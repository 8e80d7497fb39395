"""The values, baselines and meanings of a report's metrics."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from sklearn import metrics as sk

import evalkit as ek
from tests.metrics.helpers import generate_weights
from tests.reports.helpers import (
    expand_table,
)


def test_meanings_quote_correct_counts():
    actual, predicted = expand_table([[130, 20], [15, 35]])
    report = ek.report(actual, predicted, np.arange(200) % 170)
    text = " ".join(repr(report).split())
    for sentence in [
        "165 of the 200 predictions are right.",
        "Of the 55 cases predicted 1, 35 actually are.",
        "Of the 50 cases that are 1, it finds 35.",
        "Of the 150 other cases, it rightly leaves 130 alone.",
        "Weighs 35 found against 15 missed and 20 wrongly flagged.",
        "each of the 50 positives",
        "flagging everything, which scores 0.400.",
        "it gets right 35 of the 50 that always answering 0 would miss, at the price of 20 new mistakes.",
    ]:
        assert sentence in text
    low, high = stats.binomtest(35, 50).proportion_ci(method="wilson")
    assert f"recall 0.700 {low:.3f} to {high:.3f} 0.000 Of" in text


@pytest.mark.parametrize("positive", [0, 1])
def test_baselines_are_scores_of_constant_model(positive):
    actual, predicted = expand_table([[10, 50], [5, 35]])  # the commonest prediction is not the commonest class
    metrics = ek.report(actual, predicted, np.arange(100) - 50, positive).to_dict()["metrics"]
    expected, constant_predictions, constant_scores = actual == positive, np.full(100, positive == 0), np.zeros(100)
    for name, reference in [
        ("accuracy", sk.accuracy_score(expected, constant_predictions)),
        ("balanced_accuracy", sk.balanced_accuracy_score(expected, constant_predictions)),
        ("recall", sk.recall_score(expected, constant_predictions)),
        ("specificity", sk.recall_score(~expected, ~constant_predictions)),
        ("f1", sk.f1_score(expected, constant_predictions)),
        ("roc_auc", sk.roc_auc_score(expected, constant_scores)),
        ("average_precision", sk.average_precision_score(expected, constant_scores)),
    ]:
        assert metrics[name]["baseline"] == pytest.approx(reference), name


@pytest.mark.parametrize(
    ("fn_cost", "cost", "baseline", "rule"), [(2, 50, 100, "no case"), (10, 170, 150, "every case")]
)
def test_cost_is_shown_beside_cheaper_trivial_rule(fn_cost, cost, baseline, rule):
    columns = expand_table([[130, 20], [15, 35]])
    measure = ek.report(*columns, fp_cost=1, fn_cost=fn_cost).measures["mean_cost"]
    assert measure.estimate == approx(
        (cost / 200, *ek.bootstrap_interval(ek.compute_mean_cost, *columns, fp=1, fn=fn_cost))
    )
    assert measure.estimate.low < cost / 200 < measure.estimate.high
    assert measure.baseline == approx(baseline / 200)
    assert measure.meaning.endswith(f"flag {rule}.")


@pytest.mark.parametrize("groups", [None, np.arange(300) // 4])
@pytest.mark.parametrize("weights", [np.ones(300), generate_weights(300)])
def test_intervals_do_not_depend_on_weight_scale(groups, weights):
    actual, scores = ek.simulate.scores(300, prevalence=0.3)

    def collect_results(scale):
        report = ek.report(
            actual,
            scores >= 0.5,
            scores,
            groups=groups,
            sample_weight=weights * scale,
            fp_cost=1,
            fn_cost=4,
            subgroups=np.arange(300) % 2,
        )
        tables = [
            *report.classes.values(),
            *report.averages.values(),
            *(subgroup.estimates for subgroup in report.subgroups),
        ]
        estimates = [measure.estimate for measure in report.measures.values()]
        estimates += [estimate for table in tables for estimate in table.values()]
        return np.array(estimates), [pitfall.name for pitfall in report.pitfalls]

    expected_estimates, expected_pitfalls = collect_results(1)
    for scale in (1e-6, 1e6):
        estimates, pitfalls = collect_results(scale)
        assert estimates == approx(expected_estimates)
        assert pitfalls == expected_pitfalls


def test_weighted_values_equal_those_of_metric_functions():
    actual, scores = ek.simulate.scores(300, prevalence=0.3)
    predicted = np.where(np.arange(300) % 11, scores >= 0.5, -9)
    weights = generate_weights(300) * (np.arange(300) % 7 > 0)
    for name, measure in ek.report(actual, predicted, scores, sample_weight=weights).measures.items():
        outputs = scores if name in ("roc_auc", "average_precision") else predicted
        assert measure.estimate.value == approx(getattr(ek, name)(actual, outputs, sample_weight=weights)), name
