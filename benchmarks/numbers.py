"""Metrics, curves, intervals, reports and folds against scikit-learn, pycm, polars-ds and rapidstats.

Each run generates new inputs. Each peer gets its fastest ordinary call, and converting the input to its format is not
timed. rapidstats is measured only if it is installed, because it has no build for Python 3.15.
"""

import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from importlib.util import find_spec
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import polars_ds as pds
import pycm
from scipy import stats
from sklearn import metrics as sk
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
lazy import rapidstats

import evalkit as ek

from .timing import Workload, heading, measure_interleaved, ms, row, times

type Array = np.ndarray

ROW_COUNTS = (700, 300_000)
RESAMPLE_COUNT = 2_000
MEAN_GROUP_SIZE = 10
PEER_TARGET = 2
HAS_RAPIDSTATS = find_spec("rapidstats") is not None
TEXT_CONTAINERS: dict[str, Callable[[Array], Any]] = {
    "list": np.ndarray.tolist,
    "`U` array": np.asarray,
    "object array": lambda labels: labels.astype(object),
    "Series with pyarrow": partial(pd.Series, dtype=pd.StringDtype("pyarrow", np.nan)),
    "Series without pyarrow": partial(pd.Series, dtype=pd.StringDtype("python", np.nan)),
    "categorical": partial(pd.Series, dtype="category"),
}

rng = np.random.default_rng()


@dataclass
class Benchmark:
    """One table row.

    Args:
        name: The text of the first column.
        evalkit: The evalkit call.
        sklearn: The equivalent scikit-learn call.
        target: The minimum speedup over `sklearn`, or 0 for no target.
        peers: The equivalent call in each other library, by name.
        scale: The multiplier for the durations of `sklearn` and `peers`, if they run only some of the resamples.
    """

    name: str
    evalkit: Workload
    sklearn: Workload
    target: float = 0
    peers: dict[str, Workload] = field(default_factory=dict)
    scale: float = 1


def generate_binary_data(row_count: int) -> tuple[Array, Array, Array]:
    """Return actual labels, predicted labels and scores, with a prevalence of 0.3."""
    actual = (rng.random(row_count) < 0.3).astype(int)
    scores = 1 / (1 + np.exp(1 - 2 * actual - rng.normal(size=row_count)))
    return actual, (scores >= 0.5).astype(int), scores


def generate_multiclass_data(row_count: int, class_count: int) -> tuple[Array, Array]:
    """Return actual and predicted class indices, with an accuracy of about 0.8."""
    actual, random_classes = rng.integers(class_count, size=(2, row_count))
    return actual, np.where(rng.random(row_count) < 0.8, actual, random_classes)


def create_f1_benchmarks(actual: Array, predicted: Array) -> Iterator[Benchmark]:
    frame = pl.DataFrame({"actual": actual, "predicted": predicted}).cast(pl.UInt8)
    for columns in ((actual == 1, predicted == 1), (actual, predicted)):
        peers: dict[str, Workload] = {
            "polars-ds": partial(frame.select, pds.query_confusion_matrix("actual", "predicted")),
            "pycm": partial(pycm.ConfusionMatrix, *columns),
        }
        if HAS_RAPIDSTATS:
            peers["rapidstats"] = partial(rapidstats.metrics.confusion_matrix, *columns)
        name = f"Binary F1, {columns[0].dtype}"
        yield Benchmark(name, partial(ek.f1, *columns), partial(sk.f1_score, *columns), 20, peers)
    name = "Binary F1, against `confusion_matrix`"
    yield Benchmark(name, partial(ek.f1, actual, predicted), partial(sk.confusion_matrix, actual, predicted), 20)

    columns = generate_multiclass_data(len(actual), 26)
    macro_f1 = partial(ek.f1, *columns, average="macro")
    yield Benchmark("Macro F1, 26 classes", macro_f1, partial(sk.f1_score, *columns, average="macro"), 10)
    name = "Macro F1, 26 classes, against `confusion_matrix`"
    yield Benchmark(name, macro_f1, partial(sk.confusion_matrix, *columns), 10)


