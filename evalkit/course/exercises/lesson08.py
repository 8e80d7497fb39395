"""Leakage: the exercises."""

from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise


def centre_test_values(train_values: list[float], test_values: list[float]) -> list[float]:
    mean = sum(train_values) / len(train_values)
    return [value - mean for value in test_values]


def count_seen_before(train_rows: list[tuple[int, ...]], test_rows: list[tuple[int, ...]]) -> int:
    seen = set(train_rows)
    return sum(row in seen for row in test_rows)


def chance_of_a_lucky_entrant() -> float:
    nobody_is_lucky = (1 - 0.028) ** 20
    return 1 - nobody_is_lucky


def nested_estimate(inner: list[list[float]], outer: list[list[float]]) -> float:
    earned = []
    for fold in range(len(inner)):
        winner = inner[fold].index(max(inner[fold]))
        earned.append(outer[fold][winner])
    return sum(earned) / len(earned)


def _rows_with_copies(rng: np.random.Generator) -> tuple[Any, ...]:
    column_count = rng.integers(1, 5)
    return tuple(
        [tuple(row) for row in rng.integers(2, size=(rng.integers(13), column_count)).tolist()] for _ in range(2)
    )


def one_gene_accuracy(X: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> float:
    gap = X[train][y[train] == 1].mean(axis=0) - X[train][y[train] == 0].mean(axis=0)
    kept = X[:, [abs(gap).argmax()]]
    model = ek.models.NearestNeighbors().fit(kept[train], y[train])
    return (model.predict(kept[test]) == y[test]).mean()


def _chosen_on_all_rows(X: Any, y: Any, train: Any, test: Any) -> float:
    gap = X[y == 1].mean(axis=0) - X[y == 0].mean(axis=0)
    return one_gene_accuracy(X[:, [abs(gap).argmax()]], y, train, test)


def _small_study(rng: np.random.Generator) -> tuple[Any, ...]:
    """Both classes are in the training rows. Neither the nearest neighbour nor the largest gap is tied."""
    values = [0, 1, 6, 10, 23, 26, 34, 41, 53, 55][: rng.integers(5, 11)]  # all pairwise distances differ
    rows = rng.permutation(len(values))
    y = np.empty(len(values), dtype=int)
    y[rows] = [0, 1, *rng.integers(2, size=len(values) - 2)]
    X = np.column_stack([rng.permutation(values) for _ in range(rng.integers(2, 6))])
    train, test = map(np.sort, np.split(rows, [rng.integers(3, len(values))]))
    gaps = np.sort(abs(X[train][y[train] == 1].mean(axis=0) - X[train][y[train] == 0].mean(axis=0)))
    return _small_study(rng) if np.isclose(gaps[-1], gaps[-2]) else (X, y, train, test)


EXERCISES = {
    "mend-one-gene": Exercise(
        one_gene_accuracy,
        cases=[
            (np.array([[0, 0], [4, 1], [1, 9], [3, -9]]), np.array([0, 1, 1, 0]), np.arange(2), np.arange(2, 4)),
            (np.array([[0, 1], [4, 0], [1, -9], [5, 9]]), np.array([0, 1, 1, 1]), np.arange(2), np.arange(2, 4)),
            (
                np.array([[0, 0], [4, 3], [3, 9], [1, -9], [5, -8]]),
                np.array([0, 1, 0, 1, 1]),
                np.arange(2),
                np.arange(2, 5),
            ),
        ],
        generate=_small_study,
        hint="Two lines learn something from the labels. Which rows does each of them see?",
        mistakes={
            "The model is fitted on the test rows too, so each of them is its own nearest neighbour.": (
                lambda X, y, train, test: 1.0
            ),
            "One leak is left. The test rows still help to choose the gene.": _chosen_on_all_rows,
        },
        praise="Fitting on the test rows gives itself away by perfect scores. The leak in the choice of gene need not.",
        slow=True,
    ),
    "centre-test-values": Exercise(
        centre_test_values,
        cases=[([1, 2, 3], [4, 8]), ([10, 20], [0]), ([5], [5, 6, 10]), ([1, 3], [])],
        generate=lambda rng: tuple(rng.integers(-3, 6, size=rng.integers(1, 13)).tolist() for _ in range(2)),
        hint="Work out one mean, from the values that the model is allowed to learn from.",
        mistakes={
            "That mean includes the test values, so they have helped to prepare themselves.": (
                lambda train, test: centre_test_values(train + test, test)
            ),
            "That is the test values' own mean. In use, cases may come one at a time, and each would become 0.": (
                lambda train, test: centre_test_values(test, test)
            ),
            "Those are the training values, centred. Return the test values.": (
                lambda train, test: centre_test_values(train, train)
            ),
        },
        praise="The course's models scale their features in this way, inside `fit`.",
    ),
    "count-seen-before": Exercise(
        count_seen_before,
        cases=[
            ([(1, 2), (3, 4)], [(3, 4), (5, 6)]),
            ([(1, 2), (3, 4)], [(1, 2), (1, 2), (2, 1)]),
            ([(1, 2), (1, 2), (1, 2)], [(1, 2), (7, 7), (7, 7)]),
            ([(1, 2)], []),
        ],
        generate=_rows_with_copies,
        hint="Go through the test rows, and ask of each whether it is `in` the training rows.",
        mistakes={
            "That counts distinct rows. If a copy is tested twice, it is two easy answers.": (
                lambda train, test: len(set(train) & set(test))
            ),
            "That counts the training rows that have a copy. Count the test rows.": (
                lambda train, test: count_seen_before(test, train)
            ),
            "That counts every repeat. Only those that cross the split can leak.": (
                lambda train, test: len(train + test) - len(set(train + test))
            ),
        },
        praise="It finds exact copies only. The same mail with one word changed would slip past.",
    ),
    "lucky-entrant": Exercise(
        chance_of_a_lucky_entrant,
        tolerance=0.006,
        hint="First find the chance that one entrant falls short, and then the chance that all 20 do.",
        mistakes={
            "Adding the chances counts a contest twice when two entrants are lucky in it.": lambda: 20 * 0.028,
            "That is the chance for one entrant, and there are 20.": lambda: 0.028,
            "That is the chance that all 20 reach 60. One is enough.": lambda: 0.028**20,
        },
        praise="A score that would be surprising from one model is ordinary from the best of 20.",
    ),
    "nested-estimate": Exercise(
        nested_estimate,
        cases=[
            ([[0.9, 0.7], [0.6, 0.8]], [[0.5, 0.8], [0.6, 0.7]]),
            ([[0.6, 0.7, 0.9], [0.8, 0.7, 0.5], [0.5, 0.9, 0.6]], [[0.9, 0.5, 0.6], [0.7, 0.8, 0.4], [0.6, 0.8, 0.7]]),
            ([[0.8, 0.8]], [[0.4, 0.6]]),
            ([[0.9], [0.7]], [[0.6], [0.8]]),
        ],
        generate=lambda rng: tuple(
            (rng.integers(5, 10, size=(2, *rng.integers(1, rng.choice([4, 13]), size=2))) / 10).tolist()
        ),
        hint="In each fold, find the position of the best inner score. Take the outer score at that same position.",
        mistakes={
            "Those are the winners' tuning scores. Choose with `inner`, but report from `outer`.": (
                lambda inner, outer: nested_estimate(inner, inner)
            ),
            "That averages every setting. In each fold, only the one with the best inner score counts.": (
                lambda inner, outer: np.mean(outer)
            ),
            "You chose each fold's winner by its outer score, which is tuning on the test set.": (
                lambda inner, outer: nested_estimate(outer, outer)
            ),
            "You chose the setting with the best mean outer score. The outer scores must not choose anything.": (
                lambda inner, outer: np.mean(outer, axis=0).max()
            ),
            "You chose one setting for all the folds. Other folds' inner scores have seen this fold's test rows.": (
                lambda inner, outer: np.mean(outer, axis=0)[np.mean(inner, axis=0).argmax()]
            ),
        },
        praise="The folds may choose different settings. What you have scored is the way of choosing.",
    ),
}
