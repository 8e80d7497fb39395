"""Correct answers in other styles pass, and plausible wrong ones fail: lessons 6 to 11 and the NumPy primer."""

import math
from collections import Counter
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn import metrics
from sklearn.preprocessing import MultiLabelBinarizer

import evalkit as ek
from evalkit.course import lesson10
from evalkit.widgets.api import iterate_course_items

EXERCISES = dict(iterate_course_items(ek.Exercise))
SAMPLE = pd.read_csv(lesson10.SAMPLE)
BORDERLINE = SAMPLE[SAMPLE["score"].between(0.3, 0.7)]
LABELS, SCORES = ek.simulate.scores(1000)
HITS = np.random.default_rng(0).random((1000, 20)) < 0.9


def divide_or_nan(numerator, denominator):
    return numerator / denominator if denominator else math.nan


def compute_roc_point(actual, flagged):
    tn, fp, fn, tp = np.bincount(2 * np.array(actual) + flagged, minlength=4)
    return fp / (fp + tn), tp / (tp + fn)


def predict_scores(X, y, train, test, positive):
    model = ek.models.LogisticRegression().fit(X[train], y[train])
    return model.predict_proba(X[test])[:, list(model.classes_).index(positive)]


def compute_gene_accuracy(X, y, selection_rows, fit_rows, test, transform=abs):
    means = pd.DataFrame(X[selection_rows]).groupby(y[selection_rows]).mean()
    gene = X[:, [transform(means.loc[1] - means.loc[0]).idxmax()]]
    return ek.accuracy(y[test], ek.models.NearestNeighbors().fit(gene[fit_rows], y[fit_rows]).predict(gene[test]))


def compute_recall_lead(metric=ek.recall):
    mail = ek.datasets.load("spambase")
    train, test = ek.holdout(mail.y, seed=0)
    models = (ek.models.NaiveBayes(), ek.models.LogisticRegression())
    predictions = [model.fit(mail.X[train], mail.y[train]).predict(mail.X[test]) for model in models]
    return ek.compare(mail.y[test], *predictions, metric=metric, positive="spam")


def cross_validate_digits():
    digits = ek.datasets.load("digits")
    return ek.cross_validate(ek.models.NearestNeighbors(), digits.X, digits.y, folds=10)


def expand_table(table):
    return np.divmod(np.repeat(np.arange(np.size(table)), np.ravel(table)), len(table))


def compute_class_f1(table):
    return 2 * np.diag(table) / (np.sum(table, axis=0) + np.sum(table, axis=1))


def compute_set_f1(actual, predicted, average):
    binarizer = MultiLabelBinarizer().fit([*actual, *predicted, {-1, -2}])
    return metrics.f1_score(binarizer.transform(actual), binarizer.transform(predicted), average=average)


def compute_group_means(values, groups, mask):
    return pd.Series(values)[mask].groupby(pd.Series(groups)[mask]).mean()


DIGITS = cross_validate_digits()
DIGIT_RECALLS = metrics.recall_score(DIGITS.actual, DIGITS.predicted, average=None)
RECALL_LEAD = compute_recall_lead()

