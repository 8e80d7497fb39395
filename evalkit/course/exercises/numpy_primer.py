"""The NumPy primer: the exercises."""

from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise


def missed_spam() -> int:
    labels, chances = ek.simulate.scores(1000)
    return int(((labels == 1) & (chances < 0.5)).sum())


def _mails_with(label: int, *, flagged: bool) -> int:
    labels, chances = ek.simulate.scores(1000)
    return int(((labels == label) & ((chances >= 0.5) == flagged)).sum())


def good_tests() -> int:
    hits = np.random.default_rng(0).random((1000, 20)) < 0.9
    right_in_each_test = hits.sum(axis=1)
    return int((right_in_each_test >= 19).sum())


def _hits() -> Any:
    return np.random.default_rng(0).random((1000, 20)) < 0.9


EXERCISES = {
    "count-with-masks": Exercise(
        missed_spam,
        hint="Make one mask from `labels` and one from `chances`. Put each in brackets, join them with `&`, and sum.",
        mistakes={
            "That is all the spam. Add a second mask, for the low scores.": lambda: 500,
            "That is every mail with a low score. Add a second mask, for the spam.": (
                lambda: _mails_with(0, flagged=False) + _mails_with(1, flagged=False)
            ),
            "Those spam mails score 0.5 or more. Turn the comparison round.": lambda: _mails_with(1, flagged=True),
            "Those are the wanted mails with low scores. Spam has the label 1.": lambda: _mails_with(0, flagged=False),
        },
        praise="Those are the filter's misses. The other three cells of a confusion matrix are counted the same way.",
    ),
    "count-along-rows": Exercise(
        good_tests,
        hint="`hits.sum(axis=1)` gives the right answers in each test. Compare that with 19, and count the mask.",
        mistakes={
            "That counts columns. Each test is a row, so sum with `axis=1`.": lambda: (_hits().sum(axis=0) >= 19).sum(),
            "That leaves out the tests with exactly 19. Use `>=`.": lambda: (_hits().sum(axis=1) > 19).sum(),
            "That leaves out the tests with all 20 right. Use `>=`.": lambda: (_hits().sum(axis=1) == 19).sum(),
            "That is the share of the tests. `sum` gives their number.": lambda: (_hits().sum(axis=1) >= 19).mean(),
        },
        praise="The filter is the same in every test. Only luck makes some of them look better than others.",
    ),
}
