"""The sampling design of a test set: its weights, its groups and its cross-validation folds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from evalkit._validation.arrays import Array, Column, convert_to_weights, count_rows
from evalkit._validation.groups import resolve_groups
from evalkit._validation.label_sets import has_label_sets
from evalkit._validation.labels import encode_labels, get_classes

# Each row also trains the other folds' models, so the folds are correlated. Both factors are set by simulation.
CROSS_VALIDATION_VARIANCE_FACTOR = 1.5
CROSS_VALIDATION_COMPARISON_FACTOR = 2.0  # about Nadeau and Bengio's correction; 1.5 names up to 10% false winners


@dataclass(frozen=True, eq=False)
class Design:
    """Each array has an entry for each row."""

    strata: Array  # the index of the actual class
    sample_weight: Array | None = None
    groups: Array | None = None  # the index of the group; rows of different groups are independent
    folds: Array | None = None

    @classmethod
    def from_columns(
        cls, actual: Column, *outputs: Any, groups: Column | None, sample_weight: Column | None, folds: Any = None
    ) -> Design:
        """Validate `groups` and `sample_weight` against `actual`. `outputs` may have groups attached."""
        if has_label_sets(actual):
            strata = np.zeros(count_rows(actual), np.intp)
        else:
            column = encode_labels(actual, "actual")
            strata = column.get_class_indices(get_classes(column))
        group_indices = resolve_groups(groups, strata, actual, *outputs)
        return cls(strata, convert_to_weights(sample_weight, actual), group_indices, folds)

    def select_rows(self, rows: Array) -> Design:
        arrays = (self.sample_weight, self.groups, self.folds)
        return Design(self.strata[rows], *(None if array is None else array[rows] for array in arrays))

    @cached_property
    def group_count(self) -> int:
        """The number of independent units: groups if there are any, or else rows."""
        return len(self.strata) if self.groups is None else int(np.count_nonzero(np.bincount(self.groups)))

    @property
    def is_grouped(self) -> bool:
        return self.group_count < len(self.strata)

    @cached_property
    def is_simple(self) -> bool:
        """Whether the rows are independent and equally weighted, as the textbook intervals assume."""
        return not self.is_grouped and (self.sample_weight is None or not np.ptp(self.sample_weight))

    @property
    def variance_factor(self) -> float:
        return 1.0 if self.folds is None else CROSS_VALIDATION_VARIANCE_FACTOR

    @cached_property
    def weights(self) -> Array:
        """The weights, scaled to a mean of 1 so that no interval depends on their unit."""
        if self.sample_weight is None:
            return np.ones(len(self.strata))
        return self.sample_weight / self.sample_weight.mean()

    def sum_by_group(self, values: Array) -> Array:
        return values if self.groups is None else np.bincount(self.groups, values)

    def sum_by_stratum(self, values: Array) -> Array:
        return np.bincount(self._stratum_indices, values)

    def average_by_stratum(self, values: Array) -> Array:
        """Return, for each row, the weighted mean of `values` in its stratum."""
        return self.sum_by_stratum(values * self.stratum_fractions).take(self._stratum_indices)

    @cached_property
    def _stratum_indices(self) -> Array:
        return self.strata.astype(np.intp, copy=False)

    @cached_property
    def stratum_fractions(self) -> Array:
        """Each row's fraction of the weight of its stratum."""
        totals = self.sum_by_stratum(self.weights)
        return self.weights / np.where(totals, totals, 1).take(self._stratum_indices)

    @cached_property
    def _cells(self) -> Array:
        """An index for each combination of a group and a stratum."""
        assert self.groups is not None
        return np.unique(self.groups * (self._stratum_indices.max() + 1) + self.strata, return_inverse=True)[1]

    def sum_within_cell(self, values: Array) -> Array:
        """Return, for each row, the sum of `values` over the rows with the same group and stratum."""
        return values if self.groups is None else np.bincount(self._cells, values).take(self._cells)

    @cached_property
    def leverage_corrections(self) -> Array:
        """For each row, 1 / sqrt(1 - h), where h is its group's fraction of the weight of its stratum."""
        return 1 / np.sqrt(1 - self.sum_within_cell(self.stratum_fractions).clip(max=0.9))

    def count_groups_by_class(self, min_length: int = 0) -> Array:
        """Return the number of independent groups or rows in each stratum."""
        return np.bincount(self._cell_strata, minlength=min_length)

    @cached_property
    def _cell_strata(self) -> Array:
        if self.groups is None:
            return self.strata
        strata = np.zeros(self._cells.max() + 1, np.intp)
        strata[self._cells] = self.strata
        return strata

    @cached_property
    def has_sparse_classes(self) -> bool:
        """Whether so many classes have a single case that no interval of a mean over the classes is reliable."""
        sizes = self.count_groups_by_class()
        return bool(np.count_nonzero(sizes) > 10 and np.mean(sizes[sizes > 0] < 2) > 0.3)