# For each exercise: two correct answers, and then two wrong ones.
ANSWERS = {
    "roc-point": (
        lambda y, s, t: np.array(compute_roc_point(y, np.array(s) >= t)),
        lambda y, s, t: [(c := ek.sweep(y, s, positive=1).at(t)).fpr, c.recall],
        lambda y, s, t: compute_roc_point(y, np.array(s) > t),
        lambda y, s, t: compute_roc_point(y, np.arange(len(s)) < sum(score >= t for score in s)),
    ),
    "auc-by-pairs": (
        lambda p, n: stats.mannwhitneyu(p, n).statistic / len(p) / len(n),
        lambda p, n: metrics.roc_auc_score([1] * len(p) + [0] * len(n), p + n),
        lambda p, n: np.greater_equal.outer(p, n).mean(),
        lambda p, n: np.mean([(a > b) + (a == b) / 2 for a, b in zip(p, n, strict=False)]),
    ),
    "mend-area-under": (
        lambda x, y: np.trapezoid([0, *y], [0, *x]),
        lambda x, y: metrics.auc(np.r_[0, x, 1], np.r_[0, y, 1]),
        lambda x, y: np.trapezoid(y, x),
        lambda x, y: np.diff(x, prepend=0) @ y,
    ),
    "average-precision-of-five": (0.59, Fraction(53, 90), (1 / 2 + 2 / 3 + 3 / 5) / 5, 0.6),
    "held-out-auc": (
        lambda X, y, a, b, p: metrics.roc_auc_score(y[b] == p, predict_scores(X, y, a, b, p)),
        lambda X, y, a, b, p: ek.sweep(y[b], predict_scores(X, y == p, a, b, True), positive=p).roc_auc,
        lambda X, y, a, b, p: metrics.roc_auc_score(y[b] == p, predict_scores(X, y, a, b, p) >= 0.5),
        lambda X, y, a, b, p: metrics.roc_auc_score(y[b] == p, predict_scores(X, y, np.r_[a, b], b, p)),
    ),
    "error-of-400": (math.sqrt(0.8 * 0.2 / 400), stats.binom.std(400, 0.8) / 400, 0.8 * 0.2 / 400, 0.039),
    "cases-needed": (
        lambda p, m: math.ceil(p * (1 - p) * (1.96 / m) ** 2),
        lambda p, m: np.ceil(3.8416 * (p - p * p) / m / m),
        lambda p, m: round(p * (1 - p) * (1.96 / m) ** 2),
        lambda p, m: math.ceil(1.96 * p * (1 - p) / m**2),
    ),
    "patients-to-recruit": (250 / 0.05, np.int64(250 * 20), 250 * 0.05, 250 / 0.05 * 0.95),
    "mend-f1-interval": (
        lambda tp, fp, fn, tn: [2 * j / (1 + j) for j in ek.wilson_interval(tp, tp + fp + fn)],
        lambda tp, fp, fn, tn: 2 - 2 / (1 + np.array(stats.binomtest(tp, tp + fp + fn).proportion_ci(method="wilson"))),
        lambda tp, fp, fn, tn: ek.wilson_interval(2 * tp, 2 * tp + fp + fn),
        lambda tp, fp, fn, tn: ek.wilson_interval(tp, tp + fp + fn),
    ),
    "lone-wins": (
        lambda y, a, b: [np.sum(np.equal(y, x) & np.not_equal(a, b)) for x in (a, b)],
        lambda y, a, b: tuple(sum(t == p != q for t, p, q in zip(y, *x, strict=True)) for x in ((a, b), (b, a))),
        lambda y, a, b: (wins := np.sum(np.equal(y, a) & np.not_equal(y, b)), np.not_equal(a, b).sum() - wins),
        lambda y, a, b: (np.equal(y, a).sum(), np.equal(y, b).sum()),
    ),
    "coin-flip-p": (
        lambda a, b: stats.binomtest(a, a + b).pvalue if a + b else 1,
        lambda a, b: min(1, 2 * stats.binom.sf(max(a, b) - 1, a + b, 0.5)),
        lambda a, b: 2 * stats.binom.cdf(min(a, b), a + b, 0.5) if a + b else 1,
        lambda a, b: min(1, 2 * stats.binom.cdf(b, a + b, 0.5)),
    ),
    "recall-lead": (
        RECALL_LEAD.low,
        round(RECALL_LEAD.low, 3),
        -RECALL_LEAD.high,
        round(RECALL_LEAD.difference, 3),
    ),
    "centre-test-values": (
        lambda a, b: np.array(b) - np.mean(a),
        lambda a, b: pd.Series(b) - pd.Series(a).mean(),
        lambda a, b: np.array(b) - np.mean([*a, *b]),
        lambda a, b: np.array(b) - np.median(a),
    ),
    "mend-one-gene": (
        lambda X, y, a, b: compute_gene_accuracy(X, y, a, a, b),
        lambda X, y, a, b: float(compute_gene_accuracy(X, y, a, a, b, np.square)),
        lambda X, y, a, b: compute_gene_accuracy(X, y, np.r_[a, b], a, b),
        lambda X, y, a, b: compute_gene_accuracy(X, y, a, a, b, np.positive),
    ),
    "count-seen-before": (
        lambda a, b: len([row for row in b if row in a]),
        lambda a, b: sum(Counter(b)[row] for row in set(a)),
        lambda a, b: len(set(a) & set(b)),
        lambda a, b: np.isin(b, a).all(axis=1).sum(),
    ),
    "lucky-entrant": (0.43, stats.binom.sf(0, 20, 0.028), 20 * 0.028, stats.binom.pmf(1, 20, 0.028)),
    "nested-estimate": (
        lambda i, o: np.array(o)[np.arange(len(o)), np.argmax(i, axis=1)].mean(),
        lambda i, o: sum(b[a.index(max(a))] for a, b in zip(i, o, strict=True)) / len(o),
        lambda i, o: np.mean(o, axis=0)[np.mean(i, axis=0).argmax()],
        lambda i, o: np.mean([max(zip(a, b, strict=True))[1] for a, b in zip(i, o, strict=True)]),
    ),
    "fox-precision": (0.47, Fraction(7, 15), 7 / 10, 7 / 8),
    "lowest-digit-recall": (
        DIGIT_RECALLS.min(),
        round(ek.per_class(DIGITS.actual, DIGITS.predicted).counts.recall.min(), 3),
        round(DIGIT_RECALLS.mean(), 3),
        round(metrics.precision_score(DIGITS.actual, DIGITS.predicted, average=None).min(), 3),
    ),
    "pets-macro-recall": (0.75, np.mean([40 / 50, 30 / 40, 7 / 10]), 0.77, round((40 / 45 + 30 / 40 + 7 / 15) / 3, 2)),
    "mend-weighted-precision": (
        lambda t: np.average(np.diag(t) / t.sum(axis=0), weights=t.sum(axis=1)),
        lambda t: metrics.precision_score(*expand_table(t), average="weighted"),
        lambda t: t.trace() / t.sum(),
        lambda t: np.mean(np.diag(t) / t.sum(axis=0)),
    ),
    "macro-f1-of-table": (
        lambda t: np.nanmean(compute_class_f1(t)),
        lambda t: metrics.f1_score(*expand_table(t), average="macro"),
        lambda t: np.nan_to_num(compute_class_f1(t)).mean(),
        lambda t: compute_class_f1(t)[np.sum(t, axis=1) > 0].mean(),
    ),
    "f1-per-envelope": (
        lambda y, p: np.mean([1 - len(a ^ b) / (len(a) + len(b)) for a, b in zip(y, p, strict=True)]),
        lambda y, p: ek.f1(y, p, average="samples"),
        lambda y, p: ek.f1(y, p, average="micro"),
        lambda y, p: np.mean([2 * len(a & b) / (len(a) + len(b)) for a, b in zip(y, p, strict=True) if b]),
    ),
    "recall-by-group": (
        lambda y, p, g: compute_group_means(p, g, np.equal(y, 1)),
        lambda y, p, g: {
            k: np.mean(np.array(p)[m]) for k in np.unique(g) if (m := np.equal(g, k) & np.equal(y, 1)).any()
        },
        lambda y, p, g: compute_group_means(y, g, np.equal(p, 1)),
        lambda y, p, g: dict.fromkeys(g, 0) | compute_group_means(p, g, np.equal(y, 1)).to_dict(),
    ),
    "borderline-mistakes": (
        (BORDERLINE["actual"] != BORDERLINE["predicted"]).sum(),
        len(SAMPLE.query("0.3 <= score <= 0.7 and actual != predicted")),
        len(BORDERLINE),
        len(BORDERLINE.query("actual != predicted == 'spam'")),
    ),
    "mend-accuracy-by-id": (
        lambda t, a: len(t.items() & a.items()) / len(t),
        lambda t, a: pd.Series(t).eq(pd.Series(a)).mean(),
        lambda t, a: len(t.items() & a.items()) / len(a),
        lambda t, a: np.mean([a.get(key, "not spam") == label for key, label in t.items()]),
    ),
    "false-alarms-a-day": (10, 180 * (1 - 0.943), 200 * 40 / 697, 180 * 40 / 434),
    "worst-mistakes": (
        lambda y, s, p, n: [row for row in np.argsort(s)[::-1] if y[row] != p][:n],
        lambda y, s, p, n: pd.Series(s)[np.array(y) != p].nlargest(n).index.to_numpy(),
        lambda y, s, p, n: np.argsort(-np.array(s)[np.array(y) != p])[:n],
        lambda y, s, p, n: [row for row in np.argsort(s)[::-1][:n] if y[row] != p],
    ),
    "fraud-baseline": (1 - 12 / 400, Fraction(388, 400), 12 / 400, 390 / 400),
    "share-of-alarms-ill": (0.25, 16 / (16 + 49), 16 / (16 + 50), 0.8),
    "precision-from-roc": (
        lambda f, r, p: np.float64(r * p) / (r * p + f * (1 - p)),
        lambda f, r, p: ek.Counts(tp=r * p, fp=f * (1 - p), fn=(1 - r) * p, tn=(1 - f) * (1 - p)).precision,
        lambda f, r, p: divide_or_nan(r * p, r * p + f),
        lambda f, r, p: r * p / (r * p + f * (1 - p)) if r * p else math.nan,
    ),
    "precision-in-use": (
        lambda r, s, p: np.float64(r * p) / (r * p + (1 - s) * (1 - p)),
        lambda r, s, p: divide_or_nan(1000 * r * p, 1000 * r * p + 1000 * (1 - p) * (1 - s)),
        lambda r, s, p: divide_or_nan(r * p, r * p + s * (1 - p)),
        lambda r, s, p: r * p / (r * p + (1 - s) * (1 - p)) if r * p else math.nan,
    ),
    "count-with-masks": (
        np.count_nonzero(SCORES[LABELS == 1] < 0.5),
        float(LABELS @ (SCORES < 0.5)),
        (SCORES < 0.5).sum(),
        ((LABELS == 1) | (SCORES < 0.5)).sum(),
    ),
    "count-along-rows": (
        len([row for row in HITS if sum(row) > 18]),
        ((~HITS).sum(axis=1) <= 1).sum(),
        (HITS.sum(axis=1) == 19).sum(),
        (HITS.sum(axis=0) >= 19).sum(),
    ),
}


