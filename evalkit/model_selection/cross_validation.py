"""Cross-validation: every prediction comes from a model that was not trained on that row."""

from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import pandas as pd

from evalkit._display.summaries import summarize_cross_validation
from evalkit._display.tables import TableDisplay
from evalkit._validation.arrays import Array, Column, check_same_rows, convert_to_vector
from evalkit._validation.groups import attach_groups, encode_groups
from evalkit._validation.labels import Classes, Label, encode_labels, get_classes, has_positive, resolve_positive
from evalkit.metrics.classification import accuracy
from evalkit.metrics.confusion import ConfusionMatrix, confusion_matrix
from evalkit.stats.comparison import Comparison, compare_outputs
from evalkit.stats.estimates import estimate_interval
from evalkit.stats.intervals import Interval
from evalkit.stats.metric_spec import MetricFunction
lazy from evalkit.reports.builder import Report, create_report

from .estimators import FoldOutputs, clone_estimator, get_group_parameters, predict_fold, select_features
from .fold_checks import iterate_splits
from .scoring import align_row_options, create_design, create_scorer, get_outputs, resolve_fold_metric
from .splits import kfold


def cross_validate(
    model: Any, X: Any, y: Column, folds: Any = 10, *, seed: int = 0, groups: Column | None = None
) -> CrossValidation:
    """Fit a new copy of `model` on each fold's training rows, and collect its predictions for the test rows.

    Args:
        model: An unfitted object with `fit` and `predict`, such as a scikit-learn estimator or pipeline.
        X: The features: an array, a sparse matrix, a DataFrame, a list or a precomputed kernel.
        y: The label of each row.
        folds: A number of shuffled, stratified folds, a scikit-learn splitter, or any (train, test) pairs.
        seed: The seed of the shuffle, if `folds` is a number.
        groups: Each row's group, such as its patient. A group stays in one fold, and intervals count it as one unit.

    >>> from evalkit.models import NearestNeighbors
    >>> cross_validate(NearestNeighbors(), [0, 1, 8, 9], ["a", "a", "b", "b"], folds=2).pooled(accuracy)
    1.0
    """
    column = encode_labels(y, "y")
    classes = get_classes(column)
    labels = column.decode()
    if groups is None:
        groups = getattr(folds, "groups", None)
    check_same_rows(X=X, y=y, groups=groups)
    group_indices = None if groups is None else encode_groups(groups)[1]
    group_parameters = get_group_parameters(clone_estimator(model))
    if group_parameters and groups is None:
        raise ValueError("model has an inner splitter that needs groups. Pass groups= to cross_validate.")
    if isinstance(folds, int | np.integer):
        folds = kfold(y, int(folds), seed=seed, groups=groups)

    test_rows = []
    outputs = []
    for train, test in iterate_splits(folds, X, labels, group_indices):
        fold_model = clone_estimator(model)
        fit_options = {} if group_indices is None else dict.fromkeys(group_parameters, group_indices[train])
        fold_model.fit(select_features(model, X, train, train), labels[train], **fit_options)
        test_rows.append(test)
        outputs.append(predict_fold(fold_model, select_features(model, X, test, train), sorted(classes)))
    return _combine_folds(test_rows, outputs, y, classes, groups)


def _combine_folds(
    test_rows: list[Array], outputs: list[FoldOutputs], y: Column, classes: Classes, groups: Column | None
) -> CrossValidation:
    rows = np.concatenate(test_rows)
    by_row = np.argsort(rows, kind="stable")
    repeats = np.arange(len(rows)) - rows[by_row].searchsorted(rows[by_row])
    order = by_row[np.argsort(repeats, kind="stable")]
    rows = rows[order]
    predicted = encode_labels(np.concatenate([fold.predicted for fold in outputs])[order], "predicted")
    actual = encode_labels(y, "y")
    get_classes(actual, classes, predicted)  # refuses another coding of the classes
    fold_scores = [fold.scores for fold in outputs if fold.scores is not None]
    scores = np.concatenate(fold_scores)[order] if len(fold_scores) == len(outputs) else None
    units = rows if repeats.any() else None
    return CrossValidation(
        labels=classes,
        y=y,
        rows=rows,
        repeat=np.sort(repeats),
        fold=np.repeat(np.arange(len(outputs)), list(map(len, test_rows)))[order],
        groups=units if groups is None else convert_to_vector(groups, "groups")[rows],
        actual=actual.decode()[rows],
        predicted=predicted.decode(),
        class_scores=scores,
        probabilities=scores if outputs[0].are_probabilities else None,
    )