def create_per_class_benchmark(name: str, actual: Any, predicted: Any, target: float) -> Benchmark:
    """Benchmark the matrix with precision, recall and F1. pycm only counts the matrix, and gets a Series as a list."""

    def compute_scores() -> object:
        counts = ek.confusion_matrix(actual, predicted).per_class.counts
        return counts.precision, counts.recall, counts.f1

    def compute_baseline() -> object:
        return sk.confusion_matrix(actual, predicted), sk.precision_recall_fscore_support(actual, predicted)

    pycm_columns = [column.tolist() if isinstance(column, pd.Series) else column for column in (actual, predicted)]
    peers: dict[str, Workload] = {"pycm": partial(pycm.ConfusionMatrix, *pycm_columns, metrics_off=True)}
    return Benchmark(f"Matrix and per-class scores, {name}", compute_scores, compute_baseline, target, peers)


def create_per_class_benchmarks(row_count: int) -> Iterator[Benchmark]:
    for class_count in (10, 1_000):
        actual, predicted = generate_multiclass_data(row_count, class_count)
        yield create_per_class_benchmark(f"{class_count:,} integer classes", actual, predicted, 10)
    labels = np.array([f"class {letter}" for letter in "qwertyuiop"])
    actual, predicted = (labels[indices] for indices in generate_multiclass_data(row_count, len(labels)))
    for container, convert in TEXT_CONTAINERS.items():
        yield create_per_class_benchmark(f"text {container}", convert(actual), convert(predicted), 5)


def create_curve_benchmarks(actual: Array, scores: Array) -> Iterator[Benchmark]:
    def compute_curves(actual: Array, scores: Array) -> object:
        sweep = ek.sweep(actual, scores)
        return sweep.precision, sweep.recall, sweep.fpr

    rapidstats_metrics = {
        "Full sweep": lambda: rapidstats.metrics.confusion_matrix_at_thresholds(
            actual, scores, metrics=["precision", "tpr", "fpr"]
        ),
        "ROC AUC": lambda: rapidstats.metrics.roc_auc(actual, scores),
        "Average precision": lambda: rapidstats.metrics.average_precision(actual, scores),
    }
    frame = pl.DataFrame({"actual": actual, "scores": scores})
    for name, metric, baseline, polars_query, target in (
        ("Full sweep", compute_curves, sk.precision_recall_curve, pds.query_tpr_fpr, 3),
        ("ROC AUC", ek.roc_auc, sk.roc_auc_score, pds.query_roc_auc, 5),
        ("Average precision", ek.average_precision, sk.average_precision_score, pds.query_binary_metrics, 5),
    ):
        peers: dict[str, Workload] = {"polars-ds": partial(frame.select, polars_query("actual", "scores"))}
        if HAS_RAPIDSTATS:
            peers["rapidstats"] = rapidstats_metrics[name]
        yield Benchmark(name, partial(metric, actual, scores), partial(baseline, actual, scores), target, peers)


def create_weight_benchmarks(actual: Array, predicted: Array, scores: Array, weights: Array) -> Iterator[Benchmark]:
    for name, metric, baseline, outputs in (
        ("F1 with weights", ek.f1, sk.f1_score, predicted),
        ("ROC AUC with weights", ek.roc_auc, sk.roc_auc_score, scores),
    ):
        yield Benchmark(
            name,
            partial(metric, actual, outputs, sample_weight=weights),
            partial(baseline, actual, outputs, sample_weight=weights),
        )


def get_timed_resample_count(row_count: int) -> int:
    """Return how many resamples a baseline runs. Its duration is extrapolated to `RESAMPLE_COUNT`."""
    return 50 if row_count <= 10_000 else 4


