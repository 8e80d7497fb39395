"""The bootstrap of a confusion matrix. Coverage is averaged over nearby true values, because counts are discrete."""

import numpy as np
import pytest
from scipy import stats

import evalkit as ek
from evalkit.stats.bootstrap import MAX_CELL_COUNT, compute_bootstrap_intervals
from evalkit.stats.intervals import compute_class_interval
from evalkit.stats.metric_spec import MetricSpec

from .samples import compute_reference_interval, create_scores

RUN_COUNT = 300
WHOLE_MATRIX = [MetricSpec(function) for function in (ek.accuracy, ek.balanced_accuracy, ek.mcc, ek.kappa)]
AVERAGES = [
    MetricSpec(function, average=average)
    for average in ("macro", "weighted", "micro")
    for function in (ek.precision, ek.recall, ek.f1)
]
SINGLE_CLASS = [MetricSpec(function, 0) for function in (ek.precision, ek.recall, ek.specificity, ek.f1)]


def assert_coverage(trials, metrics):
    """`trials` holds (truth, low, high) for each run and metric. A run with no interval makes no claim."""
    for metric, (truth, low, high) in zip(metrics, np.transpose(trials, (1, 2, 0)), strict=True):
        assert np.mean(((low <= truth) & (truth <= high))[~np.isnan(low)]) >= 0.92, metric.title


def run_trial(metrics, probabilities, row_count, resample_count, rng, seed):
    classes = tuple(range(len(probabilities)))
    matrix = ek.ConfusionMatrix(classes, rng.multinomial(row_count, probabilities.ravel()).reshape(probabilities.shape))
    population = ek.ConfusionMatrix(classes, probabilities).per_class
    intervals = compute_bootstrap_intervals(metrics, matrix, 1, 0.95, resample_count, seed)
    return matrix, [(metric.compute_value(population), *ends) for metric, ends in zip(metrics, intervals, strict=True)]


@pytest.mark.parametrize("row_count", [30, 300])
@pytest.mark.parametrize("prevalence", [0.05, 0.5])
@pytest.mark.parametrize("rates", [(0.97, 0.97), (0.6, 0.97), (0.8, 0.7)])
def test_binary_coverage(row_count, prevalence, rates):
    metrics = [*SINGLE_CLASS, MetricSpec(ek.fbeta, 0, beta=2), *WHOLE_MATRIX, MetricSpec(ek.f1, average="macro")]
    rng = np.random.default_rng(0)
    trials = []
    for seed in range(RUN_COUNT):
        recall, specificity = rates + rng.uniform(-0.01, 0.01, 2)
        cells = np.array([[recall, 1 - recall], [1 - specificity, specificity]]) * [[prevalence], [1 - prevalence]]
        matrix, trial = run_trial(metrics, cells, row_count, 300, rng, seed)
        for metric, (truth, *_) in zip(SINGLE_CLASS, trial[:4], strict=True):  # the report's intervals for these
            trial.append((truth, *compute_class_interval(metric.name, matrix.counts(0), 1, 0.95)))
        trials.append(trial)
    assert_coverage(trials, metrics + SINGLE_CLASS)


@pytest.mark.parametrize(
    ("class_count", "row_count", "recall", "invalid_rate"),
    [(4, 30, 0.6, 0), (4, 30, 0.97, 0), (10, 300, 0.8, 0), (30, 3000, 0.6, 0), (3, 100, 0.8, 0.2)],
)
def test_multiclass_coverage(class_count, row_count, recall, invalid_rate):
    rng = np.random.default_rng(0)
    sizes = np.arange(2, class_count + 2) / np.arange(2, class_count + 2).sum()
    rates = np.where(np.eye(class_count), recall, (1 - recall) / (class_count - 1))
    cells = sizes[:, None] * np.column_stack([rates * (1 - invalid_rate), np.full(class_count, invalid_rate)])
    results = [run_trial(WHOLE_MATRIX + AVERAGES, cells, row_count, 200, rng, seed) for seed in range(RUN_COUNT)]
    assert (np.count_nonzero(results[0][0].table) > MAX_CELL_COUNT) == (class_count == 30), "both samplers are tested"
    assert_coverage([trial for _, trial in results], WHOLE_MATRIX + AVERAGES)


@pytest.mark.parametrize("metric", [ek.accuracy, ek.f1, ek.mcc, ek.recall])
def test_perfect_sample_gets_wide_interval(metric):
    low, high = ek.bootstrap_interval(metric, [0, 1] * 6, [0, 1] * 6)
    assert low < 0.85 and high == 1


@pytest.mark.parametrize("resample_count", [2000, 4500])  # one batch, and several
def test_large_sample_matches_bootstrap_of_rows(resample_count):
    actual, scores = ek.simulate.scores(3000, prevalence=0.2)
    columns = actual, scores >= 0.5

    def compute_f1(actual, predicted, axis):
        return 2 * (actual * predicted).sum(axis) / (actual.sum(axis) + predicted.sum(axis))

    expected = stats.bootstrap(columns, compute_f1, paired=True, n_resamples=2000, method="percentile", rng=0)
    interval = ek.bootstrap_interval(ek.f1, *columns, resamples=resample_count)
    assert interval == pytest.approx(expected.confidence_interval, abs=0.005)


