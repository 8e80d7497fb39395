"""Your own model: the exercises."""

import csv
from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise


def false_alarms_a_day() -> float:
    wanted = 200 * 0.9
    return wanted * 40 / 697


def accuracy_by_id(truth: dict[int, str], answers: dict[int, str]) -> float:
    right = sum(answers.get(mail) == actual for mail, actual in truth.items())
    return right / len(truth)


def _right_by_place(truth: dict[int, str], answers: dict[int, str]) -> int:
    return sum(actual == guess for actual, guess in zip(truth.values(), answers.values(), strict=False))


def _truth_and_answers(rng: np.random.Generator) -> tuple[dict[int, str], ...]:
    mails = rng.permutation(20)[: rng.integers(1, 13)]
    answered = rng.permutation(mails)[: rng.integers(1, len(mails) + 1)]
    return tuple({int(mail): str(rng.choice(["spam", "not spam"])) for mail in ids} for ids in (mails, answered))


def borderline_mistakes() -> int:
    lines = (ek.datasets.FOLDER / "spam-predictions.csv").read_text().splitlines()
    mistakes = [row for row in csv.DictReader(lines) if row["actual"] != row["predicted"]]
    return sum(0.3 <= float(row["score"]) <= 0.7 for row in mistakes)


def fraud_baseline() -> float:
    return (400 - 12) / 400


def worst_mistakes(actual: list[str], scores: list[float], positive: str, n: int) -> list[int]:
    negatives = [row for row in range(len(actual)) if actual[row] != positive]
    return sorted(negatives, key=lambda row: scores[row], reverse=True)[:n]


def _scored_cases(rng: np.random.Generator) -> tuple[Any, ...]:
    size = rng.integers(1, 17)
    scores = (rng.permutation(16)[:size] - 3) / 10  # no ties, since either order of a tie would be right
    return rng.choice(["ill", "well"], size).tolist(), scores.tolist(), "ill", int(rng.integers(9))


EXERCISES = {
    "false-alarms-a-day": Exercise(
        false_alarms_a_day,
        tolerance=0.5,
        hint="Only wanted mail can raise a false alarm. How much of it arrives, and what share of that is blocked?",
        mistakes={
            "That applies the rate to all 200 mails, but only the wanted ones can be false alarms.": lambda: (
                200 * 40 / 697
            ),
            "That uses precision, which was measured at another share of spam. Use specificity.": lambda: (
                180 * 40 / 434
            ),
            "That is the share of the whole test set, which had more spam. Start from the wanted mail alone.": lambda: (
                200 * 40 / 1150
            ),
            "That is the wanted mail delivered. The rest of it is blocked.": lambda: 180 * 657 / 697,
        },
        praise="About ten wanted mails a day. A user would understand that faster than any metric.",
    ),
    "mend-accuracy-by-id": Exercise(
        accuracy_by_id,
        cases=[
            ({1: "spam", 2: "not spam", 3: "spam"}, {2: "not spam", 1: "spam", 3: "not spam"}),
            ({1: "spam", 2: "not spam", 3: "spam"}, {1: "spam"}),
        ],
        generate=_truth_and_answers,
        hint="Go through the mails in `truth`. `answers.get(mail)` gives the answer for one, or `None` if it has none.",
        mistakes={
            "That pairs the labels by their places, but the two files may be in different orders.": (
                lambda truth, answers: _right_by_place(truth, answers) / len(answers)
            ),
            "Every mail counts now, but the labels are still paired by their places. Look each one up by its id.": (
                lambda truth, answers: _right_by_place(truth, answers) / len(truth)
            ),
            "The pairs are right now. But a filter could skip the hard mails and lose nothing by it.": (
                lambda truth, answers: accuracy_by_id(truth, answers) * len(truth) / len(answers)
            ),
        },
        praise="One fault can make a good filter look like guessing, and the other can flatter a poor one.",
    ),
    "borderline-mistakes": Exercise(
        borderline_mistakes,
        hint="Go through `csv.DictReader(lines)`, as the tally did. Each score is text until you pass it to `float`.",
        mistakes={
            "That is every mail that the person would check. Count only those that the filter got wrong.": lambda: 117,
            "That is all the filter's mistakes. Keep those whose scores lie in the band.": lambda: 99,
            "Those are the false alarms in the band. The missed spam is a mistake too.": lambda: 16,
            "That is the missed spam in the band. The false alarms are mistakes too.": lambda: 32,
        },
        praise="By checking 117 of the 1,150 mails, the person would meet 48 of the 99 mistakes.",
    ),
    "fraud-baseline": Exercise(
        fraud_baseline,
        tolerance=0.001,
        hint="Such a detector is right about every honest payment, and wrong about every fraud.",
        mistakes={
            "That is the accuracy that they claim. Work out what doing nothing gets.": lambda: 0.975,
            "A coin would score that. Always giving the commoner answer does far better.": lambda: 0.5,
        },
        praise="The claimed accuracy is two payments better than that.",
    ),
    "worst-mistakes": Exercise(
        worst_mistakes,
        cases=[
            (["spam", "ham", "ham", "spam", "ham"], [0.95, 0.2, 0.9, 0.1, 0.6], "spam", 2),
            (["ill", "well", "well"], [3.0, -2.0, 1.5], "ill", 5),
            (["spam", "spam"], [0.4, 0.7], "spam", 1),
        ],
        generate=_scored_cases,
        hint="List the row numbers of the negatives, then sort them with `key=` and `reverse=True`, and slice.",
        mistakes={
            "Those are the highest scores of all. Leave out the cases that actually are positive.": (
                lambda actual, scores, positive, n: worst_mistakes(actual, scores, "no class", n)
            ),
            "Those are the negatives that the model was surest about, rightly. Sort from the highest score down.": (
                lambda actual, scores, positive, n: worst_mistakes(actual, scores, positive, len(actual))[::-1][:n]
            ),
            "Each of those is one too high. Count the rows from 0, as Python does.": (
                lambda actual, scores, positive, n: [row + 1 for row in worst_mistakes(actual, scores, positive, n)]
            ),
            "Those are the scores. Return the row numbers, so that the cases can be looked up.": (
                lambda actual, scores, positive, n: [scores[row] for row in worst_mistakes(actual, scores, positive, n)]
            ),
        },
        praise="Read such cases one by one. Some may turn out to be mistakes in the labels.",
    ),
}
