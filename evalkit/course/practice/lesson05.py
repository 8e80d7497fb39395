"""Thresholds and costs: the practice problems."""

import numpy as np

from evalkit import Counts

from .problems import Problem, exercise, pick
from .stories import STORIES

THRESHOLDS = (0.1, 0.3, 0.5, 0.7, 0.9)


def cheapest_threshold(rng: np.random.Generator) -> Problem:
    s = pick(rng, STORIES)
    dearer = pick(rng, (2, 3, 4, 5, 10))
    alarm, miss = (1, dearer) if s.miss_is_worse else (dearer, 1)
    # Each kind of mistake grows ever faster towards its own end of the scale.
    fp, fn = np.sort(rng.integers(1, 25, (2, len(THRESHOLDS)))).cumsum(axis=1)
    c = Counts(tp=0 * fn, fp=fp[::-1], fn=fn, tn=0 * fp)  # right answers are free
    costs = [int(cost) for cost in c.cost(fp=alarm, fn=miss)]
    best = costs.index(min(costs))
    story = (
        f"{s.setting} You try five thresholds on validation data. A false alarm costs {alarm}, a miss costs {miss}, "
        "and right answers are free."
    )
    table = [
        ["threshold", "FP", "FN"],
        *([str(cell) for cell in row] for row in zip(THRESHOLDS, c.fp, c.fn, strict=True)),
    ]
    hint = "For each row, multiply each kind of mistake by its price, and add the two."
    mistakes = {
        f"The prices are swapped. A miss is an FN: one of the {s.positives}, predicted {s.negative}.": (
            int(c.cost(fp=miss, fn=alarm).min())
        ),
        "That counts the mistakes as if each cost 1. Multiply each kind by its price.": int((c.fp + c.fn).min()),
        "That is the right threshold. Now give its total cost.": THRESHOLDS[best],
    }
    for threshold, cost in zip(THRESHOLDS, costs, strict=True):
        if threshold != THRESHOLDS[best]:
            mistakes[f"That is the cost at {threshold}. Another threshold is cheaper: price every row."] = cost
    working = (
        f"The cost of a threshold is {alarm} × FP + {miss} × FN. Going down the table, that gives "
        f"{', '.join(map(str, costs[:-1]))} and {costs[-1]}. The lowest is {costs[best]}, at {THRESHOLDS[best]}."
    )
    question = "What is the total cost at the cheapest of these thresholds? Give a whole number."
    return Problem(story, table, question, exercise(costs[best], hint, mistakes), working)
