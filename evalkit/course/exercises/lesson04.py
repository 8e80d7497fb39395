"""Cross-validation: the exercises."""

from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise

S, N = "spam", "not spam"


def rows_per_model() -> int:
    mails, folds = 600, 5
    return mails - mails // folds


def share_never_tested() -> float:
    return (1 - 0.2) ** 5


def cross_validated(X: np.ndarray, y: np.ndarray, folds: list[list[int]]) -> float:
    scores = []
    for fold in folds:
        train = np.setdiff1d(np.arange(len(y)), fold)
        model = ek.models.NearestNeighbors(1).fit(X[train], y[train])
        scores.append(np.mean(model.predict(X[fold]) == y[fold]))
    return sum(scores) / len(scores)


def _mails_in_folds(rng: np.random.Generator) -> tuple[Any, ...]:
    size = int(rng.integers(4, 15))
    lengths = 2 ** rng.permutation(size)  # no two gaps are equal
    folds = np.array_split(rng.permutation(size), rng.integers(2, size + 1))
    return lengths[:, None], rng.choice([S, N], size), [sorted(fold.tolist()) for fold in folds]


def deal_folds(n: int, k: int) -> list[list[int]]:
    return [list(range(first, n, k)) for first in range(k)]


def leave_one_out(lengths: list[int], labels: list[str]) -> float:
    right = 0
    for row in range(len(lengths)):
        others = [other for other in range(len(lengths)) if other != row]
        nearest = min(others, key=lambda other: abs(lengths[other] - lengths[row]))
        right += labels[nearest] == labels[row]
    return right / len(lengths)


def _leave_equal_lengths_out(lengths: list[int], labels: list[str]) -> float:
    mails = list(zip(lengths, labels, strict=True))
    guesses = [min((abs(other - own), label) for other, label in mails if other != own)[1] for own in lengths]
    return sum(guess == label for guess, label in zip(guesses, labels, strict=True)) / len(mails)


def _second_closest(lengths: list[int], labels: list[str]) -> float:
    second = np.abs(np.subtract.outer(lengths, lengths)).argsort(kind="stable")[:, 1]
    return float(np.mean(np.array(labels)[second] == labels))


def _mails_without_ties(rng: np.random.Generator) -> tuple[list[int], list[str]]:
    """Huddles of mails, far apart. Two mails may be equally long, and are then each other's closest."""
    huddles = [(0, 0), (0, 1), (0, 4), (0, 2, 7), (0, 5, 6)]
    starts = range(0, 20 * rng.integers(1, 7), 20)
    lengths = [start + step for start in starts for step in huddles[rng.integers(len(huddles))]]
    return rng.permutation(lengths).tolist(), rng.choice([S, N], len(lengths)).tolist()


def pooled_precision(tps: list[int], fps: list[int]) -> float:
    flagged = sum(tps) + sum(fps)
    return sum(tps) / flagged if flagged else float("nan")


def _mean_precision(tps: list[int], fps: list[int]) -> float:
    return sum(tp / (tp + fp) for tp, fp in zip(tps, fps, strict=True)) / len(tps)


