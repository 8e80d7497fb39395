"""What a practice problem is, and how to be sure that it has one answer."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from evalkit import Exercise

GIVE_A_COUNT = "Give a count."
GIVE_A_SHARE = "Give a share between 0 and 1."
TOLERANCE = 0.00501  # any rounding to two decimals passes, so both 0.62 and 0.63 do for 0.625


@dataclass(frozen=True)
class Problem:
    """All of it is plain text. The table's first row and first column are headings."""

    story: str
    table: list[list[str]]
    question: str
    exercise: Exercise
    working: str


@dataclass(frozen=True)
class Skill:
    """`see` links to the section that teaches it. `related` names the exercises and questions that test it too."""

    see: str
    related: tuple[str, ...]
    draw: Callable[[np.random.Generator], Problem]

    def problem(self, rng: np.random.Generator) -> Problem:
        while True:
            try:
                return self.draw(rng)
            except TooAlike:
                continue


class TooAlike(Exception):
    """With these numbers a mistake could pass for the answer, or for another mistake."""


def exercise(answer: float, hint: str, mistakes: Mapping[str, float]) -> Exercise:
    values = sorted([answer, *mistakes.values()])
    if any(higher - lower <= 2 * TOLERANCE for lower, higher in pairwise(values)):
        raise TooAlike
    return Exercise(lambda: answer, hint=hint, mistakes=mistakes, tolerance=TOLERANCE)


def pick[T](rng: np.random.Generator, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def about(share: float) -> str:
    """0.25 is "0.25", and a third is "about 0.333"."""
    rounded = math.floor(share * 1000 + 0.5) / 1000  # halves go up, as they do on paper
    return f"{rounded:g}" if math.isclose(share, rounded) else f"about {rounded:.3f}"


def added(terms: Sequence[object]) -> str:
    return " + ".join(map(str, terms))