@pytest.mark.parametrize("level", [0.5, 0.99])
@pytest.mark.parametrize("average", ["macro", "weighted", "micro"])
def test_averages_match_bootstrap_of_rows(level, average):
    rng = np.random.default_rng(0)
    actual = rng.choice(3, 3000, p=[0.7, 0.2, 0.1]).astype(np.int8)
    columns = actual, np.where(rng.random(3000) < 0.7, actual, rng.integers(3, size=3000)).astype(np.int8)

    def compute_f1(actual, predicted, axis):
        tp, sizes, predicted_sizes = (
            np.array([(labels == index).sum(axis) for index in range(3)])
            for labels in (np.where(actual == predicted, actual, -1), actual, predicted)
        )
        f1 = 2 * tp / (sizes + predicted_sizes)
        return {"macro": f1.mean(0), "weighted": (f1 * sizes).sum(0) / 3000, "micro": tp.sum(0) / 3000}[average]

    expected = stats.bootstrap(
        columns, compute_f1, paired=True, n_resamples=2000, confidence_level=level, method="percentile", rng=0
    )
    interval = ek.bootstrap_interval(ek.f1, *columns, average=average, level=level)
    assert interval == pytest.approx(expected.confidence_interval, abs=0.003)


@pytest.mark.parametrize("class_count", [4, 30])  # 30 classes fill more than MAX_CELL_COUNT cells
@pytest.mark.parametrize("metric", [ek.precision, ek.recall])
def test_macro_average_of_large_classes_has_standard_error_of_mean_of_proportions(metric, class_count):
    rng = np.random.default_rng(0)
    actual = rng.integers(class_count, size=500 * class_count)
    is_kept = rng.random(len(actual)) < 0.6
    predicted = np.where(is_kept, actual, rng.integers(class_count // 2 + 5 * (class_count > 4), size=len(actual)))
    denominator = predicted if metric is ek.precision else actual
    sizes = np.bincount(denominator)
    proportions = np.bincount(denominator, actual == predicted) / sizes
    error = np.sqrt((proportions * (1 - proportions) / sizes).sum()) / class_count
    interval = ek.bootstrap_interval(metric, actual, predicted, average="macro", level=0.9)
    assert interval == pytest.approx(stats.norm.interval(0.9, proportions.mean(), error), abs=0.35 * error)


@pytest.mark.parametrize("level", [0.8, 0.95])
def test_macro_average_is_bounded_by_its_classes_intervals(level):
    actual, scores = create_scores(5, 3, 7, 385)
    lowest, highest = (compute_reference_interval(5, 8, level) + compute_reference_interval(385, 392, level)) / 2
    low, high = ek.bootstrap_interval(ek.precision, actual, scores >= 0.5, average="macro", level=level)
    assert lowest - 1e-9 <= low < (5 / 8 + 385 / 392) / 2 < high <= highest + 1e-9


def test_balanced_accuracy_gets_interval_of_macro_recall():
    actual, scores = create_scores(5, 3, 7, 385)
    report = ek.report(actual, scores >= 0.5)
    assert report.measures["balanced_accuracy"].estimate == pytest.approx(report.averages["macro"]["recall"])


def test_class_that_is_only_predicted_does_not_widen_balanced_accuracy():
    actual = [0, 1] * 200
    assert ek.bootstrap_interval(ek.balanced_accuracy, actual, [2, *actual[1:]], labels=[0, 1, 2]).low > 0.98


def test_listed_class_that_never_occurs_is_ignored():
    columns = np.repeat([[0, 0], [0, 1], [1, 1], [1, 2], [2, 2], [3, 0]], [30, 5, 20, 4, 25, 6], axis=0).T
    interval = ek.bootstrap_interval(ek.accuracy, *columns, labels=range(9))
    assert interval == ek.bootstrap_interval(ek.accuracy, *columns)
    assert interval == pytest.approx(compute_reference_interval(75, 90), abs=0.03)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("metric", "average", "sign"), [(ek.precision, "weighted", 1), (ek.f1, "macro", -1)])
def test_average_biased_by_small_classes_still_covers(metric, average, sign, weighted):
    rng = np.random.default_rng(0)
    actual = rng.integers(500, size=5000)
    predicted = np.where(
        np.arange(5000) % 2, actual, (actual + rng.integers(1, 500, size=5000)) % 500
    )  # true value 0.5
    options = {"average": average, "sample_weight": rng.uniform(1, 2, 5000) if weighted else None}
    low, high = ek.bootstrap_interval(metric, actual, predicted, resamples=200, **options)
    assert sign * (metric(actual, predicted, **options) - 0.5) > 0.01
    assert 0.45 < low < 0.5 < high < 0.58
