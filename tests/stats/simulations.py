"""How often intervals cover the truth, and how often verdicts are wrong.

`python -m tests.stats.simulations [FACTOR [NAME ...]]` prints the rates, with FACTOR times the runs of the tests.
Each simulation is seeded, and returns {what was measured: the proportion of runs}.
"""

import sys
import warnings
from collections import defaultdict
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special, stats

import evalkit as ek

LABEL_METRICS = [ek.accuracy, ek.balanced_accuracy, ek.precision, ek.recall, ek.specificity, ek.f1, ek.mcc, ek.kappa]
SCORE_METRICS = [ek.roc_auc, ek.average_precision, ek.brier, ek.log_loss]
COSTS = {"fp": 1, "fn": 5}


def measure_rates(run_trial, run_count):
    """`run_trial(rng)` returns {name: True or False}, and leaves out a name about which it makes no claim."""
    rng = np.random.default_rng(0)
    outcomes = defaultdict(list)
    with warnings.catch_warnings(action="ignore"):
        for _ in range(run_count):
            for name, outcome in run_trial(rng).items():
                outcomes[name].append(outcome)
    return {name: float(np.mean(values)) for name, values in outcomes.items()}


def check_coverage(intervals, truths):
    return {name: low <= truths[name] <= high for name, (*_, low, high) in intervals.items() if not np.isnan(low)}


def compute_probabilities(actual, noise, separation, prevalence):
    """Return calibrated probabilities, if `noise` is standard normal."""
    return special.expit(separation * (noise + separation * (actual - 0.5)) + special.logit(prevalence))


def compare_by_every_metric(actual, a, b, **options):
    comparisons = [ek.compare(actual, a >= 0.5, b >= 0.5, metric, **options) for metric in LABEL_METRICS]
    comparisons.append(ek.compare(actual, a >= 0.5, b >= 0.5, ek.compute_mean_cost, **COSTS, **options))
    comparisons += [ek.compare(actual, a, b, metric, **options) for metric in SCORE_METRICS]
    return {comparison.metric.title: comparison.winner is not None for comparison in comparisons}


def check_pitfalls(report, names):
    reported = {pitfall.name for pitfall in report.pitfalls}
    return {name: name in reported for name in names}


# Independent rows


def simulate_false_winners(row_count, prevalence, separation, correlation, *, run_count):
    """Two equally good models, whose noise has the given `correlation`."""

    def run_trial(rng):
        actual = rng.random(row_count) < prevalence
        shared, *independent = rng.normal(size=(3, row_count))
        noises = (correlation**0.5 * shared + (1 - correlation) ** 0.5 * noise for noise in independent)
        a, b = (compute_probabilities(actual, noise, separation, prevalence) for noise in noises)
        return compare_by_every_metric(actual, a, b)

    return measure_rates(run_trial, run_count)


def simulate_false_winners_of_unlike_models(row_count, *, run_count):
    """The models have equal precision, although one predicts a fifth as many positives as the other."""

    def run_trial(rng):
        actual = rng.random(row_count) < 0.3
        a, b = (rng.random(row_count) < np.where(actual, 0.8, 0.15) * fraction for fraction in (1, 0.2))
        return {"precision": ek.compare(actual, a, b, ek.precision).winner is not None}

    return measure_rates(run_trial, run_count)


def simulate_multiclass_false_winners(class_count, row_count, *, run_count):
    def run_trial(rng):
        actual = rng.integers(class_count, size=row_count)
        a, b = (np.where(rng.random(row_count) < 0.7, actual, rng.integers(class_count, size=row_count)) for _ in "ab")
        comparisons = [ek.compare(actual, a, b, metric) for metric in (ek.balanced_accuracy, ek.mcc)]
        comparisons += [ek.compare(actual, a, b, ek.f1, average=average) for average in ("macro", "weighted")]
        return {comparison.metric.title: comparison.winner is not None for comparison in comparisons}

    return measure_rates(run_trial, run_count)


