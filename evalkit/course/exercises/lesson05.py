"""Thresholds and costs: the exercises."""

from typing import Any

import numpy as np

import evalkit as ek
from evalkit import Exercise

Flags = list[bool]
Scores = list[float]
S, N = "spam", "not spam"


def cost_of_eight_mails() -> int:
    false_alarms = 1  # the wanted mail that scores 0.9
    misses = 2  # the spam that scores 0.7 and 0.4
    return 9 * false_alarms + 1 * misses


def cheapest_candidate(
    is_spam: list[bool], scores: list[float], candidates: list[float], fp_cost: float, fn_cost: float
) -> float:
    def cost(threshold: float) -> float:
        fp = sum(score >= threshold and not is_spam[i] for i, score in enumerate(scores))
        fn = sum(score < threshold and is_spam[i] for i, score in enumerate(scores))
        return fp_cost * fp + fn_cost * fn

    return min(candidates, key=cost)  # of equals, min keeps the first


def _lowest_cost(is_spam: Flags, scores: Scores, candidates: Scores, fp_cost: float, fn_cost: float) -> float:
    threshold = cheapest_candidate(is_spam, scores, candidates, fp_cost, fn_cost)
    wrong = [spam for spam, score in zip(is_spam, scores, strict=True) if spam != (score >= threshold)]
    return fp_cost * wrong.count(False) + fn_cost * wrong.count(True)


def _just_under(scores: Scores) -> Scores:
    return [score - 1e-9 for score in scores]


def _scored_mails(rng: np.random.Generator) -> tuple[Flags, Scores]:
    """At least one is spam."""
    size = rng.integers(1, 16)
    step_count = rng.choice([10, 10, 1000])  # coarse scores give ties; fine ones fall between the points of a grid
    scores = rng.integers(step_count + 1, size=size) / step_count
    return [*(rng.random(size - 1) < 0.5).tolist(), True], scores.tolist()


def _priced_search(rng: np.random.Generator) -> tuple[Any, ...]:
    candidates = rng.choice(11, rng.integers(1, 12), replace=False) / 10
    return *_scored_mails(rng), candidates.tolist(), *rng.choice([1, 1, 2, 9], 2).tolist()


def referral_threshold() -> float:
    false_alarm, miss = 20, 480
    return false_alarm / (false_alarm + miss)


def recall_within_limit(is_spam: list[bool], scores: list[float], min_precision: float) -> float:
    best = 0.0
    for threshold in scores:
        blocked = [is_spam[i] for i, score in enumerate(scores) if score >= threshold]
        if sum(blocked) / len(blocked) >= min_precision:
            best = max(best, sum(blocked) / sum(is_spam))
    return best


def _until_the_first_dip(is_spam: Flags, scores: Scores, min_precision: float) -> float:
    found = 0
    for threshold in sorted(scores, reverse=True):
        blocked = [spam for spam, score in zip(is_spam, scores, strict=True) if score >= threshold]
        if sum(blocked) / len(blocked) < min_precision:
            break
        found = sum(blocked)
    return found / sum(is_spam)


def _untied(scores: Scores) -> Scores:
    return [score - 1e-9 * place for place, score in enumerate(scores)]


def tuned_cost(X: np.ndarray, y: np.ndarray, train: list[int], validation: list[int], test: list[int]) -> float:
    model = ek.models.LogisticRegression().fit(X[train], y[train])
    scores = model.predict_proba(X)[:, 1]
    tuning = ek.sweep(y[validation], scores[validation], positive="spam")
    threshold = tuning.threshold_for_cost(fp=9, fn=1)
    return ek.sweep(y[test], scores[test], positive="spam").at(threshold).cost(fp=9, fn=1)


def _count_of_mistakes(*arguments: Any) -> float:
    false_alarms, misses = divmod(tuned_cost(*arguments), 9)  # the cases are too small to have nine misses
    return false_alarms + misses


def _three_parts(rng: np.random.Generator) -> tuple[Any, ...]:
    """Each part has both classes, and in the training part the spam is the longer."""
    size = int(rng.integers(2, 9))
    labels = [N, S, *(label for _ in range(2) for label in (N, S, *rng.choice([S, N], size - 2)))]
    lengths = [2, 7, *rng.choice(16, 2 * size, replace=False)]
    rows = list(range(len(labels)))
    return np.array(lengths)[:, None], np.array(labels), rows[:2], rows[2 : 2 + size], rows[2 + size :]


def brier_of_a_constant() -> float:
    spam_share, score = 0.2, 0.2
    return spam_share * (score - 1) ** 2 + (1 - spam_share) * (score - 0) ** 2


