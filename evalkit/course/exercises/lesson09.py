"""Many classes and labels: the exercises."""

from collections.abc import Callable
from statistics import fmean
from typing import Any

import numpy as np

import evalkit as ek
from evalkit import ConfusionMatrix, Counts, Exercise, accuracy, f1, per_class

Rows = list[list[int]]
Sets = list[set[int]]
PETS = ConfusionMatrix(("cat", "dog", "fox"), np.array([[40, 8, 2], [4, 30, 6], [1, 2, 7]]))


def fox_precision() -> float:
    return 7 / (2 + 6 + 7)


def pets_macro_recall() -> float:
    return (40 / 50 + 30 / 40 + 7 / 10) / 3


def macro_f1_of_table(table: list[list[int]]) -> float:
    scores = []
    for i, row in enumerate(table):
        cases, said = sum(row), sum(other[i] for other in table)
        if cases + said > 0:
            scores.append(2 * row[i] / (cases + said))  # cases + said is 2 TP + FP + FN
    return sum(scores) / len(scores)


def _on_classes(score: Callable[[Counts], float]) -> Callable[[Rows], float]:
    return lambda table: score(ConfusionMatrix(tuple(range(len(table))), np.array(table)).per_class.counts)


def _f1_of_the_means(classes: Counts) -> float:
    precision, recall = np.nanmean(classes.precision), np.nanmean(classes.recall)
    return float(2 * precision * recall / (precision + recall))


def mean_f1_per_envelope(actual: list[set[int]], predicted: list[set[int]]) -> float:
    scores = []
    for i, truth in enumerate(actual):
        guess = predicted[i]
        scores.append(2 * len(truth & guess) / (len(truth) + len(guess)))
    return sum(scores) / len(scores)


def _skipping_empty_answers(actual: Sets, predicted: Sets) -> float:
    return fmean(f1([t], [g], average="micro") for t, g in zip(actual, predicted, strict=True) if g)


def recall_by_group(actual: list[int], predicted: list[int], groups: list[str]) -> dict[str, float]:
    found: dict[str, list[bool]] = {}
    for i, group in enumerate(groups):
        if actual[i] == 1:
            found.setdefault(group, []).append(predicted[i] == 1)
    return {group: sum(hits) / len(hits) for group, hits in found.items()}


def _by_group(score: Callable[[Counts], float]) -> Callable[..., dict[str, float]]:
    def scores(actual: list[int], predicted: list[int], groups: list[str]) -> dict[str, float]:
        truth, guess, member = np.array(actual), np.array(predicted), np.array(groups)
        return {group: score(per_class(truth[member == group], guess[member == group])[1]) for group in groups}

    return scores


def _sparse_table(rng: np.random.Generator) -> tuple[Rows]:
    size = rng.integers(2, rng.choice([5, 13]))
    table = rng.choice([0, 0, 0, 1, 3], (size, size))
    table[rng.integers(size), rng.integers(size)] += 1
    return (table.tolist(),)


def _envelopes(rng: np.random.Generator) -> tuple[Sets, ...]:
    envelopes = range(rng.integers(1, rng.choice([4, 13])))
    return tuple([set(rng.integers(4, size=rng.integers(fewest, 5)).tolist()) for _ in envelopes] for fewest in (1, 0))


def _grouped_cases(rng: np.random.Generator) -> tuple[Any, ...]:
    size = rng.integers(1, rng.choice([7, 21]))
    return *rng.integers(2, size=(2, size)).tolist(), rng.choice(
        ["old", "young", "middle", "unknown"][: rng.integers(2, 5)], size
    ).tolist()


def weighted_precision(table: np.ndarray) -> float:
    precisions = table.diagonal() / table.sum(axis=0)
    weights = table.sum(axis=1)
    return (precisions * weights).sum() / weights.sum()


def _full_table(rng: np.random.Generator) -> tuple[Any]:
    size = int(rng.integers(2, rng.choice([4, 13])))
    return (rng.integers(4, size=(size, size)) + rng.permutation(np.eye(size, dtype=int)),)


def lowest_recall_of_nearest() -> float:
    digits = ek.datasets.load("digits")
    run = ek.cross_validate(ek.models.NearestNeighbors(), digits.X, digits.y, folds=10)
    classes = ek.per_class(run.actual, run.predicted)
    return min(classes[digit].recall for digit in range(10))


