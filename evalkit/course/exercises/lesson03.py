"""Precision, recall and F1: the exercises."""

import math
from typing import Any

import numpy as np

from evalkit import Exercise

Tags = list[set[str]]


def precision(tp: int, fp: int, fn: int, tn: int) -> float:
    flagged = tp + fp
    return tp / flagged if flagged else float("nan")


def recall_at(is_spam: np.ndarray, scores: np.ndarray, threshold: float) -> float:
    flagged = scores >= threshold
    return (flagged & is_spam).sum() / is_spam.sum()


def _scored_mails(rng: np.random.Generator) -> tuple[Any, ...]:
    size = rng.integers(1, 16)
    return np.append(rng.random(size - 1) < 0.5, True), rng.integers(10, size=size) / 10, int(rng.integers(10)) / 10


def _tagged_documents(rng: np.random.Generator) -> tuple[Tags, ...]:
    documents = range(rng.integers(1, 13))
    return tuple([{tag for tag in ("tax", "law", "art") if rng.random() < 0.6} for _ in documents] for _ in "ap")


def quiet_inbox_precision() -> float:
    spam, wanted = 200, 9800
    tp = 0.90 * spam
    fp = (1 - 0.95) * wanted
    return tp / (tp + fp)


def tagger_scores(actual_tags: list[set[str]], predicted_tags: list[set[str]]) -> tuple[float, float]:
    tp = fp = fn = 0
    for i in range(len(actual_tags)):
        tp += len(actual_tags[i] & predicted_tags[i])
        fp += len(predicted_tags[i] - actual_tags[i])
        fn += len(actual_tags[i] - predicted_tags[i])
    return tp / (tp + fp), tp / (tp + fn)


def _mean_over_documents(actual: Tags, predicted: Tags) -> Any:
    pairs = list(zip(actual, predicted, strict=True))
    return np.mean([(len(a & p) / max(len(p), 1), len(a & p) / max(len(a), 1)) for a, p in pairs], axis=0)


def _all_in_one_set(actual: Tags, predicted: Tags) -> tuple[float, float]:
    return tagger_scores([set().union(*actual)], [set().union(*predicted)])


def recall_needed() -> float:
    # 1/F1 is the mean of 1/precision and 1/recall.
    return 1 / (2 / 0.8 - 1 / 0.9)


def f1_of_flagging_all(prevalence: float) -> float:
    tp, fp, fn = prevalence, 1 - prevalence, 0  # as shares of all the cases
    return 2 * tp / (2 * tp + fp + fn)


