"""Precision, recall and F1: the practice problems."""

import numpy as np

from .problems import GIVE_A_SHARE, Problem, about, exercise
from .stories import some_matrix, switched


def precision(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    flagged = f"{s.cases} predicted {s.positive}"
    hint = f"Find all the {flagged}. What share of them actually are {s.positive}?"
    mistakes = {
        f"That is recall: you divided by the {s.cases} that are actually {s.positive}. Precision is out of those "
        f"predicted {s.positive}. Check which way round the table is.": c.recall,
        f'That is the precision for "{s.negative}". The positive class is "{s.positive}".': switched(c).precision,
        f"That is accuracy, which covers all the {s.cases}. Precision looks only at the {flagged}.": c.accuracy,
        f"You divided by all the {s.cases}. Divide by just the {flagged}.": c.tp / c.total,
    }
    working = (
        f"There are {c.tp} + {c.fp} = {c.tp + c.fp} {flagged}, and {c.tp} of them actually are {s.positive}. "
        f"So precision is {c.tp}/{c.tp + c.fp}, which is {about(c.precision)}."
    )
    question = f"What is the {s.judge}'s precision? {GIVE_A_SHARE}"
    return Problem(s.setting, table, question, exercise(c.precision, hint, mistakes), working)


def recall(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    hint = f"Find all the {s.cases} that are actually {s.positive}. What share of them did the {s.judge} find?"
    mistakes = {
        f"That is precision: you divided by the {s.cases} predicted {s.positive}. Recall is out of those that are "
        f"actually {s.positive}. Check which way round the table is.": c.precision,
        f'That is specificity, the recall for "{s.negative}". The positive class is "{s.positive}".': c.specificity,
        f"That is accuracy, which covers all the {s.cases}. Recall looks only at the {s.positive} ones.": c.accuracy,
        f"You divided by all the {s.cases}. Divide by just those that are actually {s.positive}.": c.tp / c.total,
    }
    working = (
        f"There are {c.tp} + {c.fn} = {c.tp + c.fn} {s.cases} that are actually {s.positive}, and the {s.judge} "
        f"found {c.tp} of them. So recall is {c.tp}/{c.tp + c.fn}, which is {about(c.recall)}."
    )
    question = f"What is the {s.judge}'s recall? {GIVE_A_SHARE}"
    return Problem(s.setting, table, question, exercise(c.recall, hint, mistakes), working)


def f1(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    hint = "Find TP, FP and FN in the table. F1 is 2 × TP divided by (2 × TP + FP + FN)."
    mistakes = {
        "That is the arithmetic mean of precision and recall. F1 is their harmonic mean.": (c.precision + c.recall) / 2,
        f"That is precision alone. F1 also counts the {s.positives} that were missed.": c.precision,
        f"That is recall alone. F1 also counts the {s.negatives} that were predicted {s.positive}.": c.recall,
        f'That is the F1 for "{s.negative}". The positive class is "{s.positive}".': switched(c).f1,
        "You counted TP once. In F1 it is doubled, both above the line and below it.": c.tp / (c.tp + c.fp + c.fn),
    }
    working = (
        f"The {s.judge} found {c.tp} {s.positives} (TP), raised {c.fp} false alarms (FP) and missed {c.fn} (FN). "
        f"So F1 is 2 × {c.tp} / (2 × {c.tp} + {c.fp} + {c.fn}) = {2 * c.tp}/{2 * c.tp + c.fp + c.fn}, which is "
        f"{about(c.f1)}. The {c.tn} true negatives play no part."
    )
    question = f"What is the {s.judge}'s F1? {GIVE_A_SHARE}"
    return Problem(s.setting, table, question, exercise(c.f1, hint, mistakes), working)
