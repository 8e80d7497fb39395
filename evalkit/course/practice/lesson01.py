"""The confusion matrix: the practice problems."""

import numpy as np

from evalkit import Counts

from .problems import GIVE_A_COUNT, Problem, exercise, pick
from .stories import STORIES, Story, some_counts, some_matrix, switched

OUTCOMES = ("true positives", "false positives", "false negatives", "true negatives")


def _counts(c: Counts) -> dict[str, int]:
    return dict(zip(OUTCOMES, (c.tp, c.fp, c.fn, c.tn), strict=True))


def _meanings(s: Story, positive: str, negative: str) -> dict[str, str]:
    pairs = (positive, positive), (negative, positive), (positive, negative), (negative, negative)
    return {
        outcome: f"{s.cases} that are actually {actual} and were predicted {predicted}"
        for outcome, (actual, predicted) in zip(OUTCOMES, pairs, strict=True)
    }


def cells(rng: np.random.Generator) -> Problem:
    s, c, table = some_matrix(rng)
    asked = pick(rng, OUTCOMES)
    counts, meanings = _counts(c), _meanings(s, s.positive, s.negative)
    hint = '"Positive" or "negative" is what was predicted. "True" or "false" says whether that was right.'
    mistakes = {
        f"Those are the {other}: {meanings[other]}. Read the axis names before the numbers.": counts[other]
        for other in OUTCOMES
        if other != asked
    }
    working = f"The {asked} are the {meanings[asked]}. That row and column meet at {counts[asked]}."
    question = f"How many {asked} are there? {GIVE_A_COUNT}"
    return Problem(s.setting, table, question, exercise(counts[asked], hint, mistakes), working)


def switch_positive(rng: np.random.Generator) -> Problem:
    s = pick(rng, STORIES)
    c = some_counts(rng, s)
    asked = pick(rng, OUTCOMES)
    before, after, meanings = _counts(c), _counts(switched(c)), _meanings(s, s.negative, s.positive)
    old_name = dict(zip(OUTCOMES, reversed(OUTCOMES), strict=True))
    hint = f"Say in words which {s.cases} are the {asked} now. What were those {s.cases} called before?"
    mistakes = {f'That is the old count of {asked}, from when "{s.positive}" was positive.': before[asked]}
    for other in OUTCOMES:
        if other not in (asked, old_name[asked]):
            reply = f"Those are now the {other}. Right answers stay right, and mistakes stay mistakes."
            mistakes[reply] = after[other]
    working = (
        f'With "{s.negative}" as the positive class, the {asked} are the {meanings[asked]}. '
        f"Before the switch those were the {old_name[asked]}, so there are {after[asked]}."
    )
    story = f'{s.opening} Here are the counts, with "{s.positive}" as the positive class.'
    table = [["outcome", s.cases], *([outcome, str(count)] for outcome, count in before.items())]
    question = f'You make "{s.negative}" the positive class. How many {asked} are there now? {GIVE_A_COUNT}'
    return Problem(story, table, question, exercise(after[asked], hint, mistakes), working)
