"""How sure are we?: the exercises."""

import math

import numpy as np

import evalkit as ek
from evalkit import Exercise


def cases_needed(accuracy: float, margin: float) -> int:
    n = 1.96**2 * accuracy * (1 - accuracy) / margin**2
    return int(np.ceil(n))


def error_of_400() -> float:
    return (0.8 * (1 - 0.8) / 400) ** 0.5


def patients_to_recruit() -> float:
    ill_needed, prevalence = 250, 0.05
    return ill_needed / prevalence


def lone_wins(actual: list[str], a: list[str], b: list[str]) -> tuple[int, int]:
    pairs = [(a[i] == actual[i], b[i] == actual[i]) for i in range(len(actual))]
    return pairs.count((True, False)), pairs.count((False, True))


def _all_wins(actual: list[str], a: list[str], b: list[str]) -> tuple[int, ...]:
    return tuple(sum(truth == guess for truth, guess in zip(actual, answers, strict=True)) for answers in (a, b))


def _wrong_and_different(actual: list[str], a: list[str], b: list[str]) -> tuple[int, int]:
    differing = [(truth, x, y) for truth, x, y in zip(actual, a, b, strict=True) if x != y]
    return sum(y != truth for truth, _, y in differing), sum(x != truth for truth, x, _ in differing)


def coin_flip_p(only_a: int, only_b: int) -> float:
    from math import comb

    flips, fewer = only_a + only_b, min(only_a, only_b)
    one_side = sum(comb(flips, wins) for wins in range(fewer + 1)) / 2**flips
    return min(1.0, 2 * one_side)  # an even split lies on both sides, and must not count twice


def _at_most(wins: int, flips: int) -> float:
    return sum(math.comb(flips, heads) for heads in range(wins + 1)) / 2**flips


def f1_interval(tp: int, fp: int, fn: int, tn: int) -> tuple[float, float]:
    low, high = ek.wilson_interval(tp, tp + fp + fn)
    return 2 * low / (1 + low), 2 * high / (1 + high)


def low_end_of_recall_lead() -> float:
    mail = ek.datasets.load("spambase")
    train, test = ek.holdout(mail.y, seed=0)
    a = ek.models.LogisticRegression().fit(mail.X[train], mail.y[train]).predict(mail.X[test])
    bayes = ek.models.NaiveBayes().fit(mail.X[train], mail.y[train]).predict(mail.X[test])
    return ek.compare(mail.y[test], bayes, a, metric=ek.recall, positive="spam").low


