"""Lessons 0 to 5 accept correct answers in other styles than the solution's, and reject plausible wrong ones."""

import math
from collections import Counter
from fractions import Fraction
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, neighbors

import evalkit as ek
from evalkit.widgets.api import iterate_course_items

SPAM = "spam"
NAN = float("nan")


@cache
def evaluate_few_rows(step=50):
    mail = ek.datasets.load("spambase")
    train, test = ek.holdout(mail.y, test_size=0.25, seed=0)
    model = ek.models.LogisticRegression().fit(mail.X[train[::step]], mail.y[train[::step]])
    return ek.confusion_matrix(mail.y[test], model.predict(mail.X[test])).counts(SPAM)


@cache
def evaluate_undersampling(undersample=True):
    thyroid = ek.datasets.load("thyroid")
    train, test = ek.holdout(thyroid.y, test_size=0.5, seed=3)
    ill_rows, well_rows = train[thyroid.y[train] == "hypothyroid"], train[thyroid.y[train] == "negative"]
    rows = [*ill_rows, *well_rows[: len(ill_rows)]] if undersample else train
    model = ek.models.LogisticRegression().fit(thyroid.X[rows], thyroid.y[rows])
    return ek.confusion_matrix(thyroid.y[test], model.predict(thyroid.X[test])).counts("hypothyroid")


def count_with_numpy(actual, predicted, positive):
    is_positive, is_flagged = np.array(actual) == positive, np.array(predicted) == positive
    return np.bincount(2 * ~is_flagged + ~is_positive, minlength=4)


def count_with_evalkit(actual, predicted, positive):
    counts = ek.confusion_matrix(actual, predicted).counts(positive)
    return counts.tp, counts.fp, counts.fn, counts.tn


def count_pairs(actual, predicted, labels):
    pairs = Counter(zip(actual, predicted, strict=True))
    return [[pairs[row, column] for column in labels] for row in labels]


def compute_total_cost(actual, predicted, alarm_cost, miss_cost):
    return sum(miss_cost if a == SPAM else alarm_cost for a, p in zip(actual, predicted, strict=True) if a != p)


def compute_micro_metrics(actual, predicted):
    tp = sum(len(a.intersection(p)) for a, p in zip(actual, predicted, strict=True))
    return np.array([tp / sum(map(len, predicted)), tp / sum(map(len, actual))])


def score_folds(X, y, folds):
    masks = [np.isin(np.arange(len(y)), fold) for fold in folds]
    return [np.mean(ek.models.NearestNeighbors(1).fit(X[~m], y[~m]).predict(X[m]) == y[m]) for m in masks]


def score_leave_one_out(lengths, labels, skip_equal=False, diagonal=np.inf):
    distances = np.abs(np.subtract.outer(lengths, lengths)).astype(float)
    np.fill_diagonal(distances, diagonal)
    distances[(distances == 0) & skip_equal] = np.inf
    return np.mean(np.array(labels)[distances.argmin(axis=1)] == np.array(labels))


def compute_costs(is_spam, scores, candidates, fp_cost, fn_cost, compare=np.greater_equal):
    blocked = compare(np.array(scores), np.array(candidates)[:, None])
    return fp_cost * (blocked & ~np.array(is_spam)).sum(axis=1) + fn_cost * (~blocked & np.array(is_spam)).sum(axis=1)


def list_recalls(is_spam, scores, min_precision, thresholds=None, compare=np.greater_equal):
    is_spam = np.array(is_spam)
    selections = [is_spam[np.array(scores) >= threshold] for threshold in thresholds or sorted(scores, reverse=True)]
    return [each.sum() / is_spam.sum() for each in selections if len(each) and compare(each.mean(), min_precision)]


def find_recall_with_sklearn(is_spam, scores, min_precision):
    precisions, recalls, _ = metrics.precision_recall_curve(is_spam, scores)
    return recalls[precisions >= min_precision].max()


def compute_tuned_cost(X, y, train, validation, test, tune_on="validation", report_on="test", fp=9, by_hand=False):
    scores = ek.models.LogisticRegression().fit(X[train], y[train]).predict_proba(X)[:, 1]
    rows = {"validation": validation, "test": test}
    sweeps = {name: ek.sweep(y[each], scores[each], positive=SPAM) for name, each in rows.items()}
    threshold = sweeps[tune_on].threshold_for_cost(fp=9, fn=1)
    if by_hand:
        return compute_total_cost(y[test], np.where(scores[test] >= threshold, SPAM, "not spam"), fp, 1)
    return sweeps[report_on].at(threshold).cost(fp=fp, fn=1)


class Deferred(partial):
    """A value that needs a fitted model, so it is computed in the test and not at collection."""