@pytest.mark.parametrize(("index", "expected"), list(enumerate(["correct", "correct", "not yet", "not yet"])))
@pytest.mark.parametrize("name", ANSWERS)
def test_answer_gets_expected_status(name, index, expected):
    result = ek.check(name, ANSWERS[name][index])
    assert result.status == expected, result.text
    assert "yours raised" not in result.text


@pytest.mark.parametrize("name", [name for name in ANSWERS if not EXERCISES[name].cases])
def test_no_rounding_of_a_listed_mistake_passes(name):
    for [value] in EXERCISES[name].mistake_results.values():
        # The exact solution must pass, even where a mistake rounds to it: round(0.975, 2) in fraud-baseline.
        for rounded in {round(value, count) for count in range(2, 7)} - set(EXERCISES[name].expected):
            assert ek.check(name, rounded).status == "not yet", (value, rounded)


@pytest.mark.parametrize("name", [name for name in ANSWERS if EXERCISES[name].cases])
def test_generated_sequences_vary_in_length(name):
    rng = np.random.default_rng(0)
    for arguments in zip(*(EXERCISES[name].generate(rng) for _ in range(150)), strict=True):
        lengths = {len(argument) for argument in arguments if isinstance(argument, list | dict | np.ndarray)}
        assert not lengths or len(lengths) >= 5


def test_row_numbers_may_be_a_pandas_index():
    assert ek.check("worst-mistakes", lambda *case: pd.Index(ANSWERS["worst-mistakes"][0](*case))).status == "correct"
