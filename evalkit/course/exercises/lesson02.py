"""Accuracy and its pitfalls: the exercises."""

from collections import Counter

import numpy as np

import evalkit as ek
from evalkit import Counts, Exercise, accuracy

SPAM, WANTED = "spam", "not spam"


def accuracy_from_counts(tp: int, fp: int, fn: int, tn: int) -> float:
    return (tp + tn) / (tp + fp + fn + tn)


def majority_baseline(actual: list[str]) -> float:
    return max(actual.count(label) for label in set(actual)) / len(actual)


def accuracy_in_new_inbox() -> float:
    prevalence, recall, specificity = 0.2, 0.7, 0.95
    return prevalence * recall + (1 - prevalence) * specificity


def mean_share_right(actual: list[str], predicted: list[str]) -> float:
    shares_right = []
    for label in set(actual):
        guesses = [predicted[i] for i in range(len(actual)) if actual[i] == label]
        shares_right.append(guesses.count(label) / len(guesses))
    return sum(shares_right) / len(shares_right)


def break_even_cost() -> float:
    # The bills are equal when 90 * cost + 10 == 10 * cost + 110.
    return (110 - 10) / (90 - 10)


def _labels(rng: np.random.Generator, classes: list[str]) -> tuple[list[str], ...]:
    """Actual and predicted labels for a few cases."""
    return tuple(rng.choice(classes, (2, rng.integers(1, 16))).tolist())


def cost_per_mail(actual: list[str], predicted: list[str], alarm_cost: float, miss_cost: float) -> float:
    bill = 0.0
    for truth, guess in zip(actual, predicted, strict=True):
        if truth != guess:
            bill += alarm_cost if guess == "spam" else miss_cost
    return bill / len(actual)


def _cost_per_mistake(actual: list[str], predicted: list[str], alarm_cost: float, miss_cost: float) -> float:
    return cost_per_mail(actual, predicted, alarm_cost, miss_cost) / (1 - accuracy(actual, predicted))


def score_after_even_training() -> float:
    thyroid = ek.datasets.load("thyroid")
    train, test = ek.holdout(thyroid.y, test_size=0.5, seed=3)
    ill_rows, well_rows = train[thyroid.y[train] == "hypothyroid"], train[thyroid.y[train] == "negative"]
    even = [*ill_rows, *well_rows[: len(ill_rows)]]
    model = ek.models.LogisticRegression().fit(thyroid.X[even], thyroid.y[even])
    return ek.balanced_accuracy(thyroid.y[test], model.predict(thyroid.X[test]))


def thyroid_counts(evenly: bool, seed: int = 3) -> Counts:
    """The test counts of a model that learned from all the training data, or from equally many ill and well."""
    thyroid = ek.datasets.load("thyroid")
    train, test = ek.holdout(thyroid.y, test_size=0.5, seed=seed)
    is_ill = thyroid.y[train] == "hypothyroid"
    rows = np.append(train[is_ill], train[~is_ill][: is_ill.sum()]) if evenly else train
    model = ek.models.LogisticRegression().fit(thyroid.X[rows], thyroid.y[rows])
    return ek.confusion_matrix(thyroid.y[test], model.predict(thyroid.X[test])).counts("hypothyroid")


