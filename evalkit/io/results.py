"""The result of reading a file: the predictions of one model, or of several models or splits."""

from dataclasses import dataclass, field
from typing import Any, NoReturn

from evalkit._display.tables import Table, TableDisplay
from evalkit._validation.arrays import Array
from evalkit._validation.labels import Classes, Label, format_labels, resolve_positive

from .label_parsing import find_label


@dataclass(repr=False, eq=False, kw_only=True)
class FileResult(TableDisplay):
    labels: Classes
    notes: list[str] = field(default_factory=list)
    source: str = ""  # the file's name, if it was read from a path

    def label(self, text: str) -> Label:
        """Return the class that `text` names, such as 1 for "TRUE"."""
        return find_label(text, self.labels)

    def _describe_file(self) -> list[str]:
        return [f"The classes are {format_labels(self.labels)}.", *self.notes]


@dataclass(repr=False, eq=False, kw_only=True)
class Predictions(FileResult):
    """One model's outputs. `predicted` or `scores` is None if the file has no such column."""

    actual: Array
    predicted: Array | None
    scores: Array | None  # one for each row or, like predict_proba, a column for each class in sorted order
    score_class: Label | None  # the class that a single score column names
    case_count: int
    columns: dict[str, str]  # the name of the column for each role
    unused_columns: list[str]
    unused_categories: dict[str, Array]  # the unused columns that have few values
    report_options: dict[str, Any]  # each row's group, fold, weight, subgroup and costs, where the file has them

    def scores_for(self, positive: Label | None) -> Array | None:
        """Return one score a row for the class `positive`, or None if the file has none for it."""
        if self.scores is not None and self.scores.ndim > 1:
            return self.scores[:, sorted(self.labels).index(resolve_positive(self.labels, positive))]
        is_for_other = self.score_class is not None and self.score_class != resolve_positive(self.labels, positive)
        return None if is_for_other else self.scores

    def to_table(self) -> Table:
        rows = list(self.columns.items())
        if self.unused_columns:
            rows.append(("unused", format_labels(self.unused_columns)))
        return Table(f"{self.case_count:,} cases", ["read as", "column"], rows, self._describe_file(), [1])


@dataclass(repr=False, eq=False, kw_only=True)
class SeveralModels(FileResult):
    """The predictions of each model on each split, by name."""

    models: dict[str, Predictions]
    paired_names: list[str]  # the models of the first split, if their rows are the same cases in the same order

    @property
    def paired(self) -> bool:
        return len(self.paired_names) == len(self.models)

    @property
    def actual(self) -> NoReturn:
        raise ValueError(
            f"The file holds several models or splits: {format_labels(list(self.models))}. "
            f"Evaluate them all with ek.report(p), or take one, as in p.models[{next(iter(self.models))!r}]."
        )

    predicted = scores = actual

    def to_table(self) -> Table:
        rows = [(name, model.case_count, ", ".join(model.columns.values())) for name, model in self.models.items()]
        return Table(f"{len(rows):,} models", ["model", "cases", "columns"], rows, self._describe_file(), [2])