@dataclass(frozen=True, repr=False, eq=False)
class CrossValidation(TableDisplay):
    """The out-of-fold predictions. Each array has an entry for each test of a row: repeat by repeat, in row order.

    Args:
        labels: The classes.
        y: The labels as they were passed, against which weights, costs and subgroups are checked.
        rows: The index of the tested row in `X`.
        repeat: How many earlier folds tested that row.
        fold: The index of the fold.
        groups: The independent unit: the row's group or, if rows were tested repeatedly, the row. Otherwise None.
        actual: The true label. Passed unchanged to `report`, `compare` or `bootstrap_interval`, it supplies `groups`.
        predicted: The predicted label, which supplies `groups` too.
        class_scores: A column for each class in sorted order, from `predict_proba` or `decision_function`, or None.
        probabilities: `class_scores` if they are probabilities, or None.
    """

    labels: Classes
    y: Column
    rows: Array
    repeat: Array
    fold: Array
    groups: Array | None
    actual: Array
    predicted: Array
    class_scores: Array | None
    probabilities: Array | None

    def __post_init__(self) -> None:
        for column in (self.actual, self.predicted, self.class_scores):
            if column is not None:
                attach_groups(column, self.groups, self.case_count)

    def __reduce__(self) -> Any:
        return CrossValidation, tuple(vars(self).values())  # so that unpickling attaches the groups again

    def per_fold(self, metric: MetricFunction, *, on: str | None = None, **options: Any) -> Array:
        """Return the metric of each fold.

        Args:
            metric: One of evalkit's metrics, a common one of scikit-learn's, or any function if `on` is given.
            on: What your own function takes after the actual labels: "predicted" or "scores".
            **options: Keyword arguments of `metric`. Weights and costs have a value for each row of `X`.
        """
        compute_score = create_scorer(self, metric, on, options, is_pooled=False)
        return np.array([compute_score(self.fold == fold) for fold in np.unique(self.fold)])

    def pooled(self, metric: MetricFunction, *, on: str | None = None, **options: Any) -> float:
        """Return the metric of all folds' predictions together. `metric`, `on` and `options` are as in `per_fold`."""
        return create_scorer(self, metric, on, options, is_pooled=True)(slice(None))

    @property
    def case_count(self) -> int:
        """The number of distinct rows that were tested."""
        return int(np.count_nonzero(self.repeat == 0))

    @property
    def confusion(self) -> ConfusionMatrix:
        return confusion_matrix(self.actual, self.predicted, self.labels)

    def get_class_scores(self) -> Array:
        if self.class_scores is None:
            raise ValueError("There are no scores. The model needs classes_, and predict_proba or decision_function.")
        return self.class_scores

    def scores(self, positive: Label | None = None) -> Array:
        """Return each row's score for the class `positive`."""
        classes = sorted(self.labels)
        column = self.get_class_scores()[:, classes.index(resolve_positive(classes, positive))]
        return attach_groups(column, self.groups, self.case_count)

    def interval(self, metric: MetricFunction = accuracy, *, level: float = 0.95, **options: Any) -> Interval:
        """Return a confidence interval for what the folds' models would score on new cases.

        Args:
            metric: One of evalkit's metrics. ROC AUC and average precision are averaged over the folds.
            level: The confidence level, between 0 and 1.
            **options: Keyword arguments of `metric`, as in `per_fold`.
        """
        spec = resolve_fold_metric(self, metric, options)
        design = create_design(self, spec, self.groups)
        return estimate_interval(spec, self.actual, get_outputs(self, spec), design, level)

    def compare(
        self, other: CrossValidation, metric: MetricFunction = accuracy, *, level: float = 0.95, **options: Any
    ) -> Comparison:
        """Compare this model (A) with `other` (B). `metric`, `level` and `options` are as in `interval`."""
        spec = resolve_fold_metric(self, metric, options)
        compared_columns = ["rows", "actual", *["fold"] * (spec.needs_scores and not spec.is_loss)]
        if not all(np.array_equal(getattr(self, name), getattr(other, name)) for name in compared_columns):
            raise ValueError("The two runs did not test the same rows in the same way. Give both the same y and folds.")
        designs = (create_design(self, spec, cv.groups) for cv in (self, other))
        design = min(designs, key=lambda design: design.group_count)
        return compare_outputs(spec, self.actual, get_outputs(self, spec), get_outputs(other, spec), design, level)

    def report(self, positive: Label | None = None, *, threshold: float | None = None, **options: Any) -> Report:
        """Return `ek.report` with the intervals that `interval` gives.

        Args:
            positive: The positive class.
            threshold: If given, the predictions are made from the scores.
            **options: `sample_weight`, `subgroups`, `fp_cost` and `fn_cost`, with a value for each row of `X`.
        """
        has_scores = self.class_scores is not None and has_positive(self.labels, positive)
        scores = self.scores(positive) if has_scores else None
        options |= align_row_options(self, options, list(options))
        groups = range(len(self.rows)) if self.groups is None else self.groups
        return create_report(
            self.actual, self.predicted, scores, positive, self.labels, threshold, groups, self.fold, **options
        )

    def to_frame(self) -> pd.DataFrame:
        """Return a DataFrame with a row for each test, under the column names that `read_predictions` knows."""
        repeat_by_fold = np.zeros(self.fold.max() + 1, int)  # overlapping splits must not divide a fold
        np.maximum.at(repeat_by_fold, self.fold, self.repeat)
        columns = {"id": self.rows, "repeat": repeat_by_fold[self.fold], "fold": self.fold}
        if self.groups is not None:
            columns["group"] = self.groups
        columns |= {"actual": self.actual, "predicted": self.predicted}
        if self.class_scores is not None:
            prefix = "score" if self.probabilities is None else "prob"
            columns |= zip((f"{prefix}_{label}" for label in sorted(self.labels)), self.class_scores.T, strict=True)
        return pd.DataFrame(columns)

    to_table = summarize_cross_validation