EXERCISES = {
    "rows-per-model": Exercise(
        rows_per_model,
        hint="How large is one fold? Each model learns from all the folds but one.",
        mistakes={
            "That is one fold, which the model is tested on. It learns from the others.": lambda: 120,
            "You made 3 folds, but 3 is the number of neighbours. There are 5 folds.": lambda: 400,
            "That is all the mails, which leaves none to test on.": lambda: 600,
            "That would be right for 10 folds. Here there are 5.": lambda: 540,
            "That many mails vote on each prediction, but they are picked from all the training rows.": lambda: 3,
        },
        praise="The number of neighbours belongs to the model, and has no say in how the rows are split.",
    ),
    "share-never-tested": Exercise(
        share_never_tested,
        tolerance=0.005,
        hint="What is the chance that one split leaves a given row untested? That has to happen five times running.",
        mistakes={
            "Far too few. Five folds would skip no row, but random splits overlap, and each skips 4 rows in 5.": (
                lambda: 0
            ),
            "That is the share tested at least once.": lambda: 1 - 0.8**5,
            "That is the share after one split. There are five.": lambda: 0.8,
            "That is the answer for ten 90/10 splits. Change both numbers.": lambda: 0.9**10,
        },
        praise="Again about a third of the rows, where 5 folds would have skipped none.",
    ),
    "mend-cross-validation": Exercise(
        cross_validated,
        cases=[
            (np.array([[1], [2], [8], [16]]), np.array([S, S, S, N]), [[0, 2], [1, 3]]),
            (np.array([[1], [2], [4], [16], [32]]), np.array([S, S, N, N, N]), [[0, 3], [1, 4], [2]]),
        ],
        generate=_mails_in_folds,
        hint="Which rows does each model learn from? And how many scores are in the list when the loop ends?",
        mistakes={
            "Each model is trained on all the rows, so it remembers the ones that it is tested on.": (
                lambda X, y, folds: 1.0
            ),
            "The training rows are right now, but that is the last fold's score alone. Keep the score of each.": (
                lambda X, y, folds: cross_validated(X, y, folds[-1:])
            ),
        },
        praise="The first fault hid the second: while every fold scored 1, one fold looked as good as all of them.",
        slow=True,
    ),
    "deal-folds": Exercise(
        deal_folds,
        cases=[(6, 3), (7, 3), (5, 2), (4, 4)],
        generate=lambda rng: tuple(sorted(rng.integers(1, 25, size=2).tolist(), reverse=True)),
        hint="Fold 0 gets rows 0, k, 2k and so on. `range(start, stop, step)` counts like that.",
        mistakes={
            "That cuts the rows into blocks. Deal them out one at a time.": (
                lambda n, k: [block.tolist() for block in np.array_split(np.arange(n), k)]
            ),
            "That cuts the rows into blocks, and drops any that are left over. Deal them out one at a time.": (
                lambda n, k: [list(range(fold * (n // k), (fold + 1) * (n // k))) for fold in range(k)]
            ),
            "When k does not divide n, the last rows are never tested. Let some folds be one row larger.": (
                lambda n, k: deal_folds(n - n % k, k)
            ),
            "The rows are numbered from 0.": lambda n, k: [[row + 1 for row in fold] for fold in deal_folds(n, k)],
        },
        praise="On rows that are sorted by class, dealing gives each fold its share of each class.",
    ),
    "leave-one-out": Exercise(
        leave_one_out,
        cases=[
            ([10, 12, 50, 53, 60], ["spam", "spam", "not spam", "not spam", "spam"]),
            ([10, 20], ["spam", "not spam"]),
            ([30, 30, 80, 85], ["spam", "spam", "not spam", "not spam"]),
            ([90, 5, 40, 7], ["not spam", "spam", "not spam", "spam"]),
            ([30, 30], ["spam", "not spam"]),
        ],
        generate=_mails_without_ties,
        hint="For each row, list the numbers of the other rows. `min(others, key=...)` finds the nearest of them.",
        mistakes={
            "Each mail is finding itself, so this is the training accuracy. Leave it out.": lambda lengths, labels: 1.0,
            "That is the number right. Divide by the number of mails.": (
                lambda lengths, labels: leave_one_out(lengths, labels) * len(labels)
            ),
            "Leave out only the row itself, not every mail of the same length.": _leave_equal_lengths_out,
            "When two mails are equally long, the second closest can be the mail itself. Leave it out by its row.": (
                _second_closest
            ),
        },
        praise="Without leaving the row out, you would be measuring memory again.",
    ),
    "pooled-precision": Exercise(
        pooled_precision,
        cases=[([1, 2], [0, 7]), ([3, 4, 4, 3], [0, 1, 13, 5]), ([0, 3], [0, 1]), ([0, 0], [0, 0]), ([0, 0], [2, 1])],
        generate=lambda rng: tuple(rng.choice([0, 0, 1, 2, 7], (2, rng.integers(1, 16))).tolist()),
        hint="Add up first, and divide once at the end.",
        mistakes={
            "That is the mean of the folds' precisions. Add up the counts before you divide.": _mean_precision,
            "Divide by everything that was flagged: the true positives as well as the false.": (
                lambda tps, fps: sum(tps) / sum(fps)
            ),
            "If no fold flags anything, precision is 0/0: undefined, not 0.": (
                lambda tps, fps: pooled_precision(tps, fps) if sum(tps) + sum(fps) else 0.0
            ),
            "With false alarms and no catches, precision is a true 0. It is undefined only if nothing is flagged.": (
                lambda tps, fps: pooled_precision(tps, fps) if sum(tps) else float("nan")
            ),
        },
        praise="A fold that flags nothing has no precision to average, but it does pooling no harm.",
    ),
}
