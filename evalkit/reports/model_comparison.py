"""A report on several models: their paired differences, and then each model's own report."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from evalkit._display.tables import Table
from evalkit._validation.labels import format_labels
from evalkit.metrics.classification import accuracy, f1
from evalkit.metrics.cost import compute_mean_cost
from evalkit.metrics.curves import roc_auc
from evalkit.stats.comparison import Comparison, compare_influences, find_shared_classes, format_interval
from evalkit.stats.influence import Influence, compute_ranking_influence
from evalkit.stats.metric_spec import MetricSpec

from .builder import Report
from .document import Document, Section
from .findings import LEVEL, replace_nan
from .layout import build_section


class Gap(NamedTuple):
    best: str
    other: str
    comparison: Comparison


@dataclass(repr=False, eq=False)
class ComparisonReport(Document):
    """`models` holds a report on each. `gaps` compares the best model by each metric with every other."""

    models: dict[str, Report]
    paired_names: list[str]  # of the models that were tested on the same rows
    notes: list[str]
    source: str
    gaps: list[Gap] = field(init=False)

    def __post_init__(self) -> None:
        metrics = self._select_metrics() if self.paired_names else []
        self.gaps = [gap for metric in metrics for gap in self._compare_with_best(metric)]

    def _select_metrics(self) -> list[MetricSpec]:
        positive = next(iter(self.models.values())).positive
        if positive is not None:
            return [MetricSpec(function, positive) for function in (accuracy, f1, compute_mean_cost, roc_auc)]
        estimators = [self.models[name].class_estimator for name in self.paired_names]
        classes = find_shared_classes([estimator.classes for estimator in estimators if estimator])
        return [MetricSpec(accuracy), MetricSpec(f1, average="macro", averaged_classes=classes)]

    def _compare_with_best(self, metric: MetricSpec) -> Iterator[Gap]:
        influences = {
            name: influence
            for name in self.paired_names
            if (influence := _compute_influence(metric, self.models[name])) and not math.isnan(influence.value)
        }
        ranking = sorted(influences, key=lambda name: influences[name].value, reverse=not metric.is_loss)
        for other in ranking[1:]:
            # Any model might have come out best, so the error rate is shared among all the pairs.
            level = 1 - (1 - LEVEL) / math.comb(len(ranking), 2)
            best = ranking[0]
            comparison = compare_influences(
                metric, influences[best], influences[other], self.models[best].design, level
            )
            yield Gap(best, other, comparison)

    def build_sections(self) -> list[Section]:
        rows = [
            (
                gap.metric.title,
                best,
                other,
                gap.difference,
                format_interval(gap.low, gap.high),
                "yes" if gap.winner else "no",
            )
            for best, other, gap in self.gaps
        ]
        header = ["metric", "best", "other", "difference", "95% interval", "clearly better?"]
        notes = ["A difference that is not clear does not show that two models are equally good."]
        if len(self.paired_names) > 2:
            notes.append("The intervals are widened, so that those of one metric all hold together.")
        tables = [Table("Paired differences, on the same cases", header, rows, notes, (1, 2))] if rows else []
        overview = Section(
            "",
            self.verdict,
            [f"{len(self.models)} results: {format_labels(list(self.models))}.", *self.notes],
            tables=tables,
        )
        return [overview, *(build_section(report)._replace(heading=name) for name, report in self.models.items())]

    @property
    def verdict(self) -> str:
        if not self.gaps:
            return "Each is reported separately. A comparison needs the same kind of output for the same cases."
        sentences = []
        for title in dict.fromkeys(gap.comparison.metric.title for gap in self.gaps):
            gaps = [gap for gap in self.gaps if gap.comparison.metric.title == title]
            is_clear = all(gap.comparison.winner for gap in gaps)
            sentences.append(f"By {title}, {repr(gaps[0].best) if is_clear else 'no model'} is clearly the best.")
        return " ".join(sentences)

    def to_dict(self) -> dict[str, Any]:
        """Return the numbers, ready for `json.dumps`."""
        differences = [
            {"metric": gap.metric.title, "a": best, "b": other}
            | replace_nan(difference=gap.difference, low=gap.low, high=gap.high)
            for best, other, gap in self.gaps
        ]
        models = {name: report.to_dict() for name, report in self.models.items()}
        return {"models": models, "differences": differences, "verdict": self.verdict, "notes": self.notes}


def _compute_influence(metric: MetricSpec, report: Report) -> Influence | None:
    """Return None if `report` lacks the outputs that `metric` needs."""
    if metric.is_loss:
        return report.cost
    if metric.needs_scores:
        return report.scores and compute_ranking_influence(metric, report.scores, report.design)
    return report.class_estimator.compute_influence(metric) if report.class_estimator else None