def simulate_average_coverage(class_count, row_count, recall, skew, copy_count, *, run_count):
    """With `skew`, class i is 1/i as common as the first, and rarer classes are harder. Each case is copied."""
    sizes = 1 / np.arange(1, class_count + 1) ** skew
    recalls = recall - 0.4 * skew * np.linspace(0, 1, class_count)
    other_sizes = sizes * (1 - np.eye(class_count))
    rates = np.diag(recalls) + (1 - recalls[:, None]) * other_sizes / other_sizes.sum(axis=1, keepdims=True)
    cells = rates * sizes[:, None] / sizes.sum()
    class_f1 = 2 * cells.diagonal() / (cells.sum(axis=1) + cells.sum(axis=0))
    truths = {
        "macro f1": class_f1.mean(),
        "weighted f1": cells.sum(axis=1) @ class_f1,
        "macro precision": np.mean(cells.diagonal() / cells.sum(axis=0)),
    }
    groups = np.arange(row_count).repeat(copy_count)

    def run_trial(rng):
        sample = np.divmod(rng.choice(class_count**2, row_count, p=cells.ravel())[groups], class_count)
        intervals = {
            name: ek.bootstrap_interval(getattr(ek, metric), *sample, average=average, resamples=100, groups=groups)
            for name in truths
            for average, metric in [name.split()]
        }
        return check_coverage(intervals, truths)

    return measure_rates(run_trial, run_count)


def simulate_auc_coverage(positive_count, negative_count, auc, spread, *, run_count):
    """The standard deviation of the positives' scores is `spread` times that of the negatives'."""
    separation = stats.norm.ppf(auc) * (1 + spread**2) ** 0.5
    actual = np.arange(positive_count + negative_count) < positive_count

    def run_trial(rng):
        scores = rng.normal(size=len(actual)) * np.where(actual, spread, 1) + separation * actual
        return check_coverage({"ROC AUC": ek.bootstrap_interval(ek.roc_auc, actual, scores)}, {"ROC AUC": auc})

    return measure_rates(run_trial, run_count)


# Groups and weights


class Study(NamedTuple):
    """A population of independent groups, in which two models are equally good."""

    group_count: int
    sizes: str  # a key of GROUP_SIZES
    prevalence: float
    is_label_shared: bool  # whether all rows of a group have one label
    correlation: float  # of the noise within a group
    separation: float
    negative_weight: float = 1  # above 1, the negatives are downsampled and weighted by this

    def draw_sample(self, rng, group_count=None):
        """Return the labels, both models' probabilities, and the options for the groups and the weights."""
        group_count = group_count or self.group_count
        group_labels = rng.random(group_count) < self.prevalence
        groups = np.arange(group_count).repeat(GROUP_SIZES[self.sizes](rng, group_labels))
        actual = group_labels[groups] if self.is_label_shared else rng.random(len(groups)) < self.prevalence
        is_kept = actual | (rng.random(len(actual)) < 1 / self.negative_weight)
        actual = actual[is_kept]
        groups = groups[is_kept]
        noise = self.correlation**0.5 * rng.normal(size=(2, group_count))[:, groups]
        noise += (1 - self.correlation) ** 0.5 * rng.normal(size=noise.shape)
        a, b = compute_probabilities(actual, noise * np.where(actual, 1, -1), self.separation, 0.5)
        return actual, a, b, {"groups": groups, "sample_weight": np.where(actual, 1, self.negative_weight)}


GROUP_SIZES = {
    "1": lambda rng, labels: 1,
    "25": lambda rng, labels: 25,
    "uniform": lambda rng, labels: rng.integers(5, 60, len(labels)),
    "geometric": lambda rng, labels: rng.geometric(1 / 12, len(labels)),
    "Pareto": lambda rng, labels: np.ceil(3 * (1 + rng.pareto(2.5, len(labels)))).astype(int),
    "larger positives": lambda rng, labels: rng.poisson(np.where(labels, 9, 1)) + 1,
}


def get_report_estimates(report):
    estimates = {name: measure.estimate for name, measure in report.measures.items()}
    for average, by_metric in report.averages.items():
        estimates |= {f"{average} {name}": estimate for name, estimate in by_metric.items()}
    return estimates