EXERCISES = {
    "cost-of-eight-mails": Exercise(
        cost_of_eight_mails,
        hint="Three mails score 0.8 or more. How many of them are wanted, and how much spam is among the other five?",
        mistakes={
            "A score equal to the threshold is blocked, so the spam at 0.8 is caught.": lambda: 12,
            "The prices are swapped. Blocking a wanted mail is the mistake that costs 9.": lambda: 19,
            "Two spam mails score under 0.8, so there are two misses.": lambda: 10,
            "That is the number of mistakes. Give each its price.": lambda: 3,
        },
        praise="One more miss and one false alarm fewer than at 0.5, and the cost falls from 19 to 11.",
    ),
    "cheapest-candidate": Exercise(
        cheapest_candidate,
        cases=[
            ([True, False, True, False], [0.9, 0.7, 0.6, 0.2], [0.1, 0.5, 0.8], 9, 1),
            ([True, False, True, False], [0.9, 0.7, 0.6, 0.2], [0.1, 0.5, 0.8], 1, 9),
            ([True, False], [0.6, 0.4], [0.4, 0.6, 0.8], 2, 1),
            ([True, False], [0.9, 0.1], [0.3, 0.7], 1, 1),
            ([False, False], [0.7, 0.3], [0.5, 1.0], 1, 5),
        ],
        generate=_priced_search,
        hint="Write a function that gives the cost of one threshold. Then `min(candidates, key=...)` does the rest.",
        mistakes={
            "The prices are swapped. `fp_cost` is the price of blocking a wanted mail.": (
                lambda spam, scores, candidates, fp, fn: cheapest_candidate(spam, scores, candidates, fn, fp)
            ),
            "You counted the mistakes, but did not multiply by their prices.": (
                lambda spam, scores, candidates, fp, fn: cheapest_candidate(spam, scores, candidates, 1, 1)
            ),
            "A score equal to the threshold is blocked. Use `>=`.": (
                lambda spam, scores, candidates, fp, fn: cheapest_candidate(
                    spam, _just_under(scores), candidates, fp, fn
                )
            ),
            "That is the lowest cost. Return the threshold that gives it.": _lowest_cost,
            "When two candidates cost the same, keep the first.": (
                lambda spam, scores, candidates, fp, fn: cheapest_candidate(spam, scores, candidates[::-1], fp, fn)
            ),
        },
        praise="Trying each candidate is all there is to tuning a threshold.",
    ),
    "referral-threshold": Exercise(
        referral_threshold,
        tolerance=0.0005,
        hint="Being ill is positive, so a needless referral is the false alarm.",
        mistakes={
            "The costs are swapped. When a miss is the dear mistake, the threshold should be low.": lambda: 480 / 500,
            "You divided by the cost of a miss. Divide by the sum of the two costs.": lambda: 20 / 480,
            "That is right only when the two mistakes cost the same.": lambda: 0.5,
        },
        praise="The clinic should refer even a patient who is 95% likely to be well.",
    ),
    "recall-within-limit": Exercise(
        recall_within_limit,
        cases=[
            ([True, True, False, True], [0.9, 0.8, 0.7, 0.6], 0.9),
            ([True, False, True, True, True], [0.9, 0.8, 0.7, 0.6, 0.5], 0.7),
            ([True, True, False], [0.9, 0.6, 0.6], 0.9),
            ([True, False], [0.4, 0.8], 0.5),
            ([True, False], [0.4, 0.8], 0.9),
            ([True, False], [0.5046, 0.5043], 0.9),
        ],
        generate=lambda rng: (*_scored_mails(rng), int(rng.integers(5)) / 4),
        hint="Take each score in turn as the threshold. Work out precision and recall, and keep the best that passes.",
        mistakes={
            "You stopped when precision first fell short, but it can recover at a lower threshold.": (
                _until_the_first_dip
            ),
            "A fixed grid of thresholds can miss the best one. Try each score as the threshold.": (
                lambda spam, scores, limit: recall_within_limit(spam, [round(score, 2) for score in scores], limit)
            ),
            "A precision equal to the limit is allowed.": (
                lambda spam, scores, limit: recall_within_limit(spam, scores, limit + 1e-9)
            ),
            "No threshold can part two mails with the same score. They are blocked together.": (
                lambda spam, scores, limit: recall_within_limit(spam, _untied(scores), limit)
            ),
        },
        praise="`validation_sweep.threshold_for_limit(min_precision=...)` returns the threshold of this search.",
    ),
    "mend-tuned-cost": Exercise(
        tuned_cost,
        cases=[
            (np.array([[2], [7], [1], [4], [5], [8]]), np.array([N, S, N, S, N, S]), [0, 1], [2, 3], [4, 5]),
            (np.array([[2], [7], [5], [8], [1], [4]]), np.array([N, S, N, S, N, S]), [0, 1], [2, 3], [4, 5]),
            (np.array([[2], [7], [6], [4], [5], [8]]), np.array([N, S, N, S, N, S]), [0, 1], [2, 3], [4, 5]),
        ],
        generate=_three_parts,
        hint="Which mails choose the threshold? And do the search and the report use the same prices?",
        mistakes={
            "The test mails are choosing the threshold. That is the job of the validation mails.": (
                lambda X, y, train, validation, test: tuned_cost(X, y, train, test, test)
            ),
            "The threshold is right now, but the last line only counts the mistakes. A false alarm costs 9.": (
                _count_of_mistakes
            ),
            "That is the cost on the mails that chose the threshold. Report it on the test mails.": (
                lambda X, y, train, validation, test: tuned_cost(X, y, train, validation, validation)
            ),
        },
        praise="Call it with `mail.X, mail.y, train, validation, test`, and you get the cost in the table above.",
        slow=True,
    ),
    "brier-of-a-constant": Exercise(
        brier_of_a_constant,
        tolerance=0.0005,
        hint="Take five mails, one of them spam. Square the gap between the score and the outcome for each.",
        mistakes={
            "That is the mean gap. Square each gap before you take the mean.": lambda: 0.32,
            "It is calibrated, but the Brier score compares each mail's score with its own 0 or 1.": lambda: 0,
            "The two kinds of mail are not equally common. Only one in five is spam.": lambda: 0.34,
            "That is the squared gap for a wanted mail. The spam counts too.": lambda: 0.04,
            "That is the sum over five mails. Take the mean.": lambda: 0.8,
        },
        praise="This is the do-nothing baseline for that inbox. Probabilities worth quoting should score lower.",
    ),
}