EXERCISES = {
    "lowest-digit-recall": Exercise(
        lowest_recall_of_nearest,
        slow=True,
        tolerance=0.001,
        hint="Copy the calls of `ek.cross_validate` and `ek.per_class` from above, and change the model.",
        mistakes={
            "That is an average over all ten digits. Look for the worst of them.": 0.9738,
            "That is the lowest precision or F1. Read the recall column.": 0.9465,
            "That is the lowest recall of naive Bayes. Cross-validate the new model.": 0.6328,
        },
        praise="The worst digit is no longer the 2. Which class is hardest depends on the model as well as the data.",
    ),
    "mend-weighted-precision": Exercise(
        weighted_precision,
        cases=[(np.array([[8, 2], [1, 1]]),), (PETS.table,)],
        generate=_full_table,
        hint="`axis=0` adds up each column, and `axis=1` each row. Which holds a class's actual cases?",
        mistakes={
            "That weights each class's recall by how often it was predicted. Check both sums.": (
                lambda table: weighted_precision(table.T)
            ),
            "One fault is left. You divide and weight by the same sums, so they cancel and leave the accuracy.": (
                lambda table: table.trace() / table.sum()
            ),
        },
        praise="With row sums in both places you would have weighted recall, which is always the accuracy.",
    ),
    "fox-precision": Exercise(
        fox_precision,
        tolerance=0.005,
        hint="Precision starts from the times that the camera said fox. Those make up one column.",
        mistakes={
            "That is recall: you divided by the row, the actual foxes.": lambda: PETS.counts("fox").recall,
            "That is the accuracy of fox against the rest. Precision uses no TN.": lambda: PETS.counts("fox").accuracy,
            "The false positives are the whole rest of the column: cats as well as dogs.": lambda: 7 / 13,
        },
        praise="The camera finds most of the foxes, and yet most of its fox alarms are false.",
    ),
    "pets-macro-recall": Exercise(
        pets_macro_recall,
        tolerance=0.005,
        hint="Divide each diagonal cell by the sum of its row. Then take the plain mean of the three.",
        mistakes={
            "That is the micro or the weighted average, in which a class counts by its size.": lambda: 77 / 100,
            "That is macro precision: you divided by the columns.": lambda: fmean(PETS.per_class.counts.precision),
        },
        praise="You have met macro recall before, under the name of balanced accuracy.",
    ),
    "macro-f1-of-table": Exercise(
        macro_f1_of_table,
        cases=[
            ([[8, 2], [1, 1]],),
            (PETS.table.tolist(),),
            ([[9, 0], [1, 0]],),
            ([[3, 0, 1], [0, 0, 0], [2, 0, 4]],),
        ],
        generate=_sparse_table,
        hint="F1 is 2 TP / (2 TP + FP + FN). TP is on the diagonal, and the divisor is row sum plus column sum.",
        mistakes={
            "That is the F1 of macro precision and macro recall. Find each class's F1 first.": _on_classes(
                _f1_of_the_means
            ),
            "That is micro F1, which here is the accuracy.": _on_classes(lambda c: c.tp.sum() / c.total[0]),
            "That is weighted F1. In the macro average every class counts the same.": _on_classes(
                lambda c: (c.f1 * c.prevalence)[c.prevalence > 0].sum()
            ),
            "Mind the zeros. Leave out a class whose row and column are both empty. For the rest, "
            "2 TP / (2 TP + FP + FN) works even where precision is 0/0.": _on_classes(
                lambda c: np.nan_to_num(c.f1).mean()
            ),
        },
        praise="A class that exists and is never predicted scores 0, so macro F1 notices when a model gives up on one.",
    ),
    "f1-per-envelope": Exercise(
        mean_f1_per_envelope,
        cases=[
            ([{1, 2, 3}, {7}], [{1, 2}, {1, 7, 9}]),
            ([{4, 5}, {0}], [{4, 5}, set()]),
            ([{2}], [{8}]),
        ],
        generate=_envelopes,
        hint="For one envelope TP is `len(truth & guess)`, and 2 TP + FP + FN is `len(truth) + len(guess)`.",
        mistakes={
            "That is micro F1: you added up the counts. Score each envelope first.": (
                lambda a, p: f1(a, p, average="micro")
            ),
            "That is exact match. A set that is partly right should earn part of the credit.": accuracy,
            "That divides the shared digits by all the digits in either set. F1 counts each TP twice.": (
                lambda a, p: fmean(len(t & g) / len(t | g) for t, g in zip(a, p, strict=True))
            ),
            "An empty answer misses every digit, so its F1 is 0. Do not skip it.": _skipping_empty_answers,
        },
        praise='`ek.f1(actual, predicted, average="samples")` does the same.',
    ),
    "recall-by-group": Exercise(
        recall_by_group,
        cases=[
            ([1, 1, 0, 1, 1, 0], [1, 0, 0, 1, 1, 1], ["old", "old", "old", "young", "young", "young"]),
            ([1, 1, 0, 1], [0, 1, 1, 1], ["north", "south", "north", "north"]),
            ([1, 0, 0], [0, 0, 1], ["day", "night", "night"]),
        ],
        generate=_grouped_cases,
        hint="Keep only the cases whose actual label is 1. In each group, what share of those is predicted 1?",
        mistakes={
            "That is each group's accuracy. Recall looks at the actual positives only.": _by_group(
                lambda c: c.accuracy
            ),
            "That is each group's precision. Divide by the actual positives.": _by_group(lambda c: c.precision),
            "A group with no positives has no recall. Leave it out: 0 would say that the model failed there.": (
                _by_group(lambda c: np.nan_to_num(c.recall))
            ),
        },
    ),
}
