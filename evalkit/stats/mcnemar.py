"""McNemar's exact test of whether two models differ in accuracy."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.special import bdtr

from evalkit._display.tables import Table, TableDisplay
from evalkit._validation.arrays import Column, check_same_rows
from evalkit._validation.labels import encode_pair

from .design import Design


@dataclass(frozen=True, repr=False)
class McNemar(TableDisplay):
    """The number of cases that both models, only one, or neither predicts correctly."""

    both_right: int
    only_a: int
    only_b: int
    both_wrong: int

    @property
    def p_value(self) -> float:
        """The probability that fair coin flips would split the disagreements at least this unevenly."""
        return min(1.0, 2 * float(bdtr(min(self.only_a, self.only_b), self.only_a + self.only_b, 0.5)))

    def to_table(self) -> Table:
        rows = [("A right", self.both_right, self.only_a), ("A wrong", self.only_b, self.both_wrong)]
        return Table("McNemar's exact test", ["", "B right", "B wrong"], rows, [f"p = {self.p_value:.3g}"])


def mcnemar(
    actual: Column,
    predicted_a: Column,
    predicted_b: Column,
    labels: Column | None = None,
    *,
    groups: Column | None = None,
) -> McNemar:
    """Test whether two models differ in accuracy on the same independent cases.

    Args:
        actual: The true label of each row.
        predicted_a: The predictions of model A.
        predicted_b: The predictions of model B.
        labels: The classes. The default is the values of `actual`.
        groups: Each row's case. The test is refused if a case has several rows: use `compare` for those.

    >>> mcnemar([1] * 12, [1] * 11 + [0], [0] * 11 + [1]).p_value
    0.00634...
    """
    check_same_rows(actual=actual, predicted_a=predicted_a, predicted_b=predicted_b)
    pairs = (encode_pair(actual, predicted, labels) for predicted in (predicted_a, predicted_b))
    a, b = (pair.actual == pair.predicted for pair in pairs)
    design = Design.from_columns(actual, predicted_a, predicted_b, groups=groups, sample_weight=None)
    if design.is_grouped:
        raise ValueError(
            f"These {len(a):,} rows are {design.group_count:,} groups or repeated cases, and McNemar's test needs "
            "independent rows. Use cv.compare(other_cv), or ek.compare with groups=."
        )
    return McNemar(*(int(np.count_nonzero(rows)) for rows in (a & b, a & ~b, ~a & b, ~a & ~b)))
