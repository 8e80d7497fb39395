"""The data in a report on one model."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from evalkit._display.tables import MAX_ROW_COUNT
from evalkit._validation.arrays import Array
from evalkit._validation.labels import Label
from evalkit._validation.scores import BinaryScores
from evalkit.metrics.classification import f1, precision, recall, specificity
from evalkit.metrics.confusion import ConfusionMatrix
from evalkit.metrics.cost import binarize_pair
from evalkit.metrics.curves import Sweep
from evalkit.stats.design import Design
from evalkit.stats.estimates import Estimate, LabelEstimator, SetEstimator
from evalkit.stats.influence import Influence
from evalkit.stats.metric_spec import MetricSpec

LEVEL = 0.95

type Estimates = dict[str, Estimate]  # by the name of the metric


class Measure(NamedTuple):
    estimate: Estimate
    baseline: float  # the value for a model that ignores its input
    meaning: str


class Pitfall(NamedTuple):
    name: str
    text: str
    lesson: str


class Subgroup(NamedTuple):
    name: str
    row_count: int
    estimates: Estimates


@dataclass(repr=False, eq=False)
class Findings:
    design: Design
    positive: Label | None = None
    cases: int = 0  # fewer than the rows if cases were tested repeatedly
    estimator: LabelEstimator | None = None  # None without predictions, and for sets of labels
    set_estimator: SetEstimator | None = None
    scores: BinaryScores | None = None
    sweep: Sweep | None = None
    cost: Influence | None = None
    measures: dict[str, Measure] = field(default_factory=dict)
    subgroups: list[Subgroup] = field(default_factory=list)
    verdict: str = ""
    pitfalls: list[Pitfall] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    source: str = ""
    columns: dict[str, str] = field(default_factory=dict)  # of a file, by role
    unused_columns: list[str] = field(default_factory=list)

    @property
    def rows(self) -> int:
        return len(self.design.strata)

    @property
    def groups(self) -> int:
        """The number of independent units that the intervals rest on."""
        return self.design.group_count

    @property
    def class_estimator(self) -> LabelEstimator | SetEstimator | None:
        return self.estimator or self.set_estimator

    @cached_property
    def classes(self) -> dict[Label, Estimates]:
        """Each class against the rest. Like `averages`, it is computed only if it is displayed or asked for."""
        if not (estimator := self.class_estimator):
            return {}
        classes = estimator.classes
        # With groups or weights each interval takes a pass over the rows, so only the displayed classes get one.
        displayed = np.argsort(classes.counts.f1, kind="stable")[:MAX_ROW_COUNT]
        return {
            label: {
                function.__name__: estimator.estimate_class(function, label, LEVEL)
                if index in displayed or (self.design.is_simple and self.estimator)
                else Estimate(getattr(classes.get_counts(index), function.__name__))
                for function in (precision, recall, specificity, f1)
            }
            for index, label in enumerate(classes.labels)
        }

    @cached_property
    def averages(self) -> dict[str, Estimates]:
        if not self.class_estimator:
            return {}
        names = ["macro", "weighted", "micro", *["samples"] * bool(self.set_estimator)]
        metrics = [MetricSpec(function, average=name) for name in names for function in (precision, recall, f1)]
        averages: dict[str, Estimates] = {name: {} for name in names}
        for metric, estimate in zip(metrics, self.class_estimator.estimate_metrics(metrics, LEVEL), strict=True):
            averages[str(metric.average)][metric.name] = estimate
        return averages

    @property
    def has_class_table(self) -> bool:
        return bool(self.set_estimator or (self.matrix and (self.positive is None or len(self.matrix.labels) > 2)))

    @property
    def matrix(self) -> ConfusionMatrix | None:
        return self.estimator.matrix if self.estimator else None

    @property
    def majority(self) -> Label | None:
        return self.matrix.labels[self.matrix.table.sum(axis=1).argmax()] if self.matrix else None

    @property
    def is_positive(self) -> Array:
        if self.scores:
            return self.scores.is_positive
        assert self.estimator
        return binarize_pair(self.estimator.pair, self.positive).actual == 1

    @property
    def invalid_rate(self) -> float | None:
        return float(self.matrix.invalid.sum() / self.matrix.table.sum()) if self.matrix else None

    def to_dict(self) -> dict[str, Any]:
        """Return the numbers, ready for `json.dumps`. An undefined one is None."""

        def convert_estimates(estimates: Estimates) -> dict[str, Any]:
            return {name: replace_nan(**estimate._asdict()) for name, estimate in estimates.items()}

        return {
            "cases": self.cases,
            "rows": self.rows,
            "groups": self.groups,
            "columns": self.columns,
            "unused_columns": self.unused_columns,
            "positive": self.positive,
            "verdict": self.verdict,
            "labels": self.matrix and list(self.matrix.labels),
            "matrix": self.matrix and self.matrix.table.tolist(),
            "invalid_rate": self.invalid_rate,
            "metrics": {
                name: replace_nan(**measure.estimate._asdict(), baseline=measure.baseline)
                for name, measure in self.measures.items()
            },
            "classes": [{"label": label} | convert_estimates(estimates) for label, estimates in self.classes.items()],
            "averages": {average: convert_estimates(estimates) for average, estimates in self.averages.items()},
            "subgroups": [
                {"name": name, "rows": row_count} | convert_estimates(estimates)
                for name, row_count, estimates in self.subgroups
            ],
            "pitfalls": [pitfall._asdict() for pitfall in self.pitfalls],
            "notes": self.notes,
        }


def replace_nan(**numbers: float) -> dict[str, float | None]:
    return {name: None if math.isnan(number) else float(number) for name, number in numbers.items()}
