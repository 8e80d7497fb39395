"""The interval that each metric gets on independent rows, against SciPy."""

import numpy as np
import pytest
from scipy import special, stats

import evalkit as ek
from evalkit.stats.design import CROSS_VALIDATION_VARIANCE_FACTOR

from .samples import compute_reference_interval, create_scores


class ReplayClassifier:
    """Its only feature is the probability that it predicts, so that a test controls the result."""

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])

    def predict_proba(self, X):
        return np.column_stack([1 - X, X])

    def predict(self, X):
        return (X >= 0.5).astype(int)


def replay_folds(actual, scores, repeat_count=1):
    return ek.cross_validate(ReplayClassifier(), scores, actual, list(ek.kfold(actual, 2)) * repeat_count)


def compute_expected_intervals(tp, fp, fn, tn):
    jaccard = compute_reference_interval(tp, tp + fp + fn)
    return {
        "accuracy": compute_reference_interval(tp + tn, tp + fp + fn + tn),
        "precision": compute_reference_interval(tp, tp + fp),
        "recall": compute_reference_interval(tp, tp + fn),
        "specificity": compute_reference_interval(tn, tn + fp),
        "f1": 2 * jaccard / (1 + jaccard),
    }


@pytest.mark.parametrize("counts", [(9, 4, 2, 14), (20, 10, 16, 54)])
def test_proportions_get_wilson_interval_with_correction_below_30_rows(counts):
    actual, scores = create_scores(*counts)
    measures = ek.report(actual, scores >= 0.5).measures
    for name, expected in compute_expected_intervals(*counts).items():
        assert measures[name].estimate[1:] == pytest.approx(expected)


@pytest.mark.parametrize("counts", [(8, 4, 2, 14), (20, 10, 16, 54)])
def test_cross_validation_divides_the_sample_size_by_its_variance_factor(counts):
    cv = replay_folds(*create_scores(*(round(count * CROSS_VALIDATION_VARIANCE_FACTOR) for count in counts)))
    expected = compute_expected_intervals(*counts)
    for name, interval in expected.items():
        assert cv.interval(getattr(ek, name)) == pytest.approx(interval)
    tp, _, fn, _ = counts
    assert cv.interval(ek.recall, level=0.8) == pytest.approx(compute_reference_interval(tp, tp + fn, 0.8))
    assert cv.interval(ek.f1, average="micro") == pytest.approx(expected["accuracy"])
    assert cv.interval(ek.recall, average="weighted") == pytest.approx(expected["accuracy"])


@pytest.mark.parametrize("counts", [(45, 30, 25, 100), (60, 10, 20, 300)])
def test_repeated_tests_give_the_intervals_and_verdict_of_one_test(counts):
    actual, scores = create_scores(*counts)
    cv = replay_folds(actual, scores, repeat_count=8)
    once = ek.report(actual, scores >= 0.5, scores)
    repeated = ek.report(cv.actual, cv.predicted, cv.scores())
    for name in ("accuracy", "precision", "recall", "specificity", "roc_auc"):
        assert repeated.measures[name].estimate == pytest.approx(once.measures[name].estimate, abs=0.01)
    assert [pitfall.name for pitfall in repeated.pitfalls] == [pitfall.name for pitfall in once.pitfalls]
    assert repeated.verdict.split(":")[0] == once.verdict.split(":")[0]
    assert (repeated.cases, repeated.rows) == (len(actual), 8 * len(actual))


@pytest.mark.parametrize("metric", [ek.accuracy, ek.f1, ek.roc_auc, ek.brier])
def test_more_repeats_do_not_narrow_a_comparison(metric):
    actual, a = create_scores(14, 8, 6, 32)
    few, many = (
        replay_folds(actual, a, count).compare(replay_folds(actual, np.roll(a, 4), count), metric) for count in (1, 8)
    )
    assert many.high - many.difference == pytest.approx(few.high - few.difference, rel=0.06)


def test_auc_interval_is_delongs_on_the_logit_scale():
    actual, scores = ek.simulate.scores(300, prevalence=0.2)
    scores = scores.round(1)
    pairs = (np.sign(scores[actual == 1, None] - scores[actual == 0]) + 1) / 2
    auc = pairs.mean()
    error = np.hypot(stats.sem(pairs.mean(axis=0)), stats.sem(pairs.mean(axis=1)))
    expected = special.expit(stats.norm.interval(0.95, special.logit(auc), error / (auc * (1 - auc))))
    assert ek.report(actual, scores=scores).measures["roc_auc"].estimate == pytest.approx((auc, *expected))
    assert ek.bootstrap_interval(ek.roc_auc, actual, -scores) == pytest.approx(1 - expected[::-1])


