"""The confusion matrix: the exercises."""

from collections import Counter
from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Counts, Exercise

Labels = list[str]
SPAM, WANTED = "spam", "not spam"


def outcome(truth: str, guess: str) -> str:
    if guess == "spam":
        return "TP" if truth == "spam" else "FP"
    return "FN" if truth == "spam" else "TN"


def _renamed(**swaps: str) -> Any:
    return lambda truth, guess: swaps.get(outcome(truth, guess), outcome(truth, guess))


def share_of_b_found() -> float:
    return 100 / (15 + 100)


def missed_patients() -> int:
    table = [[7, 4], [1, 9]]  # rows are predictions, and ill comes first
    predicted_well, actually_ill = 1, 0
    return table[predicted_well][actually_ill]


def four_counts(actual: list[str], predicted: list[str], positive: str) -> tuple[int, int, int, int]:
    pairs = [(actual[i] == positive, predicted[i] == positive) for i in range(len(actual))]
    tp = pairs.count((True, True))
    fp = pairs.count((False, True))
    fn = pairs.count((True, False))
    tn = pairs.count((False, False))
    return tp, fp, fn, tn


def _tn_only_when_equal(actual: Labels, predicted: Labels, positive: str) -> tuple[int, ...]:
    agreed = Counter(truth for truth, guess in zip(actual, predicted, strict=True) if truth == guess != positive)
    return *four_counts(actual, predicted, positive)[:3], agreed.total()


def _labelled_cases(rng: np.random.Generator) -> tuple[Labels, Labels, Labels]:
    """Actual and predicted labels, and the classes that they were drawn from."""
    classes, size = rng.permutation(["cat", "dog", "fox", "owl"])[: rng.integers(2, 5)], rng.integers(1, 16)
    return rng.choice(classes, size).tolist(), rng.choice(classes, size).tolist(), classes.tolist()


def _cases_and_a_positive_class(rng: np.random.Generator) -> tuple[Labels, Labels, str]:
    """Every class occurs in `actual`, so no prediction is invalid and `ek.confusion_matrix` gives the same counts."""
    actual, _, classes = _labelled_cases(rng)
    actual = rng.permutation([*actual, *(label for label in classes if label not in actual)]).tolist()
    return actual, rng.choice(classes, len(actual)).tolist(), classes[0]


def tally(actual: list[str], predicted: list[str], labels: list[str]) -> list[list[int]]:
    table = [[0] * len(labels) for _ in labels]
    for truth, guess in zip(actual, predicted, strict=True):
        row, column = labels.index(truth), labels.index(guess)
        table[row][column] += 1
    return table


def _ticked(actual: Labels, predicted: Labels, labels: Labels) -> Any:
    return np.minimum(tally(actual, predicted, labels), 1)


def blocked_after_few_mails() -> float:
    mail = ek.datasets.load("spambase")
    train, test = ek.holdout(mail.y, test_size=0.25, seed=0)
    few = train[::50]
    model = ek.models.LogisticRegression().fit(mail.X[few], mail.y[few])
    return ek.confusion_matrix(mail.y[test], model.predict(mail.X[test])).counts("spam").fp


def _spambase_counts(every: int, on_training_data: bool = False) -> Counts:
    mail = ek.datasets.load("spambase")
    train, test = ek.holdout(mail.y, test_size=0.25, seed=0)
    model = ek.models.LogisticRegression().fit(mail.X[train[::every]], mail.y[train[::every]])
    judged = train[::every] if on_training_data else test
    return ek.confusion_matrix(mail.y[judged], model.predict(mail.X[judged])).counts("spam")


def one_spelling(labels: list[str]) -> list[str]:
    return ["NotSpam" if label == "NonSpam" else label for label in labels]


