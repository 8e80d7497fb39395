"""The sampling variance of a metric, from the sum of its rows' influences in each group."""

import math
from typing import NamedTuple
lazy from statistics import NormalDist

import numpy as np
lazy from scipy.special import stdtrit

from evalkit._validation.arrays import Array, check_fraction

from .design import Design
from .influence import Influence

MIN_GROUP_COUNT = 5
MIN_EFFECTIVE_GROUP_COUNT = 2.5
TOO_FEW_GROUPS = f"it rests on fewer than {MIN_GROUP_COUNT} independent groups, or mostly on one or two of them"


def get_critical_value(level: float, degrees_of_freedom: float = math.inf) -> float:
    """Return the two-sided critical value of Student's t, such as 1.96 for `level=0.95`."""
    check_fraction("level", level)
    if degrees_of_freedom == math.inf:  # spares a report on independent rows the import of SciPy
        return NormalDist().inv_cdf((1 + level) / 2)
    return float(stdtrit(degrees_of_freedom, (1 + level) / 2))


class Variance(NamedTuple):
    grouped: float
    ungrouped: float  # as if every row were its own group
    degrees_of_freedom: float  # nan if there are too few groups
    row_error: float  # how far one more error in a typical row would move the metric
    group_error: float  # the same for errors in all of a typical group's rows

    def get_inflated(self, level: float) -> float:
        """Return the variance that gives the margin of Student's t when used with the normal critical value."""
        inflation = (get_critical_value(level, self.degrees_of_freedom) / get_critical_value(level)) ** 2
        return float(np.maximum(self.grouped * inflation, self.ungrouped))  # groups never narrow an interval


def estimate_variance(influence: Influence, design: Design) -> Variance:
    weights = design.weights
    gradients = influence.gradients - influence.gradients @ weights / len(weights)
    # Residuals around a class's own mean are too small when the class has few groups: Bell and McCaffrey's correction.
    class_means = design.average_by_stratum(gradients)
    residuals = (gradients - class_means) * design.leverage_corrections
    effects = weights * (class_means + residuals)
    grouped = _sum_squares(design.sum_by_group(effects))
    ungrouped = _sum_squares(effects)

    # Satterthwaite's degrees of freedom, from each group's expected variance at the observed intraclass correlation.
    errors = weights * influence.error_sizes
    row_variances = weights**2 * design.average_by_stratum(gradients**2) + errors**2 * design.stratum_fractions
    if_independent = design.sum_by_group(row_variances)
    covariances = design.sum_by_group(np.sqrt(row_variances)) ** 2 - if_independent  # if a group's rows were identical
    correlation = np.clip((grouped - ungrouped) / (covariances.sum() or 1), 0, 1)
    degrees_of_freedom = max(_count_effective(if_independent + correlation * covariances) - 1, 1)
    supporting_count = np.count_nonzero(if_independent > 1e-9 * if_independent.max())
    if design.is_grouped and (
        supporting_count < MIN_GROUP_COUNT or _count_effective(if_independent) < MIN_EFFECTIVE_GROUP_COUNT
    ):
        degrees_of_freedom = math.nan

    row_error, group_error = (
        design.sum_by_stratum(sizes * design.stratum_fractions).max()
        for sizes in (errors, design.sum_within_cell(errors))
    )
    row_error += correlation * (group_error - row_error)  # if rows are copies, their errors come in whole groups
    factor = design.variance_factor
    return Variance(
        grouped * factor, ungrouped * factor, degrees_of_freedom, float(row_error), float(group_error * factor)
    )


def _sum_squares(values: Array) -> float:
    return float(values @ values)


def _count_effective(sizes: Array) -> float:
    """Return Kish's effective number of units: their count if all `sizes` are equal, and less otherwise."""
    return float(sizes.sum() ** 2 / (_sum_squares(sizes) or 1))