def measure_report_coverage(create_report, population_group_count, run_count):
    """`create_report(rng, group_count)` draws a sample. The truth is the value on a very large one."""
    population = get_report_estimates(create_report(np.random.default_rng(1), population_group_count))
    truths = {name: estimate.value for name, estimate in population.items()}
    return measure_rates(lambda rng: check_coverage(get_report_estimates(create_report(rng, None)), truths), run_count)


def simulate_grouped_coverage(study, *, run_count):
    def create_report(rng, group_count):
        actual, scores, _, options = study.draw_sample(rng, group_count)
        if group_count:  # the truth needs no groups, and is much faster without
            options["groups"] = None
        return ek.report(actual, scores >= 0.5, scores, fp_cost=COSTS["fp"], fn_cost=COSTS["fn"], **options)

    return measure_report_coverage(create_report, 400 * study.group_count, run_count)


def simulate_multiclass_grouped_coverage(group_count, class_count, is_label_shared, *, run_count):
    """Each group has its own accuracy, and a tenth of the errors are invalid predictions."""

    def create_report(rng, population_group_count):
        count = population_group_count or group_count
        groups = np.arange(count).repeat(rng.integers(4, 40, count))
        actual = rng.integers(class_count, size=len(groups))
        if is_label_shared:
            actual = groups % class_count
        errors = np.where(rng.random(len(groups)) < 0.1, -9, rng.integers(class_count, size=len(groups)))
        predicted = np.where(rng.random(len(groups)) < rng.beta(4, 2, count)[groups], actual, errors)
        return ek.report(actual, predicted, groups=range(len(groups)) if population_group_count else groups)

    return measure_report_coverage(create_report, 400 * group_count, run_count)


def simulate_grouped_false_winners(study, *, run_count):
    def run_trial(rng):
        actual, a, b, options = study.draw_sample(rng)
        return compare_by_every_metric(actual, a, b, **options)

    return measure_rates(run_trial, run_count)


# Cross-validation


def draw_features(rng, actual, feature_count, separation):
    return rng.normal(size=(len(actual), feature_count)) + (actual[:, None] - 0.5) * separation / feature_count**0.5


def create_folds(actual, repeat_count):
    return [pair for seed in range(repeat_count) for pair in ek.kfold(actual, 5, seed=seed)]


def simulate_fold_coverage(model_name, row_count, feature_count, separation, repeat_count, *, run_count):
    """The truth is what the folds' models score on 1,500 new cases."""
    model = getattr(ek.models, model_name)()
    metrics = [ek.accuracy, ek.f1, ek.roc_auc, ek.average_precision, ek.brier]
    if model_name != "NearestNeighbors":  # its probabilities of 0 make log loss infinite
        metrics.append(ek.log_loss)

    def run_trial(rng):
        y = rng.random(row_count) < 0.4
        new_y = rng.random(1500) < 0.4
        X, new_X = (draw_features(rng, labels, feature_count, separation) for labels in (y, new_y))
        folds = create_folds(y, repeat_count)
        cv = ek.cross_validate(model, X, y, folds)
        fold_scores = [model.fit(X[train], y[train]).predict_proba(new_X)[:, 1] for train, _ in folds[:5]]
        truths = {
            metric.__name__: np.mean([metric(new_y, scores) for scores in fold_scores])
            if metric in SCORE_METRICS
            else metric(np.tile(new_y, 5), np.concatenate(fold_scores) > 0.5)
            for metric in metrics
        }
        return check_coverage({metric.__name__: cv.interval(metric) for metric in metrics}, truths)

    return measure_rates(run_trial, run_count)


def simulate_grouped_fold_coverage(group_count, group_size, *, run_count):
    """Each group has its own separation, so its rows tend to be right or wrong together."""

    def draw_sample(rng, count):
        y = rng.random(count * group_size) < 0.5
        groups = np.arange(count).repeat(group_size)
        return rng.normal(size=len(y)) + (y - 0.5) * (2 + 1.5 * rng.normal(size=count)[groups]), y, groups

    def run_trial(rng):
        X, y, groups = draw_sample(rng, group_count)
        new_X, new_y, _ = draw_sample(rng, 1000)
        cv = ek.cross_validate(ek.models.NaiveBayes(), X, y, 5, groups=groups)
        scores = ek.models.NaiveBayes().fit(X, y).predict_proba(new_X)[:, 1]
        truths = {"accuracy": ek.accuracy(new_y, scores > 0.5), "roc_auc": ek.roc_auc(new_y, scores)}
        truths["accuracy from the columns"] = truths["accuracy"]
        intervals = {metric.__name__: cv.interval(metric) for metric in (ek.accuracy, ek.roc_auc)}
        intervals["accuracy from the columns"] = ek.bootstrap_interval(ek.accuracy, cv.actual, cv.predicted)
        return check_coverage(intervals, truths)

    return measure_rates(run_trial, run_count)


