"""Cross-validation: the practice problems."""

import numpy as np

from evalkit import Counts

from .problems import GIVE_A_COUNT, GIVE_A_SHARE, Problem, about, added, exercise, pick
from .stories import STORIES


def k_fold(rng: np.random.Generator) -> Problem:
    s = pick(rng, STORIES)
    k, fold = pick(rng, (3, 4, 5, 8, 10)), 10 * pick(rng, range(3, 25))
    total, training = k * fold, (k - 1) * fold
    story = (
        f"{s.opening} The {s.judge} learns from labelled {s.cases}. You have {total} of those, and judge it by "
        f"{k}-fold cross-validation."
    )
    hint = f"Cut the {s.cases} into {k} equal folds. In each round, which folds are for training and which for testing?"
    mistakes = {f"That is one fold: the {s.cases} that are tested in a single round.": fold}
    working = f"Each fold holds {total}/{k} = {fold} {s.cases}. "
    if rng.random() < 0.5:
        question, answer = f"How many {s.cases} are in the training data in each round?", training
        mistakes[f"That is all the {s.cases}. The fold that is being tested stays out of training."] = total
        mistakes[f"That leaves out {k} {s.cases}, but {k} is the number of folds, not their size."] = total - k
        working += f"A round tests on one fold and trains on the other {k - 1}, which hold {k - 1} × {fold} = {answer}."
    else:
        question, answer = "How many test predictions are made, over all the rounds together?", total
        mistakes[f"That is how many {s.cases} are used for training in one round."] = training
        mistakes[f"That tests all the {s.cases} in every round. A round tests just one fold."] = k * total
        working += f"Each fold is tested in just one round, so there are {k} × {fold} = {answer} predictions."
    return Problem(story, [], f"{question} {GIVE_A_COUNT}", exercise(answer, hint, mistakes), working)


def pooling(rng: np.random.Generator) -> Problem:
    s = pick(rng, STORIES)
    k, positives = pick(rng, (3, 4)), pick(rng, range(6, 13))
    tp, fp = rng.integers(positives // 2, positives + 1, k), rng.integers(0, positives, k)
    folds = Counts(tp=tp, fp=fp, fn=positives - tp, tn=0 * tp)  # TN plays no part in precision or recall
    pool = Counts(tp=int(tp.sum()), fp=int(fp.sum()), fn=int(folds.fn.sum()), tn=0)
    mean = float(folds.precision.mean())
    fractions = added([f"{found}/{found + false}" for found, false in zip(tp, fp, strict=True)])
    mistakes = {f"That is recall: you divided by the {s.cases} that are actually {s.positive}.": pool.recall}
    if rng.random() < 0.5:
        question, answer = "What is the pooled precision?", pool.precision
        hint = "Add up each column first, and then work out precision once."
        mistakes["That is the mean of the folds' precisions. To pool, add up the counts first."] = mean
        working = (
            f"Pooled, TP is {added(tp.tolist())} = {pool.tp} and FP is {added(fp.tolist())} = {pool.fp}. So precision "
            f"is {pool.tp}/{pool.tp + pool.fp}, which is {about(answer)}. Averaging the folds gives {about(mean)}."
        )
    else:
        question, answer = "What is the mean of the folds' precisions?", mean
        hint = f"Work out precision in each fold, and then average the {k} results."
        mistakes["That is the pooled precision. Score each fold first, and then average."] = pool.precision
        mistakes[f"That is the sum of the folds' precisions. Divide it by {k}."] = k * mean
        working = (
            f"In each fold, precision is TP / (TP + FP). The mean is ({fractions}) / {k}, which is {about(answer)}. "
            f"Pooling gives {about(pool.precision)}."
        )
    story = f"{s.setting} Here are the counts from {k}-fold cross-validation."
    rows = [[str(count) for count in (i + 1, tp[i], fp[i], folds.fn[i])] for i in range(k)]
    table = [["fold", "TP", "FP", "FN"], *rows]
    return Problem(story, table, f"{question} {GIVE_A_SHARE}", exercise(answer, hint, mistakes), working)
