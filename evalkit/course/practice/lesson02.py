"""Accuracy and its pitfalls: the practice problems."""

import numpy as np

from evalkit import Counts

from .problems import GIVE_A_SHARE, Problem, about, exercise, pick
from .stories import STORIES, some_matrix, switched


def accuracy(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    hint = f"Two cells hold the right answers. Divide their sum by the number of {s.cases} in all four."
    mistakes = {
        f"The {s.negatives} that were predicted {s.negative} are right answers too.": c.tp / c.total,
        f"That is the share that the {s.judge} got wrong. You added the wrong diagonal.": 1 - c.accuracy,
        f"That is recall, which looks only at the {s.positives}. Accuracy covers both classes.": c.recall,
        f"That is precision, which looks only at the {s.cases} predicted {s.positive}. Count them all.": c.precision,
    }
    working = (
        f"The {s.judge} is right about {c.tp} {s.positives} and {c.tn} {s.negative} ones, and the four cells add up "
        f"to {c.total}. So accuracy is {c.tp + c.tn}/{c.total}, which is {about(c.accuracy)}."
    )
    question = f"What is the {s.judge}'s accuracy? {GIVE_A_SHARE}"
    return Problem(s.setting, table, question, exercise(c.accuracy, hint, mistakes), working)


def baseline(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    # Call the commoner class positive, and the baseline is the prevalence.
    common, c = (s.positive, c) if c.prevalence > 0.5 else (s.negative, switched(c))
    hint = f"Find how many {s.cases} actually are in each class. The baseline always answers with the commoner one."
    mistakes = {
        f"That is the {s.judge}'s own accuracy. The baseline ignores its predictions.": c.accuracy,
        f"That is the share of the commoner prediction. The baseline depends on what the {s.cases} actually are. "
        "Check which way round the table is.": max(c.tp + c.fp, c.fn + c.tn) / c.total,
        f"That is the share of the rarer class. Most of the {s.cases} are {common}.": 1 - c.prevalence,
        f"That leaves out the {common} {s.cases} that the {s.judge} got wrong.": c.tp / c.total,
        "That is the baseline only when the two classes are equally common.": 0.5,
    }
    working = (
        f"Of the {c.total} {s.cases}, {c.tp} + {c.fn} = {c.tp + c.fn} are actually {common}, so that is the commoner "
        f'class. Always answering "{common}" scores {c.tp + c.fn}/{c.total}, which is {about(c.prevalence)}. '
        f"The {s.judge}'s own accuracy is {about(c.accuracy)}."
    )
    question = f"What is the accuracy of the majority baseline on these {s.cases}? {GIVE_A_SHARE}"
    return Problem(s.setting, table, question, exercise(c.prevalence, hint, mistakes), working)


def balanced_accuracy(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    hint = f"Find the share of the {s.positives} that the {s.judge} got right, and the same for the {s.negative} ones."
    mistakes = {
        "That is plain accuracy, in which the larger class counts for more.": c.accuracy,
        f"That is recall, the score on the {s.positives} alone. Average it with the specificity.": c.recall,
        f"That is specificity, the score on the {s.negatives} alone. Average it with the recall.": c.specificity,
        f"You grouped the {s.cases} by their predicted class. Group them by their actual class, and check which way "
        "round the table is.": (c.precision + switched(c).precision) / 2,
    }
    working = (
        f"The {s.judge} is right about {c.tp} of the {c.tp + c.fn} {s.positives}, so recall is {about(c.recall)}. "
        f"It is right about {c.tn} of the {c.tn + c.fp} {s.negative} ones, so specificity is {about(c.specificity)}. "
        f"Balanced accuracy is the mean of the two, which is {about(c.balanced_accuracy)}."
    )
    question = f"What is the {s.judge}'s balanced accuracy? {GIVE_A_SHARE}"
    return Problem(s.setting, table, question, exercise(c.balanced_accuracy, hint, mistakes), working)


def screening(rng: np.random.Generator) -> Problem:
    s = pick(rng, STORIES)
    # Whole percentages of 10,000 make every count a whole number.
    positives = 100 * pick(rng, range(1, 7))
    negatives = 10_000 - positives
    tp = positives * pick(rng, range(70, 100, 5)) // 100
    fp = negatives * pick(rng, range(2, 11)) // 100
    c = Counts(tp=tp, fp=fp, fn=positives - tp, tn=negatives - fp)
    story = (
        f"{s.opening} Suppose that only {c.prevalence:.0%} of the {s.cases} are {s.positive}. The {s.judge} flags "
        f"{c.recall:.0%} of the {s.positives}. It also flags {c.fpr:.0%} of the {s.negative} ones."
    )
    hint = f"Imagine 10,000 {s.cases}. How many {s.positive} ones are flagged, and how many {s.negative} ones?"
    mistakes = {
        f"That is recall: the share of the {s.positives} that are flagged. The question is the other way round.": (
            c.recall
        ),
        f"That is specificity: the share of the {s.negatives} that are left alone.": c.specificity,
        f"You divided by the false alarms alone. The flagged {s.cases} include the {s.positive} ones too.": tp / fp,
        f"That is out of all the {s.cases}. Divide by just the flagged ones.": tp / c.total,
    }
    working = (
        f"Of 10,000 {s.cases}, {positives} are {s.positive}, and the {s.judge} flags {tp} of them. Of the "
        f"{negatives:,} {s.negative} ones it flags {fp}. So {tp} of the {tp + fp:,} flagged {s.cases} are "
        f"{s.positive}, a share of {about(c.precision)}."
    )
    question = f"Of the {s.cases} that it flags, what share actually are {s.positive}? {GIVE_A_SHARE}"
    return Problem(story, [], question, exercise(c.precision, hint, mistakes), working)
