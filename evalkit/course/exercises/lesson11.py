"""Test yourself: the exercises."""

import math

import numpy as np

from evalkit import Exercise


def share_of_alarms_ill() -> float:
    ill, well = 20, 980  # of 1,000 people
    found, false_alarms = 0.8 * ill, 0.05 * well
    return found / (found + false_alarms)


def precision_from_roc(fpr: float, recall: float, prevalence: float) -> float:
    tp = recall * prevalence  # both are shares of all the mail
    fp = fpr * (1 - prevalence)
    return tp / (tp + fp) if tp + fp else float("nan")


def precision_in_use(recall: float, specificity: float, prevalence: float) -> float:
    hits = prevalence * recall
    false_alarms = (1 - prevalence) * (1 - specificity)
    return hits / (hits + false_alarms) if hits + false_alarms else float("nan")


def _three_shares(rng: np.random.Generator) -> tuple[float, ...]:
    return tuple(rng.choice([0, 0, 0.01, 0.2, 0.5, 0.9, 1, 1], 3).tolist())


EXERCISES = {
    "share-of-alarms-ill": Exercise(
        share_of_alarms_ill,
        tolerance=0.001,
        hint="Start with 1,000 people, as in lesson 2. Count the ill who test positive, then the well who do.",
        mistakes={
            "That is the share of the ill who test positive. The question runs the other way.": lambda: 0.8,
            "That is the share of the well who test negative.": lambda: 0.95,
            "You divided by the false alarms alone. Divide by everyone who tests positive.": lambda: 16 / 49,
            "The false alarm rate applies to the 980 well people, and not to all 1,000.": lambda: 16 / (16 + 50),
            "You divided by all the people. Divide by those who test positive.": lambda: 16 / 1000,
            "That is the share of everyone who tests positive. How many of those are ill?": lambda: 65 / 1000,
        },
        praise="Of 1,000 people, 16 are found and 49 get a false alarm. So about one alarm in four is true.",
    ),
    "precision-from-roc": Exercise(
        precision_from_roc,
        cases=[(0.1, 0.8, 0.2), (0.09, 0.9, 0.01), (0.3, 0.3, 0.05), (0.0, 0.4, 0.1), (0.0, 0.0, 0.1)],
        generate=_three_shares,
        hint="Picture 1,000 mails. How many are spam, and how many of those are flagged? Do the same for wanted mail.",
        mistakes={
            "That holds only when the classes are equally common. Use `prevalence`.": (
                lambda fpr, recall, prevalence: precision_from_roc(fpr, recall, 0.5)
            ),
            "False alarms come only from the wanted mail, whose share is `1 - prevalence`.": (
                lambda fpr, recall, prevalence: recall * prevalence / (recall * prevalence + fpr)
            ),
            "With nothing flagged, precision is 0/0. That is undefined, not 0.": (
                lambda fpr, recall, prevalence: precision_from_roc(fpr, recall, prevalence) if fpr or recall else 0.0
            ),
        },
        praise="A point on the diagonal, where the two rates are equal, gives back the prevalence: it is a guess.",
    ),
    "precision-in-use": Exercise(
        precision_in_use,
        cases=[(0.87, 0.943, 0.1), (0.9, 0.91, 0.01), (0.6, 0.8, 0.5), (0.5, 1.0, 0.2), (0.0, 1.0, 0.3)],
        generate=_three_shares,
        hint="What share of all the mail is spam that is caught, and what share is wanted mail that is blocked?",
        mistakes={
            "That is the precision when the classes are equally common. Weigh each rate by its class's share.": (
                lambda recall, specificity, prevalence: precision_in_use(recall, specificity, 0.5)
            ),
            "The false alarms are `1 - specificity` of the negatives.": (
                lambda recall, specificity, prevalence: precision_in_use(recall, 1 - specificity, prevalence)
            ),
            "When nothing is flagged, precision is undefined: return `float('nan')`.": (
                lambda *rates: 0.0 if math.isnan(value := precision_in_use(*rates)) else value
            ),
        },
        praise="Try `precision_in_use(0.87, 0.943, 0.1)`: over a third of what that filter blocks is wanted mail.",
    ),
}