def create_bootstrap_benchmark(
    name: str,
    workload: Workload,
    statistic: Callable[..., float],
    columns: tuple[Array, ...],
    groups: Array | None,
    target: float,
) -> Benchmark:
    """Benchmark `workload` against SciPy's bootstrap of `statistic(*columns)`, which resamples rows or `groups`."""
    resample_count = get_timed_resample_count(len(columns[0]))
    bootstrap = partial(stats.bootstrap, vectorized=False, method="percentile", n_resamples=resample_count, batch=10)
    if groups is None:
        baseline = partial(bootstrap, columns, statistic, paired=True)
    else:
        name += ", with groups"
        rows_by_group = list(pd.Series(groups).groupby(groups).indices.values())

        def compute_group_statistic(group_indices: Array) -> float:
            rows = np.concatenate([rows_by_group[index] for index in group_indices.tolist()])
            return statistic(*(column[rows] for column in columns))

        baseline = partial(bootstrap, (np.arange(len(rows_by_group)),), compute_group_statistic)
    return Benchmark(name, workload, baseline, target, scale=RESAMPLE_COUNT / resample_count)


def create_interval_benchmarks(actual: Array, predicted: Array, scores: Array, groups: Array) -> Iterator[Benchmark]:
    workload = partial(ek.bootstrap_interval, ek.f1, actual, predicted)
    benchmark = create_bootstrap_benchmark("F1 interval", workload, sk.f1_score, (actual, predicted), None, 1_000)
    if HAS_RAPIDSTATS:
        bootstrap = rapidstats.Bootstrap(iterations=get_timed_resample_count(len(actual)))
        benchmark.peers["rapidstats"] = partial(bootstrap.confusion_matrix, actual, predicted)
    yield benchmark
    for name, metric, baseline, outputs in (
        ("F1 interval", ek.f1, sk.f1_score, predicted),
        ("ROC AUC interval", ek.roc_auc, sk.roc_auc_score, scores),
    ):
        workload = partial(ek.bootstrap_interval, metric, actual, outputs, groups=groups)
        yield create_bootstrap_benchmark(name, workload, baseline, (actual, outputs), groups, 0)


def compute_difference(metric: Callable[..., float], actual: Array, a: Array, b: Array) -> float:
    return metric(actual, a) - metric(actual, b)


def create_comparison_benchmarks(actual: Array, scores: Array, groups: Array | None) -> Iterator[Benchmark]:
    other_scores = np.clip(scores + rng.normal(0, 0.1, len(scores)), 0, 1)
    for metric, baseline, columns in (
        (ek.f1, sk.f1_score, (actual, scores >= 0.5, other_scores >= 0.5)),
        (ek.roc_auc, sk.roc_auc_score, (actual, scores, other_scores)),
        (ek.average_precision, sk.average_precision_score, (actual, scores, other_scores)),
    ):
        workload = partial(ek.compare, *columns, metric, groups=groups)
        statistic = partial(compute_difference, baseline)
        yield create_bootstrap_benchmark(f"Compare by `{metric.__name__}`", workload, statistic, columns, groups, 10)


def create_report_benchmarks(
    actual: Array, predicted: Array, scores: Array, groups: Array, weights: Array
) -> Iterator[Benchmark]:
    """Benchmark the report as text. Unlike `ek.report`, the baseline computes no intervals and ignores groups."""

    def format_report(**options: Array) -> str:
        return str(ek.report(actual, predicted, scores, **options))

    def format_baseline(**options: Array) -> object:
        return sk.classification_report(actual, predicted, **options), sk.roc_auc_score(actual, scores, **options)

    yield Benchmark("Report", format_report, format_baseline)
    yield Benchmark("Report with groups", partial(format_report, groups=groups), format_baseline)
    yield Benchmark(
        "Report with weights",
        partial(format_report, sample_weight=weights),
        partial(format_baseline, sample_weight=weights),
    )


def create_split_benchmark(actual: Array) -> Benchmark:
    splitter = StratifiedKFold(10, shuffle=True, random_state=0)
    return Benchmark(
        "Stratified 10-fold splits", lambda: list(ek.kfold(actual, 10)), lambda: list(splitter.split(actual, actual)), 2
    )