def simulate_fold_false_winners(model_name, row_count, feature_count, separation, repeat_count, *, run_count):
    """One kind of model, on two equally informative sets of features."""
    model = getattr(ek.models, model_name)()

    def run_trial(rng):
        y = rng.random(row_count) < 0.4
        folds = create_folds(y, repeat_count)
        a, b = (ek.cross_validate(model, draw_features(rng, y, feature_count, separation), y, folds) for _ in "ab")
        return {metric.__name__: a.compare(b, metric).winner is not None for metric in (ek.accuracy, ek.f1, ek.roc_auc)}

    return measure_rates(run_trial, run_count)


# Verdicts


def simulate_prediction_pitfalls(row_count, prevalence, recall, specificity, *, run_count):
    def run_trial(rng):
        actual = rng.random(row_count) < prevalence
        report = ek.report(actual, rng.random(row_count) < np.where(actual, recall, 1 - specificity))
        is_better = report.verdict.startswith("Clearly")
        return check_pitfalls(report, ["baseline", "misses", "false alarms"]) | {"better": is_better}

    return measure_rates(run_trial, run_count)


def simulate_ranking_pitfalls(positive_count, negative_count, separation, *, run_count):
    actual = np.arange(positive_count + negative_count) < positive_count

    def run_trial(rng):
        report = ek.report(actual, scores=rng.normal(size=len(actual)) + separation * actual)
        return check_pitfalls(report, ["backwards", "guessing"])

    return measure_rates(run_trial, run_count)


def simulate_confidence_pitfall(class_count, row_count, score_kind, *, run_count):
    """`score_kind` is "probability" for the first class's, or "confidence" for that of the predicted class."""

    def run_trial(rng):
        actual = rng.integers(class_count, size=row_count)
        logits = 1.5 * (rng.normal(size=(row_count, class_count)) + 1.5 * np.eye(class_count)[actual])
        probabilities = special.softmax(logits, axis=1)
        scores = probabilities.max(axis=1) if score_kind == "confidence" else probabilities[:, 0]
        return check_pitfalls(ek.report(actual, probabilities.argmax(axis=1), scores, positive=0), ["confidence"])

    return measure_rates(run_trial, run_count)


def simulate_calibration_pitfall(row_count, prevalence, assumed_prevalence, sharpening, copy_count, *, run_count):
    """The scores are calibrated if `assumed_prevalence` is the true one and `sharpening` of the log odds is 1."""
    groups = np.arange(row_count).repeat(copy_count)

    def run_trial(rng):
        actual = rng.random(row_count) < prevalence
        log_odds = special.logit(compute_probabilities(actual, rng.normal(size=row_count), 1.8, assumed_prevalence))
        report = ek.report(actual[groups], scores=special.expit(sharpening * log_odds)[groups], groups=groups)
        return check_pitfalls(report, ["calibration"])

    return measure_rates(run_trial, run_count)


def simulate_subgroup_pitfall(study, subgroup_count, noise_in_first, *, run_count):
    """Each group is in one subgroup. In the first, a proportion `noise_in_first` of the scores is random."""

    def run_trial(rng):
        actual, scores, _, options = study.draw_sample(rng)
        subgroups = rng.integers(subgroup_count, size=study.group_count)[options["groups"]]
        is_noise = (subgroups == 0) & (rng.random(len(actual)) < noise_in_first)
        scores = np.where(is_noise, rng.random(len(actual)), scores)
        report = ek.report(actual, scores >= 0.5, scores, subgroups=subgroups, **options)
        return check_pitfalls(report, ["subgroup gap"])

    return measure_rates(run_trial, run_count)


