"""Choose the columns of a cross-validation `cv` that a metric function takes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from evalkit._validation.arrays import Array, check_same_rows, convert_to_vector
from evalkit._validation.labels import resolve_positive
from evalkit.stats.design import Design
from evalkit.stats.influence import UNRANKABLE_FOLDS, can_rank_folds
from evalkit.stats.metric_spec import (
    ALL_METRICS,
    PROBABILITY_LOSSES,
    RANKING_METRICS,
    MetricFunction,
    MetricSpec,
    resolve_metric,
    unwrap_partial,
)

PER_ROW_OPTIONS = ("sample_weight", "fp", "fn")
SKLEARN_RANKING_METRICS = ("roc_auc_score", "average_precision_score")
SKLEARN_INPUT_TYPES = {
    **dict.fromkeys([*SKLEARN_RANKING_METRICS, "brier_score_loss", "log_loss"], "scores"),
    **dict.fromkeys(["accuracy_score", "balanced_accuracy_score", "precision_score", "recall_score"], "predicted"),
    **dict.fromkeys(["f1_score", "fbeta_score", "jaccard_score", "matthews_corrcoef"], "predicted"),
    **dict.fromkeys(["cohen_kappa_score", "zero_one_loss", "hamming_loss"], "predicted"),
}


def create_scorer(
    cv: Any, function: MetricFunction, on: str | None, options: dict[str, Any], is_pooled: bool
) -> Callable[[Any], float]:
    """Return a function that computes the metric on a selection of `cv`'s rows."""
    function, options = unwrap_partial(function, options)
    name = getattr(function, "__name__", repr(function))
    if on is None and getattr(function, "__module__", "").startswith("sklearn.metrics"):
        on = SKLEARN_INPUT_TYPES.get(name)
    actual = cv.actual
    if function in ALL_METRICS:
        outputs = get_outputs(cv, resolve_metric(function, options))
        options = {"labels": sorted(cv.labels)} | options  # a fold keeps the classes of the whole data
    elif on == "predicted":
        outputs = cv.predicted
    elif on == "scores":
        positive = options.pop("positive", options.pop("pos_label", None))
        if positive is None and len(cv.labels) > 2:
            outputs = cv.get_class_scores()
        else:
            actual = (actual == resolve_positive(cv.labels, positive)).astype(int)
            outputs = cv.scores(positive)
    else:
        raise ValueError(
            f'Cannot infer the input type of metric={name}; got on={on!r}. Pass on="predicted" to give it the actual '
            'and the predicted labels, or on="scores" to give it 1 for each positive row and the scores of that class.'
        )
    if is_pooled and (function in RANKING_METRICS or name in SKLEARN_RANKING_METRICS):
        check_folds_can_be_ranked(cv)
    row_options = align_row_options(cv, options)

    def compute_score(rows: Any) -> float:
        selected_options = {name: values[rows].tolist() for name, values in row_options.items()}
        return float(function(actual[rows], outputs[rows], **options | selected_options))

    return compute_score


def resolve_fold_metric(cv: Any, function: MetricFunction, options: dict[str, Any]) -> MetricSpec:
    """Validate one of evalkit's metrics for an interval or a comparison on `cv`."""
    function, options = unwrap_partial(function, options)
    metric = resolve_metric(function, {"labels": sorted(cv.labels)} | options | align_row_options(cv, options))
    if metric.function in RANKING_METRICS:
        check_folds_can_be_ranked(cv)
    return metric


def create_design(cv: Any, metric: MetricSpec, groups: Array | None) -> Design:
    units = cv.rows if groups is None else groups
    return Design.from_columns(cv.actual, groups=units, sample_weight=metric.sample_weight, folds=cv.fold)


def align_row_options(cv: Any, options: dict[str, Any], names: Any = PER_ROW_OPTIONS) -> dict[str, Array]:
    """Return those of `options` that have a value for each row of `X`, reordered like `cv.rows`."""
    aligned = {}
    for name in names:
        if options.get(name) is not None and not np.isscalar(options[name]):
            values = convert_to_vector(options[name], name)
            check_same_rows(y=cv.y, **{name: options[name]})
            aligned[name] = values[cv.rows]
    return aligned


def get_outputs(cv: Any, metric: MetricSpec) -> Array:
    if not metric.needs_scores:
        return cv.predicted
    if metric.function in PROBABILITY_LOSSES and cv.probabilities is None:
        raise ValueError(f"The {metric.title} needs probabilities, and the model lacks predict_proba.")
    return (
        cv.get_class_scores() if metric.name == "log_loss" and metric.positive is None else cv.scores(metric.positive)
    )


def check_folds_can_be_ranked(cv: Any) -> None:
    if not can_rank_folds(cv.actual, cv.fold):
        raise ValueError(UNRANKABLE_FOLDS)