def create_benchmarks(row_count: int) -> Iterator[Benchmark]:
    actual, predicted, scores = generate_binary_data(row_count)
    groups = rng.integers(row_count // MEAN_GROUP_SIZE, size=row_count)
    weights = rng.lognormal(size=row_count)
    yield from create_f1_benchmarks(actual, predicted)
    yield from create_per_class_benchmarks(row_count)
    yield from create_curve_benchmarks(actual, scores)
    yield from create_weight_benchmarks(actual, predicted, scores, weights)
    yield from create_interval_benchmarks(actual, predicted, scores, groups)
    yield from create_comparison_benchmarks(actual, scores, None)
    yield from create_comparison_benchmarks(actual, scores, groups)
    yield from create_report_benchmarks(actual, predicted, scores, groups, weights)
    yield create_split_benchmark(actual)


def create_model_benchmarks() -> Iterator[Benchmark]:
    spambase = ek.datasets.load("spambase")
    splitter = StratifiedKFold(10, shuffle=True, random_state=0)
    for model, baseline, target in (
        (ek.models.NaiveBayes(), GaussianNB(), 2),
        (ek.models.LogisticRegression(), make_pipeline(StandardScaler(), LogisticRegression()), 1),
        (ek.models.NearestNeighbors(1), make_pipeline(StandardScaler(), KNeighborsClassifier(1)), 1),
        (ek.models.NearestNeighbors(15), make_pipeline(StandardScaler(), KNeighborsClassifier(15)), 1),
        (ek.models.Majority(), DummyClassifier(), 1),
    ):
        yield Benchmark(
            f"`{model}`",
            lambda model=model: ek.cross_validate(model, spambase.X, spambase.y).per_fold(ek.accuracy),
            partial(cross_validate, baseline, spambase.X, spambase.y, cv=splitter),
            target,
        )


def print_benchmarks(title: str, benchmarks: Iterator[Benchmark]) -> None:
    heading(title, "Workload", "evalkit, ms", "Against scikit-learn", "Against the fastest peer")
    for benchmark in benchmarks:
        duration, *others = measure_interleaved([benchmark.evalkit, benchmark.sklearn, *benchmark.peers.values()])
        speedup, *peer_speedups = (other * benchmark.scale / duration for other in others)
        peer_cell = ""
        if benchmark.peers:
            peer_speedup, peer_name = min(zip(peer_speedups, benchmark.peers, strict=True))
            peer_cell = f"{times(peer_speedup, PEER_TARGET)} {peer_name}"
        row(benchmark.name, ms(duration), times(speedup, benchmark.target), peer_cell)


def against_peers() -> None:
    """Print the speed of each workload at each of `ROW_COUNTS`, and of cross-validation."""
    warnings.simplefilter("ignore")
    for row_count in ROW_COUNTS:
        print_benchmarks(f"{row_count:,} rows", create_benchmarks(row_count))
    print_benchmarks("10-fold cross-validation on Spambase", create_model_benchmarks())


def measure_peak_memory(workload: Workload) -> int:
    """Return the peak number of bytes that `workload` allocates."""
    tracemalloc.start()
    workload()
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak_bytes


def at_scale() -> None:
    """Print the duration and the peak memory at 10 million rows."""
    heading("10 million rows", "Workload", "ms", "Against 1 million rows", "Extra MB", "Fraction of scikit-learn's")
    actual, predicted, scores = generate_binary_data(10_000_000)
    for name, metric, baseline, outputs in (
        ("Binary F1", ek.f1, sk.f1_score, predicted),
        ("ROC AUC", ek.roc_auc, sk.roc_auc_score, scores),
    ):
        workload = partial(metric, actual, outputs)
        duration, subset_duration = measure_interleaved([workload, partial(metric, actual[: 10**6], outputs[: 10**6])])
        peak_bytes = measure_peak_memory(workload)
        memory_ratio = peak_bytes / measure_peak_memory(partial(baseline, actual, outputs))
        growth = times(duration / subset_duration)
        row(name, ms(duration), growth, f"{peak_bytes / 1e6:.0f}", times(memory_ratio, at_most=0.5))
