"""ROC curves: the practice problems."""

import numpy as np

from evalkit import roc_auc

from .problems import GIVE_A_SHARE, Problem, about, added, exercise, pick
from .stories import STORIES


def auc(rng: np.random.Generator) -> Problem:
    s = pick(rng, STORIES)
    high = np.sort(rng.choice(np.arange(3, 10), pick(rng, (3, 4)), replace=False))[::-1] / 10
    low = rng.choice(np.arange(1, 8), pick(rng, (3, 4, 5)), replace=False) / 10
    cases = [(s.positive, score) for score in high] + [(s.negative, score) for score in low]
    answer = roc_auc([label for label, _ in cases], [*high, *low], positive=s.positive)
    wins = [int((score > low).sum()) for score in high]
    right, tied, pairs = sum(wins), int(np.isin(high, low).sum()), len(high) * len(low)
    story = f"{s.setting} The higher a score, the surer the {s.judge} is of that class. Here are its scores."
    ranked = sorted(cases, key=lambda case: -case[1])
    table = [
        ["case", "actual", "score"],
        *([str(i), label, f"{score:.1f}"] for i, (label, score) in enumerate(ranked, 1)),
    ]
    hint = f"Pair each of the {s.positives} with each {s.negative} one. What share of the pairs is in the right order?"
    mistakes = {
        "You counted a tied pair as right. It counts as half right.": (right + tied) / pairs,
        "You counted a tied pair as wrong. It counts as half right.": right / pairs,
        f"That is the wrong way round. A pair is right when the {s.positive} one has the higher score.": 1 - answer,
        "That is a count of pairs. Divide it by the number of pairs in all.": right + tied / 2,
    }
    working = (
        f"There are {len(high)} × {len(low)} = {pairs} pairs. For each of the {s.positives}, count the {s.negative} "
        f"ones with a lower score: {added(wins)} = {right} in the right order. Ties count half each and "
        f"add {tied / 2:g}, so the AUC is {right + tied / 2:g}/{pairs}, which is {about(answer)}."
    )
    question = f"What is the AUC on these {len(cases)} {s.cases}? {GIVE_A_SHARE}"
    return Problem(story, table, question, exercise(answer, hint, mistakes), working)