# For each exercise: the correct answers, then the wrong ones.
ANSWERS = {
    "double": ([lambda x: x + x, lambda n: np.multiply(n, 2.0)], [lambda x: x**2, lambda x: 2 * abs(x)]),
    "outcome": (
        [lambda a, p: "FT"[a == p] + "NP"[p == SPAM], lambda a, p: [["TN", "FP"], ["FN", "TP"]][a == SPAM][p == SPAM]],
        [lambda a, p: "FT"[a == p] + "NP"[a == SPAM], lambda a, p: "FT"[a == p] + "NP"[SPAM in p]],
    ),
    "share-of-b": ([0.87, Fraction(20, 23)], [100 / 120, 100 / 185]),
    "missed-patients": ([1.0, np.int64(1)], [4, 5]),
    "four-counts": (
        [count_with_numpy, count_with_evalkit],
        [lambda a, p, positive: count_with_numpy(p, a, positive), lambda a, p, _: count_with_numpy(a, p, SPAM)],
    ),
    "mend-tally": (
        [count_pairs, lambda a, p, labels: metrics.confusion_matrix(a, p, labels=labels)],
        [lambda a, p, labels: count_pairs(p, a, labels), lambda a, p, labels: count_pairs(a, p, sorted(labels))],
    ),
    "blocked-after-few-mails": (
        [Deferred(lambda: float(evaluate_few_rows().fp)), Deferred(lambda: np.int64(evaluate_few_rows().fp))],
        [Deferred(lambda: evaluate_few_rows().fn), Deferred(lambda: evaluate_few_rows(step=1).fp)],
    ),
    "one-spelling": (
        [
            lambda labels: [{"NonSpam": "NotSpam"}.get(label, label) for label in labels],
            lambda labels: pd.Series(labels).replace("NonSpam", "NotSpam"),
        ],
        [
            lambda labels: [label if label == "Spam" else "NotSpam" for label in labels],
            lambda labels: [label.replace("NotSpam", "NonSpam") for label in labels],
        ],
    ),
    "accuracy-from-counts": (
        [lambda *c: 1 - (c[1] + c[2]) / sum(c), lambda *c: ek.Counts(tp=c[0], fp=c[1], fn=c[2], tn=c[3]).accuracy],
        [lambda *c: c[0] / sum(c), lambda *c: 100 * (c[0] + c[3]) / sum(c)],
    ),
    "majority-baseline": (
        [lambda a: pd.Series(a).value_counts(normalize=True).iloc[0], lambda a: max(map(a.count, a)) / len(a)],
        [lambda a: a.count(a[0]) / len(a), lambda a: 1 - min(map(a.count, a)) / len(a)],
    ),
    "accuracy-in-new-inbox": ([0.9, (140 + 760) / 1000], [0.8 * 0.7 + 0.2 * 0.95, (0.7 + 0.95) / 2]),
    "mean-share-right": (
        [
            metrics.balanced_accuracy_score,
            lambda a, p: (pd.Series(a) == pd.Series(p)).groupby(pd.Series(a)).mean().mean(),
        ],
        [metrics.accuracy_score, partial(metrics.recall_score, average="macro", zero_division=0)],
    ),
    "break-even-cost": ([1.25, Fraction(100, 80)], [0.8, 1]),
    "mend-cost-per-mail": (
        [
            lambda a, *rest: compute_total_cost(a, *rest) / len(a),
            lambda a, p, *costs: count_with_numpy(a, p, SPAM)[1:3] @ costs / len(a),
        ],
        [compute_total_cost, lambda a, p, *costs: compute_total_cost(p, a, *costs) / len(a)],
    ),
    "even-training": (
        [
            Deferred(lambda: round(evaluate_undersampling().balanced_accuracy, 3)),
            Deferred(lambda: (evaluate_undersampling().recall + evaluate_undersampling().specificity) / 2),
        ],
        [
            Deferred(lambda: round(evaluate_undersampling().accuracy, 3)),
            Deferred(lambda: evaluate_undersampling(undersample=False).balanced_accuracy),
        ],
    ),
    "precision": (
        [
            lambda tp, fp, *_: np.float64(tp) / (tp + fp),
            lambda tp, fp, *_: 1 - fp / (tp + fp) if tp or fp else math.nan,
        ],
        [lambda tp, fp, *_: tp / (tp + fp) if tp else NAN, lambda tp, fp, *_: tp / max(tp + fp, 1)],
    ),
    "tagger-scores": (
        [compute_micro_metrics, lambda a, p: tuple(compute_micro_metrics(a, p).round(4))],
        [
            lambda a, p: compute_micro_metrics(p, a),
            lambda a, p: compute_micro_metrics([set().union(*a)], [set().union(*p)]),
        ],
    ),
    "mend-recall-at": (
        [lambda y, s, t: np.mean(s[y] >= t), lambda y, s, t: metrics.recall_score(y, s >= t)],
        [lambda y, s, t: np.mean(s[y] > t), lambda y, s, t: np.mean(y & (s >= t))],
    ),
    "quiet-inbox-precision": ([0.27, 180 / 670], [180 / 680, 0.9 / 0.95]),
    "recall-needed": ([0.72, 1 / (2 / 0.8 - 1 / 0.9)], [0.7, 0.8**2 / 0.9]),
    "f1-of-flagging-all": (
        [lambda p: 2 - 2 / (1 + p), lambda p: 2 / (1 / p + 1) if p else 0],
        [lambda p: (1 + p) / 2, lambda p: 2 / (1 / p + 1)],
    ),
    "share-never-tested": ([0.33, Fraction(4, 5) ** 5], [0.2**5, 0.9**10]),
    "rows-per-model": ([480, 600 * 0.8], [400, 120]),
    "mend-cross-validation": (
        [
            lambda *data: np.mean(score_folds(*data)),
            lambda X, y, folds: sum(score_folds(X, y, [fold])[0] for fold in reversed(folds)) / len(folds),
        ],
        [
            lambda *data: score_folds(*data)[-1],
            lambda X, y, folds: np.average(score_folds(X, y, folds), weights=list(map(len, folds))),
        ],
    ),
    "deal-folds": (
        [lambda n, k: [np.arange(n)[i::k] for i in range(k)], lambda n, k: [range(i, n, k) for i in range(k)]],
        [lambda n, k: np.array_split(np.arange(n), k), lambda n, k: [list(range(i, n - n % k, k)) for i in range(k)]],
    ),
    "leave-one-out": (
        [
            score_leave_one_out,
            lambda x, y: np.mean(neighbors.KNeighborsClassifier(1).fit(np.c_[x], y).predict(None) == np.array(y)),
        ],
        [partial(score_leave_one_out, skip_equal=True), partial(score_leave_one_out, diagonal=0)],
    ),
    "pooled-precision": (
        [lambda t, f: np.sum(t) / np.sum([t, f]), lambda t, f: 1 - sum(f) / sum(t + f) if any(t + f) else NAN],
        [lambda t, f: np.sum(t[:4]) / np.sum([t[:4], f[:4]]), lambda t, f: np.nanmean(np.divide(t, np.add(t, f)))],
    ),
    "cost-of-eight-mails": ([11.0, 9 * 1 + 2], [12, 19]),
    "cheapest-candidate": (
        [
            lambda y, s, c, *costs: np.array(c)[compute_costs(y, s, c, *costs).argmin()],
            lambda y, s, c, *costs: min(c, key=lambda t: compute_costs(y, s, [t], *costs)[0]),
        ],
        [
            lambda y, s, c, *costs: min(zip(compute_costs(y, s, c, *costs), c, strict=True))[1],
            lambda y, s, c, *costs: c[compute_costs(y, s, c, *costs, compare=np.greater).argmin()],
        ],
    ),
    "referral-threshold": ([0.04, 1 / (1 + 480 / 20)], [20 / 480, 0.96]),
    "recall-within-limit": (
        [find_recall_with_sklearn, lambda *data: max(list_recalls(*data), default=0)],
        [
            lambda *data: max(list_recalls(*data, compare=np.greater), default=0),
            lambda *data: max(list_recalls(*data, thresholds=[i / 10 for i in range(11)]), default=0),
        ],
    ),
    "mend-tuned-cost": (
        [compute_tuned_cost, partial(compute_tuned_cost, by_hand=True)],
        [partial(compute_tuned_cost, tune_on="test"), partial(compute_tuned_cost, report_on="validation")],
    ),
    "brier-of-a-constant": ([0.16, np.mean((0.2 - np.array([1, 0, 0, 0, 0])) ** 2)], [0.32, 0.2]),
}
EXERCISES = {name: exercise for name, exercise in iterate_course_items(ek.Exercise) if name in ANSWERS}


@pytest.mark.parametrize(
    ("name", "answer", "expected"),
    [
        pytest.param(name, answer, expected, id=f"{name}-{expected}-{index}")
        for name, groups in ANSWERS.items()
        for expected, answers in zip(["correct", "not yet"], groups, strict=True)
        for index, answer in enumerate(answers)
    ],
)
def test_answer_gets_expected_status(name, answer, expected):
    result = EXERCISES[name].check_answer(answer() if isinstance(answer, Deferred) else answer)
    assert result.status == expected, result.text


@pytest.mark.parametrize("name", [name for name, exercise in EXERCISES.items() if not exercise.expects_function])
def test_mistake_gets_its_feedback_at_every_accepted_rounding(name):
    for feedback, [value] in EXERCISES[name].mistake_results.items():
        for decimal_count in range(2 if abs(value) >= 0.1 else 3, 10):
            result = EXERCISES[name].check_answer(round(value, decimal_count))
            assert (result.status, feedback in result.text) == ("not yet", True), (decimal_count, result.text)


def test_four_counts_asks_to_unpack_a_counts_object():
    result = EXERCISES["four-counts"].check_answer(lambda a, p, positive: ek.confusion_matrix(a, p).counts(positive))
    assert result.text.startswith("The counts are right.")