def simulate_unused_column_pitfall(row_count, value_counts, *, run_count):
    """The file has an unrelated column with each of `value_counts` distinct values."""

    def run_trial(rng):
        actual = rng.integers(3, size=row_count)
        columns = {"actual": actual, "predicted": np.where(rng.random(row_count) < 0.8, actual, 0)}
        columns |= {f"x{count}": rng.integers(count, size=row_count) for count in value_counts}
        return check_pitfalls(ek.report(ek.read_predictions(pd.DataFrame(columns))), ["unused column"])

    return measure_rates(run_trial, run_count)


def simulate_grouped_verdict(study, *, run_count):
    """With a separation near 0, the model is guessing."""

    def run_trial(rng):
        actual, scores, _, options = study.draw_sample(rng)
        report = ek.report(actual, scores >= 0.5, scores, **options)
        pitfalls = check_pitfalls(report, ["backwards", "guessing"])
        return {"better": report.verdict.startswith("Clearly"), "backwards": pitfalls["backwards"],
                "ranks better": not any(pitfalls.values())}  # fmt: skip

    return measure_rates(run_trial, run_count)


RARELY = (0, 0.07)
USUALLY = (0.9, 1)
COVERS = (0.92, 1)
FOLD_SETTINGS = [
    ("NearestNeighbors", 200, 2, 1.5, 1), ("NaiveBayes", 100, 20, 1, 1), ("NaiveBayes", 100, 4, 0, 1),
    ("NaiveBayes", 200, 2, 2, 10),
]  # fmt: skip
# A simulation, its settings, its number of runs, and the range in which each of its rates must lie.
CLAIMS = [
    *((simulate_false_winners, settings, 600, RARELY)
      for settings in [(30, 0.5, 1, 0), (100, 0.05, 2, 0), (200, 0.1, 2, 0.9), (1000, 0.3, 2, 0.5)]),
    *((simulate_false_winners_of_unlike_models, (row_count,), 1000, RARELY) for row_count in (100, 1000)),
    *((simulate_multiclass_false_winners, settings, 300, RARELY) for settings in [(4, 40), (25, 125)]),
    *((simulate_fold_false_winners, settings, 200, RARELY) for settings in FOLD_SETTINGS),
    *((simulate_fold_coverage, settings, 200, COVERS) for settings in FOLD_SETTINGS),
    (simulate_grouped_fold_coverage, (15, 30), 200, COVERS),
    *((simulate_average_coverage, settings, 150, COVERS)
      for settings in [(100, 500, 0.7, 0, 1), (50, 250, 0.7, 0, 1), (50, 1000, 0.8, 1, 1), (50, 250, 0.7, 0, 3)]),
    *((simulate_auc_coverage, (*sizes, auc, spread), 600, COVERS)
      for sizes in [(5, 200), (20, 200), (200, 200)] for auc, spread in [(0.65, 1), (0.95, 1), (0.95, 2)]),
    (simulate_prediction_pitfalls, (1000, 0.1, 0.3, 0.7), 200, {"baseline": USUALLY, "better": RARELY}),
    (simulate_prediction_pitfalls, (100, 0.5, 0.5, 0.5), 200, {"baseline": USUALLY, "better": RARELY}),
    (simulate_prediction_pitfalls, (10_000, 0.01, 0.9, 0.91), 200, {"baseline": RARELY, "false alarms": USUALLY}),
    (simulate_prediction_pitfalls, (10_000, 0.02, 0.05, 1), 200, {"misses": USUALLY, "false alarms": RARELY}),
    (simulate_prediction_pitfalls, (1000, 0.2, 0.5, 0.875), 200, {"misses": RARELY, "false alarms": RARELY}),
    (simulate_prediction_pitfalls, (300, 0.3, 0.85, 0.9), 200,
     {"baseline": RARELY, "misses": RARELY, "better": USUALLY}),
    (simulate_ranking_pitfalls, (10, 90, 0), 600, {"backwards": (0, 0.025), "guessing": USUALLY}),
    (simulate_ranking_pitfalls, (5, 200, 3), 600, {"backwards": RARELY, "guessing": RARELY}),
    (simulate_ranking_pitfalls, (10, 90, -2), 600, {"backwards": USUALLY}),
    *((simulate_confidence_pitfall, (class_count, 60, kind), 50, limits)
      for class_count in (2, 3, 10) for kind, limits in [("confidence", USUALLY), ("probability", RARELY)]),
    *((simulate_calibration_pitfall, (row_count, prevalence, prevalence, 1, copy_count), 200, RARELY)
      for row_count, prevalence, copy_count in [(60, 0.4, 1), (500, 0.05, 1), (5000, 0.005, 1), (100, 0.3, 8)]),
    (simulate_calibration_pitfall, (5000, 0.005, 0.5, 1, 1), 50, USUALLY),
    (simulate_calibration_pitfall, (1000, 0.5, 0.5, 3, 1), 50, USUALLY),
    (simulate_subgroup_pitfall, (Study(400, "1", 0.3, False, 0, 2), 2, 0), 200, RARELY),
    (simulate_subgroup_pitfall, (Study(300, "1", 0.2, False, 0, 3), 12, 0), 100, RARELY),
    (simulate_subgroup_pitfall, (Study(45, "uniform", 0.3, False, 0.4, 2), 3, 0), 60, RARELY),
    (simulate_subgroup_pitfall, (Study(1200, "1", 0.3, False, 0, 2), 4, 0.5), 50, USUALLY),
    *((simulate_unused_column_pitfall, settings, 100, RARELY) for settings in [(500, (2,)), (200, (2, 4, 10))]),
    (simulate_grouped_verdict, (Study(30, "uniform", 0.5, True, 0.5, 1e-6),), 100, RARELY),
    *((simulate, (study,), run_count, limits)
      for simulate, run_count, limits in [
          (simulate_grouped_coverage, 600, COVERS), (simulate_grouped_false_winners, 200, RARELY)]
      for study in [Study(12, "uniform", 0.35, False, 0.2, 1.8), Study(400, "larger positives", 0.04, True, 0.6, 1.7)]),
]  # fmt: skip
# Further designs, which are too slow for every test run.
STUDIES = [
    Study(12, "25", 0.5, False, 0.05, 1.2), Study(14, "geometric", 0.4, False, 0.4, 2.2),
    Study(20, "uniform", 0.1, False, 0.6, 2.6), Study(36, "25", 0.5, True, 0.3, 1.5),
    Study(80, "Pareto", 0.25, True, 0.9, 2.4), Study(6, "25", 0.4, False, 0.3, 1.8),
    Study(5000, "1", 0.03, False, 0, 3, 15), Study(60, "uniform", 0.1, False, 0.3, 2, 4),
]  # fmt: skip
# No constant of the method was chosen after seeing these.
HELD_OUT_STUDIES = [
    Study(12, "geometric", 0.45, False, 0.15, 1.4), Study(16, "25", 0.2, False, 0.5, 2),
    Study(25, "uniform", 0.3, False, 0, 2.8), Study(50, "geometric", 0.4, True, 0.7, 1.9),
    Study(600, "larger positives", 0.025, True, 0.4, 2.2), Study(40, "Pareto", 0.15, False, 0.35, 2.4),
    Study(3000, "1", 0.08, False, 0, 2.2, 8),
]  # fmt: skip
EXTENDED_CLAIMS = [
    *((simulate_grouped_coverage, (study,), 200, COVERS) for study in STUDIES + HELD_OUT_STUDIES),
    *((simulate_grouped_false_winners, (study,), 200, RARELY) for study in STUDIES + HELD_OUT_STUDIES),
    *((simulate_multiclass_grouped_coverage, settings, 200, COVERS) for settings in [(15, 5, False), (48, 8, True)]),
]

if __name__ == "__main__":
    factor, *names = sys.argv[1:] or ["1"]
    for simulate, settings, run_count, _ in CLAIMS + EXTENDED_CLAIMS:
        if not names or simulate.__name__ in names:
            rates = simulate(*settings, run_count=int(factor) * run_count)
            text = ", ".join(f"{name} {rate:.1%}" for name, rate in rates.items())
            print(f"{simulate.__name__}{settings}: {text}", flush=True)