EXERCISES = {
    "accuracy-from-counts": Exercise(
        accuracy_from_counts,
        cases=[(50, 15, 20, 100), (1, 3, 2, 4), (0, 0, 3, 7), (5, 0, 0, 0), (0, 2, 6, 0)],
        generate=lambda rng: tuple(rng.permutation([*rng.choice([0, 0, 1, 2, 7], 3), rng.integers(1, 9)]).tolist()),
        hint="Two of the four outcomes are right answers. Divide them by all four, and mind the brackets.",
        mistakes={
            "True negatives are right answers too.": lambda tp, fp, fn, tn: tp / (tp + fp + fn + tn),
            "Python divides before it adds. Put brackets round the right answers.": (
                lambda tp, fp, fn, tn: tp + tn / (tp + fp + fn + tn)
            ),
        },
        praise="For the A/B table of lesson 1 it gives 150/185, or 81.1%.",
    ),
    "majority-baseline": Exercise(
        majority_baseline,
        cases=[
            ([SPAM, WANTED, WANTED, WANTED],),
            ([SPAM, SPAM, WANTED, SPAM, SPAM],),
            (["ill", "well"],),
            (["cat", "dog", "fox", "dog", "owl"],),
            (["well"],),
        ],
        generate=lambda rng: _labels(rng, ["cat", "dog", "fox", "owl", "rat"][: rng.integers(2, 6)])[:1],
        hint="`actual.count(label)` counts one class, and `set(actual)` holds each class once.",
        mistakes={
            "The commonest class is not always `not spam`.": lambda actual: actual.count(WANTED) / len(actual),
            "That is the share of the rarest class.": lambda actual: min(Counter(actual).values()) / len(actual),
            "That is the baseline only when the classes are equally common.": lambda actual: 1 / len(set(actual)),
            "That is the commonest class. Return its share of the cases.": lambda actual: max(actual, key=actual.count),
            "That is a count. Divide it by the number of cases.": lambda actual: max(Counter(actual).values()),
        },
        praise="You needed no predictions: the baseline is a fact about the data.",
    ),
    "accuracy-in-new-inbox": Exercise(
        accuracy_in_new_inbox,
        tolerance=0.002,
        hint="Imagine 100 mails. How many of the 20 spam are caught, and how many of the 80 wanted ones delivered?",
        mistakes={
            "That gives the two classes equal weight, but there is more wanted mail than spam.": lambda: (
                (0.7 + 0.95) / 2
            ),
            "The weights are swapped. Recall applies to the spam.": lambda: 0.8 * 0.7 + 0.2 * 0.95,
            "That is the spam caught. The wanted mail delivered is right too.": lambda: 0.2 * 0.7,
            "That is the majority baseline for this inbox.": lambda: 0.8,
        },
        praise="Of 100 mails it catches 14 spam and delivers 76 wanted ones. The baseline gets 80 right.",
    ),
    "mean-share-right": Exercise(
        mean_share_right,
        cases=[
            ([SPAM, WANTED, WANTED, WANTED, WANTED], [SPAM, SPAM, WANTED, WANTED, WANTED]),
            (["ill", "well", "well", "well"], ["well", "well", "well", "well"]),
            (["cat", "cat", "dog", "fox"], ["cat", "dog", "dog", "fox"]),
            (["cat", "cat", "dog"], ["cat", "fox", "dog"]),
        ],
        generate=lambda rng: _labels(rng, ["cat", "dog", "fox", "owl", "rat"][: rng.integers(2, 6)]),
        hint="For each label in `set(actual)`, collect the predictions for its cases and see what share equal it.",
        mistakes={
            "That is plain accuracy, in which the larger class counts for more.": accuracy,
            "You grouped the cases by their predicted class. Group them by their actual class.": (
                lambda a, p: mean_share_right(p, a)
            ),
            "Divide by the number of actual classes, which is not always 2.": (
                lambda a, p: mean_share_right(a, p) * len(set(a)) / 2
            ),
        },
        praise="With three classes, always giving the same answer scores one third.",
    ),
    "break-even-cost": Exercise(
        break_even_cost,
        tolerance=0.005,
        hint="Call the cost x. The bill for A is 90x + 10. Write the bill for B, and make the two equal.",
        mistakes={
            "That is upside down: it is the cost of a miss, if a false alarm costs 1.": lambda: 80 / 100,
            "That compares the false alarms alone. The misses are on the bill too.": lambda: 90 / 10,
            "At equal costs the bills are 100 and 120, so A is still cheaper.": lambda: 1,
        },
        praise="If a blocked mail is more than 1.25 times as bad as a miss, the less accurate filter is cheaper.",
    ),
    "mend-cost-per-mail": Exercise(
        cost_per_mail,
        cases=[
            ([WANTED, SPAM, WANTED, WANTED], [SPAM, SPAM, WANTED, WANTED], 10, 1),
            ([SPAM, SPAM, WANTED, SPAM, WANTED], [WANTED, WANTED, SPAM, SPAM, WANTED], 5, 2),
        ],
        generate=lambda rng: (*_labels(rng, [SPAM, WANTED]), *rng.choice([0, 1, 2, 10], 2).tolist()),
        hint="In a false alarm, which of the two labels says spam? And what should the bill be divided by?",
        mistakes={
            "Both faults are still there. Start with which mistake gets which price.": (
                lambda a, p, alarm, miss: _cost_per_mistake(a, p, miss, alarm)
            ),
            "The prices are right now, but that is the cost per mistake. Share the bill among all the mails.": (
                _cost_per_mistake
            ),
            "The division is right now, but the prices are swapped. In a false alarm the filter says spam.": (
                lambda a, p, alarm, miss: cost_per_mail(a, p, miss, alarm)
            ),
        },
        praise="With both prices at 1, the cost per mail is 1 minus the accuracy.",
    ),
    "even-training": Exercise(
        score_after_even_training,
        slow=True,
        tolerance=0.001,
        hint="Fit on `thyroid.X[even]` and `thyroid.y[even]`. Predict the rows `test`, and use `ek.balanced_accuracy`.",
        mistakes={
            "That is the model that learned from all of `train`. Fit a new one on `even`.": (
                lambda: thyroid_counts(evenly=False).balanced_accuracy
            ),
            "That is its plain accuracy. Give the balanced accuracy.": lambda: thyroid_counts(evenly=True).accuracy,
            "That is its recall. Average it with the specificity.": lambda: thyroid_counts(evenly=True).recall,
        },
        praise=(
            "It misses 3 ill patients instead of 22, and raises 65 false alarms instead of 9. So balanced accuracy "
            "rises while accuracy falls. Which model is better depends on the prices."
        ),
    ),
}