EXERCISES = {
    "precision": Exercise(
        precision,
        cases=[(1, 3, 2, 4), (50, 15, 20, 100), (2, 0, 8, 90), (0, 5, 3, 2), (0, 0, 3, 997)],
        generate=lambda rng: tuple(rng.choice([0, 0, 1, 2, 7], 4).tolist()),
        hint="The flagged cases are `tp + fp`. Check whether there are any before you divide.",
        mistakes={
            "That is recall: you divided by the actual positives. Divide by the predicted positives.": (
                lambda tp, fp, fn, tn: tp / (tp + fn)
            ),
            "That is accuracy. Precision looks only at the cases that were flagged.": (
                lambda tp, fp, fn, tn: (tp + tn) / (tp + fp + fn + tn)
            ),
            "You divided by all the cases. Divide by those that were flagged.": (
                lambda tp, fp, fn, tn: tp / (tp + fp + fn + tn)
            ),
            "The formula is right, but 0/0 is not 0. With nothing flagged there is no answer.": (
                lambda tp, fp, fn, tn: tp / (tp + fp) if tp + fp else 0
            ),
            "The formula is right, but a filter that flags nothing has not earned a perfect score.": (
                lambda tp, fp, fn, tn: tp / (tp + fp) if tp + fp else 1
            ),
            "The formula is right. Now deal with a filter that flags nothing.": lambda tp, fp, fn, tn: tp / (tp + fp),
            "With false alarms and no catches, precision is a true 0. It is undefined only if nothing is flagged.": (
                lambda tp, fp, fn, tn: tp / (tp + fp) if tp else math.nan
            ),
        },
        praise="You needed neither `fn` nor `tn`: precision knows nothing of the mail that was let through.",
    ),
    "mend-recall-at": Exercise(
        recall_at,
        cases=[
            (np.array([True, True, False, True]), np.array([0.9, 0.7, 0.6, 0.2]), 0.8),
            (np.array([True, False, True]), np.array([0.5, 0.8, 0.1]), 0.5),
        ],
        generate=_scored_mails,
        hint="What is recall counted out of? And is a mail flagged when its score equals the threshold?",
        mistakes={
            "That divides by the flagged mails, as precision does. Recall is out of the spam.": (
                lambda is_spam, scores, t: ((scores > t) & is_spam).sum() / (scores > t).sum()
            ),
            "The threshold is right now, but dividing by the flagged mails gives precision.": (
                lambda is_spam, scores, t: ((scores >= t) & is_spam).sum() / (scores >= t).sum()
            ),
            "One fault is left. A score that reaches the threshold is flagged, even if it does not pass it.": (
                lambda is_spam, scores, t: ((scores > t) & is_spam).sum() / is_spam.sum()
            ),
        },
        praise="Neither fault raised an error. Only a case whose answer you know would have shown them.",
    ),
    "quiet-inbox-precision": Exercise(
        quiet_inbox_precision,
        tolerance=0.002,
        hint="Count mails. How many of the 200 spam mails are flagged, and how many of the other 9,800?",
        mistakes={
            "That is the recall. Precision also depends on the false alarms.": lambda: 0.9,
            "That would be right if half the mail were spam. Here there is far more wanted mail.": lambda: 0.9 / 0.95,
            "You divided by the false alarms alone. The spam folder holds the caught spam too.": lambda: 180 / 490,
            "Nearly. Only the 9,800 wanted mails can raise a false alarm, not all 10,000.": lambda: 180 / 680,
            "That is the share of the spam folder that is wanted mail. You want the rest.": lambda: 490 / 670,
        },
        praise="The spam folder holds 180 spam mails and 490 wanted ones.",
    ),
    "tagger-scores": Exercise(
        tagger_scores,
        cases=[
            ([{"tax", "law", "art"}], [{"tax", "sport"}]),
            ([{"tax"}, {"art", "law", "film"}], [{"tax", "law"}, {"art"}]),
            ([{"tax", "law"}, {"art"}], [{"tax", "law"}, set()]),
            ([{"tax"}, {"art"}], [{"art"}, {"tax"}]),
        ],
        generate=_tagged_documents,
        hint="Start `tp`, `fp` and `fn` at 0. For each document add the size of one set to each. Divide at the end.",
        mistakes={
            "Precision and recall are swapped. Precision divides by the tags that were predicted.": (
                lambda actual, predicted: tagger_scores(predicted, actual)
            ),
            "You scored each document and took the mean. Add up the counts first, and divide once.": (
                _mean_over_documents
            ),
            "You merged the documents, so a tag on the wrong document counts as right.": _all_in_one_set,
        },
        praise="Adding up first also copes with a document that got no tags, whose own precision is undefined.",
    ),
    "recall-needed": Exercise(
        recall_needed,
        tolerance=0.004,
        hint="Turn everything upside down: `2 / F1` equals `1 / precision + 1 / recall`.",
        mistakes={
            "That makes the arithmetic mean 0.8. The harmonic mean is lower, so you need more.": lambda: 0.7,
            "That is `1 / recall`. Turn it the right way up.": lambda: 2 / 0.8 - 1 / 0.9,
            "That makes precision times recall 0.8, which is more than F1 asks for.": lambda: 0.8 / 0.9,
        },
    ),
    "f1-of-flagging-all": Exercise(
        f1_of_flagging_all,
        cases=[(0.5,), (0.003,), (0.9,), (1.0,), (0.0,)],
        generate=lambda rng: (int(rng.integers(101)) / 100,),
        hint="Think of the counts as shares of all the cases. TP is the prevalence. What are FP and FN?",
        mistakes={
            "That is the precision of flagging everything. Combine it with the recall.": lambda prevalence: prevalence,
            "That is the arithmetic mean of precision and recall.": lambda prevalence: (prevalence + 1) / 2,
            "That is half of F1: the 2 on top is missing.": lambda prevalence: prevalence / (prevalence + 1),
            "Right, except at 0. There recall is undefined, but the formula in counts still gives an answer.": (
                lambda prevalence: 2 / (1 / prevalence + 1)
            ),
        },
        praise="When half the cases are positive, a classifier that never looks at them has an F1 of 0.667.",
    ),
}