EXERCISES = {
    "mend-f1-interval": Exercise(
        f1_interval,
        cases=[(32, 8, 6, 628), (1, 3, 2, 4), (5, 0, 0, 9), (0, 2, 1, 0)],
        generate=lambda rng: (*rng.permutation([1, *rng.choice([0, 2, 7], 2)]).tolist(), int(rng.integers(4))),
        hint="Which cases is J counted out of? And does the function return the ends for J, or for F1?",
        mistakes={
            "Both faults are still there. Start with the cases that J is counted out of.": (
                lambda tp, fp, fn, tn: ek.wilson_interval(tp, tp + fp + fn + tn)
            ),
            "That is the interval for J. Turn each end into an F1.": (
                lambda tp, fp, fn, tn: ek.wilson_interval(tp, tp + fp + fn)
            ),
            "One fault is left. F1 ignores the true negatives, so its interval must too.": (
                lambda tp, fp, fn, tn: f1_interval(tp, fp, fn + tn, 0)
            ),
        },
        praise="A million more true negatives would not narrow this interval at all.",
    ),
    "recall-lead": Exercise(
        low_end_of_recall_lead,
        slow=True,
        tolerance=0.001,
        hint="Fit `ek.models.NaiveBayes()` as `a` was fitted. The result of `ek.compare` has `.low` and `.high`.",
        mistakes={
            "That is the lead itself. You want the low end of its interval.": 0.0971,
            "That is the high end. The low end is the smallest lead that the mails leave room for.": 0.1285,
            "That is A minus naive Bayes. Pass naive Bayes first.": -0.1285,
            "That compares accuracy. Pass `metric=ek.recall`, and name the positive class.": -0.1178,
        },
        praise="Naive Bayes clearly catches more spam. Now compare their precision: the metric decides the winner.",
    ),
    "error-of-400": Exercise(
        error_of_400,
        tolerance=0.0001,
        hint="Put p = 0.8 and n = 400 into the formula. In Python a square root is `** 0.5`.",
        mistakes={
            "You left out the square root.": lambda: 0.8 * 0.2 / 400,
            "The n belongs under the square root too.": lambda: (0.8 * 0.2) ** 0.5 / 400,
        },
        praise="So scores of 78% or 82% would be quite ordinary for this filter.",
    ),
    "cases-needed": Exercise(
        cases_needed,
        cases=[(0.9, 0.02), (0.9, 0.01), (0.5, 0.03), (0.8, 0.05), (0.5, 1.0)],
        # With these margins n is never a whole number, where a rounding error could tip it over to the next.
        generate=lambda rng: (int(rng.integers(1, 100)) / 100, float(rng.choice([0.03, 0.09, 0.11, 0.13]))),
        hint="Square both sides, and then swap n with the squared margin. `np.ceil` rounds up.",
        mistakes={
            "Round up: with any fewer cases the margin is too wide.": lambda p, m: int(1.96**2 * p * (1 - p) / m**2),
            "Round up, and not to the nearest whole number.": lambda p, m: round(1.96**2 * p * (1 - p) / m**2),
            "Nearly. Cases come whole, so round up.": lambda p, m: 1.96**2 * p * (1 - p) / m**2,
            "The 1.96 is squared too.": lambda p, m: math.ceil(1.96 * p * (1 - p) / m**2),
            "You left out the 1.96, so your margin is one standard error.": lambda p, m: math.ceil(p * (1 - p) / m**2),
        },
        praise="If you have no idea of the accuracy, plan with 0.5, which needs the most cases.",
    ),
    "patients-to-recruit": Exercise(
        patients_to_recruit,
        tolerance=0.5,
        hint="One patient in twenty is ill, and only the ill ones count towards recall.",
        mistakes={
            "That is how many must be ill. Most of those you recruit will be well.": lambda: 250,
            "You multiplied by the prevalence. You need more patients than ill patients.": lambda: 250 * 0.05,
            "As a share, 5% is 0.05. Divide by that, and not by 5.": lambda: 250 / 5,
            "Those are the well patients. Add the ill ones.": lambda: 4750,
        },
        praise="The rarer the class, the larger the test set that it takes to measure recall.",
    ),
    "lone-wins": Exercise(
        lone_wins,
        cases=[
            (["spam", "spam", "not spam"], ["spam", "spam", "not spam"], ["spam", "not spam", "spam"]),
            (["ill", "well", "well"], ["well", "ill", "well"], ["ill", "ill", "well"]),
            (["ill", "well"], ["ill", "ill"], ["ill", "ill"]),
            (["cat", "dog"], ["fox", "dog"], ["dog", "cat"]),
        ],
        generate=lambda rng: tuple(rng.choice(["cat", "dog", "fox"], (3, rng.integers(1, 16))).tolist()),
        hint="For each case ask two questions: is A's answer the actual label, and is B's?",
        mistakes={
            "That counts every right answer. Leave out the cases that both get right.": _all_wins,
            "The two counts are swapped. A's comes first.": lambda actual, a, b: lone_wins(actual, b, a),
            "With three classes, two models can give different answers and both be wrong.": _wrong_and_different,
        },
    ),
    "coin-flip-p": Exercise(
        coin_flip_p,
        cases=[(11, 1), (25, 15), (2, 9), (5, 0), (4, 4), (0, 0)],
        generate=lambda rng: tuple(rng.integers(rng.choice([9, 40]), size=2).tolist()),
        hint="Add up `comb(flips, wins)` from no wins to the smaller count, divide by `2**flips`, and double it.",
        mistakes={
            "That counts a lead for one model only. Luck could have favoured either.": (
                lambda a, b: _at_most(min(a, b), a + b)
            ),
            "A chance cannot be more than 1. Doubling counts an even split twice.": (
                lambda a, b: 2 * _at_most(min(a, b), a + b)
            ),
            "That is the chance of exactly this split. Add the splits that are more uneven.": (
                lambda a, b: min(1, 2 * math.comb(a + b, a) / 2 ** (a + b))
            ),
            "That is the chance of one split only. Add the more uneven ones, and count both models' leads.": (
                lambda a, b: math.comb(a + b, a) / 2 ** (a + b)
            ),
            "That counts a lead for A only. Luck could have favoured either model.": lambda a, b: _at_most(b, a + b),
            "B may be the one that leads. Count up to the smaller of the two.": (
                lambda a, b: min(1, 2 * _at_most(b, a + b))
            ),
        },
        praise="Try 5 and 0: even a clean sweep of five disagreements does not get below 0.05.",
    ),
}