@pytest.mark.parametrize(("positive_count", "separation"), [(5, 0), (40, 99)])
def test_auc_with_few_misranked_pairs_gets_wilson_bound(positive_count, separation):
    actual = np.arange(240) < positive_count
    scores = np.random.default_rng(0).normal(size=240) + separation * actual
    ends = np.array(ek.bootstrap_interval(ek.roc_auc, actual, scores))
    margins = 1.96 * np.sqrt(ends * (1 - ends) / positive_count)
    assert np.abs(ek.roc_auc(actual, scores) - ends) == pytest.approx(margins, abs=1e-4)


@pytest.mark.parametrize(("row_count", "prevalence"), [(30, 0.5), (30, 0.1), (300, 0.05), (300, 0.5)])
@pytest.mark.parametrize("separation", [0.5, 2, 3.7])
@pytest.mark.filterwarnings("ignore::evalkit.UndefinedWarning")
def test_ranking_coverage(row_count, prevalence, separation):
    population = ek.sweep(*ek.simulate.scores(400_000, separation=separation, prevalence=prevalence))
    rng = np.random.default_rng(0)
    samples = []
    for _ in range(300):
        actual = rng.random(row_count) < prevalence
        samples.append((actual, rng.normal(size=row_count) + separation * actual))
    for metric in (ek.roc_auc, ek.average_precision):
        low, high = np.array([ek.bootstrap_interval(metric, *sample) for sample in samples]).T
        truth = getattr(population, metric.__name__)
        assert np.mean(((low <= truth) & (truth <= high))[~np.isnan(low)]) >= 0.92


@pytest.mark.parametrize("metric", [ek.brier, ek.log_loss])
def test_loss_on_many_rows_matches_t_interval(metric):
    actual, scores = create_scores(2500, 500, 500, 2500)
    losses = (actual - scores) ** 2 if metric is ek.brier else -np.log(np.where(actual, scores, 1 - scores))
    expected = stats.ttest_1samp(losses, 0).confidence_interval(0.9)
    interval = ek.bootstrap_interval(metric, actual, scores, level=0.9)
    assert interval == pytest.approx(tuple(expected), abs=0.1 * stats.sem(losses))


def test_cost_with_no_errors_allows_for_the_rule_of_three():
    actual = np.arange(100) < 50
    low, high = ek.bootstrap_interval(ek.compute_mean_cost, actual, actual, fp=1, fn=20, level=0.9)
    assert (low, high) == pytest.approx((0, 20 * 3 / 100), abs=0.001)


def test_loss_interval_respects_its_bounds():
    assert ek.bootstrap_interval(ek.brier, [0, 1] * 4, [0.99, 0.01] * 4).high == 1
    assert ek.bootstrap_interval(ek.log_loss, [0, 1] * 3, [0.2, 0, 0.3, 0.9, 0.1, 0.8]).low == np.inf


def test_undefined_metric_has_no_interval():
    with pytest.warns(ek.UndefinedWarning, match="no case is predicted positive"):
        assert np.isnan(ek.bootstrap_interval(ek.precision, [0, 1], [0, 0])).all()


def test_average_of_mostly_single_case_classes_has_no_interval():
    actual = np.arange(60) % 40
    with pytest.warns(ek.UndefinedWarning, match="fewer than two cases"):
        assert np.isnan(ek.bootstrap_interval(ek.f1, actual, actual, average="macro")).all()
    report = ek.report(actual, actual)
    assert report.to_dict()["averages"]["macro"]["f1"] == {"value": 1, "low": None, "high": None}
    assert "fewer than two cases" in " ".join(repr(report).split()) and "nan" not in repr(report)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"positive": 1}, "takes no positive="),
        ({"resamples": 10**9}, "limit of 100,000"),
        ({"resamples": 99}, "100 or more"),
        ({"level": 95}, "level must lie between"),
        ({"groups": [1]}, "groups has 1"),
        ({"groups": [1, None]}, "groups has 1 missing value"),
    ],
)
def test_invalid_options_are_refused(options, message):
    with pytest.raises(ValueError, match=message):
        ek.bootstrap_interval(ek.accuracy, [0, 1], [0, 1], **options)
