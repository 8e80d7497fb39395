"""ROC and precision-recall curves: the exercises."""

from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise


def roc_point(actual: list[int], scores: list[float], threshold: float) -> tuple[float, float]:
    flagged = [actual[i] for i in range(len(actual)) if scores[i] >= threshold]
    return flagged.count(0) / actual.count(0), flagged.count(1) / actual.count(1)


def _over_all_mails(actual: list[int], scores: list[float], threshold: float) -> tuple[float, float]:
    c = ek.sweep(actual, scores).at(threshold)
    return c.fp / c.total, c.tp / c.total


def auc_by_pairs(spam_scores: list[float], wanted_scores: list[float]) -> float:
    wins = sum(spam > wanted for spam in spam_scores for wanted in wanted_scores)
    ties = sum(spam == wanted for spam in spam_scores for wanted in wanted_scores)
    return (wins + ties / 2) / (len(spam_scores) * len(wanted_scores))


def average_precision_of_five() -> float:
    precisions = [1 / 2, 2 / 3, 3 / 5]  # at the second, third and fifth mails, which are the spam
    return sum(precisions) / len(precisions)


def area_under(fprs: list[float], recalls: list[float]) -> float:
    xs, ys = np.append(0, fprs), np.append(0, recalls)
    widths, heights = np.diff(xs), (ys[:-1] + ys[1:]) / 2
    return (widths * heights).sum()


def _scored_mails(rng: np.random.Generator) -> tuple[list[int], list[float]]:
    """Both classes are present, and ties are common."""
    actual = rng.permutation([0, 1, *rng.integers(2, size=rng.integers(24))])
    return actual.tolist(), (rng.integers(1, 7, size=len(actual)) / 10).tolist()


def _curve(rng: np.random.Generator) -> tuple[list[float], list[float]]:
    s = ek.sweep(*_scored_mails(rng))
    return s.fpr.tolist(), s.recall.tolist()


def held_out_auc(X: np.ndarray, y: np.ndarray, train: list[int], test: list[int], positive: str) -> float:
    model = ek.models.LogisticRegression().fit(X[train], y[train])
    column = list(model.classes_).index(positive)
    return ek.roc_auc(y[test], model.predict_proba(X[test])[:, column], positive=positive)


def _from_labels(X: Any, y: Any, train: list[int], test: list[int], positive: str) -> float:
    predicted = ek.models.LogisticRegression().fit(X[train], y[train]).predict(X[test])
    return ek.confusion_matrix(y[test], predicted).counts(positive).balanced_accuracy


def _from_column_1(X: Any, y: Any, train: list[int], test: list[int], positive: str) -> float:
    auc = held_out_auc(X, y, train, test, positive)
    return auc if positive == max(y) else 1 - auc


def _patients(rng: np.random.Generator) -> tuple[Any, ...]:
    """Return shuffled rows with both classes in `train` and in `test`. Class means differ in `train`."""
    is_ill, readings = _scored_mails(rng)
    train_labels = [0, 1, *rng.integers(2, size=rng.integers(6))]
    X = np.array([*np.where(train_labels, 0.55, 0.2), *readings])[:, None]
    y = np.where([*train_labels, *is_ill], "ill", "well")
    order = rng.permutation(len(y))
    train, test = np.split(order.argsort(), [len(train_labels)])
    return X[order], y[order], sorted(train.tolist()), sorted(test.tolist()), str(rng.choice(["ill", "well"]))


_READINGS, _HEALTH = np.array([[2], [7], [1], [3], [4], [5], [9]]), np.array(["well", "ill"])[[0, 1, 0, 0, 1, 0, 1]]