EXERCISES = {
    "outcome": Exercise(
        outcome,
        cases=[(SPAM, SPAM), (WANTED, SPAM), (SPAM, WANTED), (WANTED, WANTED)],
        generate=lambda rng: tuple(rng.choice([SPAM, WANTED], 2).tolist()),
        hint="Find the second letter first: it is P when `guess` is spam. The first is T when `guess == truth`.",
        mistakes={
            "FP and FN are swapped. The second letter is what the filter said.": _renamed(FP="FN", FN="FP"),
            "You made wanted mail the positive class. Here it is spam.": _renamed(TP="TN", TN="TP", FP="FN", FN="FP"),
            "T means that the filter was right, not that the mail is spam.": _renamed(FN="TN", TN="FN"),
        },
    ),
    "share-of-b": Exercise(
        share_of_b_found,
        tolerance=0.005,
        hint="The cases that actually are B make up one row. Which cell of that row is on the diagonal?",
        mistakes={
            "You divided by the column, the cases predicted B. The cases that actually are B are a row.": lambda: (
                100 / 120
            ),
            "You divided by all the cases, but only some of them are B.": lambda: 100 / 185,
            "That is the share of all cases that are right. Look at the B row alone.": lambda: 150 / 185,
            "That is the share of all cases that are B. How many of those did it get right?": lambda: 115 / 185,
            "That is the A row. Do the same for the B row.": lambda: 50 / 70,
            "That is how many it got right. Divide by the number of cases that actually are B.": lambda: 100,
        },
        praise="The classifier finds 87% of the Bs and only 71% of the As.",
    ),
    "missed-patients": Exercise(
        missed_patients,
        hint="A missed patient is actually ill and predicted well. Here the rows are the predictions.",
        mistakes={
            "Those were predicted ill and are actually well: false alarms. Read the axis names again.": lambda: 4,
            "Those are the ill patients whom the test found.": lambda: 7,
            "That is both kinds of mistake together.": lambda: 5,
            "That is all the ill patients, found or missed.": lambda: 8,
            "That is everyone predicted well, and most of them are well.": lambda: 10,
        },
        praise="Read as if the rows were actual, the same table would have told you 4.",
    ),
    "four-counts": Exercise(
        four_counts,
        cases=[
            ([SPAM, WANTED, WANTED, WANTED], [SPAM, SPAM, SPAM, WANTED], SPAM),
            ([SPAM, SPAM, WANTED], [WANTED, SPAM, WANTED], WANTED),
            (["ill", "ill", "well"], ["well", "well", "well"], "ill"),
            (["cat", "dog", "fox", "cat"], ["cat", "fox", "fox", "dog"], "cat"),
        ],
        generate=_cases_and_a_positive_class,
        hint="For each case ask two questions: is `truth == positive`, and is `guess == positive`?",
        mistakes={
            "FP and FN are swapped. The order is tp, fp, fn, tn.": lambda a, p, positive: four_counts(p, a, positive),
            "TP and TN are swapped. The order is tp, fp, fn, tn.": (
                lambda a, p, positive: [four_counts(a, p, positive)[i] for i in (3, 1, 2, 0)]
            ),
            "Your function always takes spam as positive. Use the `positive` argument.": (
                lambda a, p, positive: four_counts(a, p, SPAM)
            ),
            "A case is a true negative whenever neither label is the positive class, even if the two differ.": (
                _tn_only_when_equal
            ),
            "The counts are right. Return them as four numbers: `c.tp, c.fp, c.fn, c.tn`.": (
                lambda a, p, positive: ek.confusion_matrix(a, p).counts(positive)
            ),
        },
        praise="It works for three classes too: one is positive, and all the rest are negative.",
    ),
    "mend-tally": Exercise(
        tally,
        cases=[
            ([SPAM, WANTED], [WANTED, WANTED], [WANTED, SPAM]),
            ([SPAM, SPAM, WANTED], [SPAM, SPAM, WANTED], [WANTED, SPAM]),
            (["cat", "dog", "fox", "fox"], ["cat", "fox", "cat", "cat"], ["fox", "dog", "cat"]),
        ],
        generate=_labelled_cases,
        hint="Which label should pick the row? And what happens when a second case lands in the same cell?",
        mistakes={
            "Both faults are still there. Start with which label picks the row.": (
                lambda a, p, labels: _ticked(p, a, labels)
            ),
            "The rows are right now, but no cell ever counts past 1.": _ticked,
            "The counting is right now, but the rows hold the predictions.": lambda a, p, labels: tally(p, a, labels),
        },
        praise="The swap leaves the diagonal alone, so counting the right answers would never have shown it.",
    ),
    "blocked-after-few-mails": Exercise(
        blocked_after_few_mails,
        slow=True,
        hint="Copy the lines that made `spambase`. Fit on the rows `few`, predict the rows `test`, and read off FP.",
        mistakes={
            "That is the count on the mails that it learned from. Judge it on the test mails.": (
                lambda: _spambase_counts(50, on_training_data=True).fp
            ),
            "That is the filter that learned from all of `train`. Fit a new one on `few`.": (
                lambda: _spambase_counts(1).fp
            ),
            "That is the spam let through. A wanted mail that is blocked is a false positive.": (
                lambda: _spambase_counts(50).fn
            ),
        },
        praise="On the 70 mails that it learned from, this filter makes no mistakes. Only the test data shows it up.",
    ),
    "one-spelling": Exercise(
        one_spelling,
        cases=[(["Spam", "NonSpam", "NotSpam"],), (["NonSpam", "NonSpam"],), (["Spam", "Unsure"],), ([],)],
        generate=lambda rng: (rng.choice(["Spam", "NonSpam", "NotSpam", "Unsure"], rng.integers(16)).tolist(),),
        hint="Build a new list. Keep each label as it is, unless it is `NonSpam`.",
        mistakes={
            "That drops mails, so the predictions no longer line up with the actual labels.": (
                lambda labels: [label for label in labels if label != "NonSpam"]
            ),
            "That renames the wrong way round. The inbox spells it `NotSpam`.": (
                lambda labels: ["NonSpam" if label == "NotSpam" else label for label in labels]
            ),
            "That turns every unknown label into `NotSpam`, which would hide the next bug of this kind.": (
                lambda labels: [label if label == "Spam" else "NotSpam" for label in labels]
            ),
        },
    ),
}