EXERCISES = {
    "roc-point": Exercise(
        roc_point,
        cases=[
            ([1, 0, 1, 0, 0, 0], [0.9, 0.8, 0.6, 0.4, 0.3, 0.1], 0.5),
            ([0, 1, 0, 1, 0], [0.2, 0.7, 0.7, 0.4, 0.1], 0.7),
            ([1, 0, 0], [0.6, 0.4, 0.2], 0.9),
            ([1, 0, 0], [0.6, 0.4, 0.2], 0.0),
        ],
        generate=lambda rng: (*_scored_mails(rng), int(rng.integers(8)) / 10),
        hint="Collect the labels of the flagged mails. What share of all the 0s is among them, and of all the 1s?",
        mistakes={
            "The two are swapped. The false positive rate comes first.": lambda a, s, t: roc_point(a, s, t)[::-1],
            "A score equal to the threshold is flagged too: use `>=`.": lambda a, s, t: roc_point(a, s, t + 1e-9),
            "The first number is the specificity. Count the wanted mail that is flagged.": (
                lambda a, s, t: (1 - roc_point(a, s, t)[0], roc_point(a, s, t)[1])
            ),
            "You divided by all the mails. Each rate is a share of one class.": _over_all_mails,
        },
        praise="Each rate looks at one class only. That will matter when spam becomes rare.",
    ),
    "auc-by-pairs": Exercise(
        auc_by_pairs,
        cases=[
            ([0.9, 0.4], [0.6, 0.3, 0.1]),
            ([0.8, 0.5], [0.5, 0.2]),
            ([0.3, 0.3], [0.3, 0.3, 0.3]),
            ([0.1], [0.7, 0.9]),
        ],
        generate=lambda rng: tuple((rng.integers(6, size=rng.integers(1, 14)) / 5).tolist() for _ in range(2)),
        hint="Compare every spam score with every wanted mail's. Count wins and ties, and divide by all the pairs.",
        mistakes={
            "You counted a tie as a loss. It is worth half.": lambda spam, wanted: np.greater.outer(
                spam, wanted
            ).mean(),
            "You counted a tie as a win. It is worth half.": (
                lambda spam, wanted: np.greater_equal.outer(spam, wanted).mean()
            ),
            "That is the share in the wrong order. The spam should score higher.": (
                lambda spam, wanted: auc_by_pairs(wanted, spam)
            ),
        },
        praise="A filter that gives every mail the same score ties every pair, so its AUC is exactly 0.5.",
    ),
    "average-precision-of-five": Exercise(
        average_precision_of_five,
        tolerance=0.005,
        hint="Stop at each spam. Of the mails down to and including that one, what share is spam?",
        mistakes={
            "You averaged over all five mails. Take the precision only where a spam is caught.": (
                lambda: (0 + 1 / 2 + 2 / 3 + 2 / 4 + 3 / 5) / 5
            ),
            "You divided by the five mails, but there are three precisions.": lambda: (1 / 2 + 2 / 3 + 3 / 5) / 5,
            "That is the AUC: 2 of the 6 pairs are in the right order.": lambda: 2 / 6,
            "That is the precision at the last spam alone. Average it with the other two.": lambda: 3 / 5,
        },
        praise="It looks respectable, but giving all five the same score would have earned 3/5.",
    ),
    "mend-area-under": Exercise(
        area_under,
        cases=[([0.0, 0.5, 1.0], [0.5, 1.0, 1.0]), ([0.5, 1.0], [1.0, 1.0]), ([1.0], [1.0])],
        generate=_curve,
        hint="Where does every ROC curve start? And how high, on average, is a strip whose top slopes?",
        mistakes={
            "That misses the strip before the first point, and it counts a tied pair as wholly right.": (
                lambda fprs, recalls: np.diff(fprs) @ np.array(recalls[1:])
            ),
            "The curve starts in the right place now. But a strip with a sloping top is lower than its right side.": (
                lambda fprs, recalls: np.diff(fprs, prepend=0) @ recalls
            ),
            "The heights are right now. But the curve starts at (0, 0), before the first point in the lists.": (
                lambda fprs, recalls: area_under(fprs, recalls) - fprs[0] * recalls[0] / 2
            ),
        },
        praise="Without ties neither fault shows, so the twenty scores would never have caught them.",
    ),
    "held-out-auc": Exercise(
        held_out_auc,
        cases=[(_READINGS, _HEALTH, [0, 1], [2, 3, 4, 5, 6], positive) for positive in ("ill", "well")],
        generate=_patients,
        hint="Fit on the training rows. `list(model.classes_).index(positive)` is the column of scores to use.",
        mistakes={
            "That is the area from predicted labels. The AUC needs scores, which `predict_proba` gives.": _from_labels,
            "The positive class is not always in column 1. Look it up in `model.classes_`.": _from_column_1,
            "That is the AUC on the training rows. Score the test rows.": (
                lambda X, y, train, test, positive: held_out_auc(X, y, train, train, positive)
            ),
        },
        praise="Call it with `thyroid.X, thyroid.y, train, test, ILL`, and you get the AUC in the caption above.",
        slow=True,
    ),
}
