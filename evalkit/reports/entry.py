"""`ek.report`: on columns of labels and scores, or on the result of `read_predictions`."""

from typing import Any

from evalkit._validation.arrays import Column
from evalkit._validation.labels import Label, has_positive
from evalkit.io.results import Predictions, SeveralModels

from .builder import Report, create_report
from .model_comparison import ComparisonReport
from .subgroups import check_unused_columns


def report(
    actual: Column | Predictions | SeveralModels,
    predicted: Column | None = None,
    scores: Column | None = None,
    positive: Label | None = None,
    *,
    labels: Column | None = None,
    threshold: float | None = None,
    groups: Column | None = None,
    sample_weight: Column | None = None,
    subgroups: Column | None = None,
    fp_cost: float | Column | None = None,
    fn_cost: float | Column | None = None,
) -> Report | ComparisonReport:
    """Evaluate predictions, scores or both: each metric with its interval and baseline, and the pitfalls that apply.

    Args:
        actual: The true label of each row, or the result of `read_predictions`.
        predicted: The predicted label of each row. A value that is not a class counts as an error.
        scores: Each row's score for the positive class, or a column of probabilities for each class.
        positive: The positive class. Without one, every class is reported and the scores are not used.
        labels: The classes. The default is the values of `actual`.
        threshold: If given, the predictions are `scores >= threshold`.
        groups: Each row's group, such as its patient. Rows of one group are not independent.
        sample_weight: A weight for each row, 0 or more.
        subgroups: Each row's subgroup, such as its site. Each gets its own metrics, and they are tested for a gap.
        fp_cost: The cost of an error on a negative row: one number, or one for each row.
        fn_cost: The cost of an error on a positive row: one number, or one for each row.

    >>> [pitfall.name for pitfall in report([0] * 95 + [1] * 5, [0] * 100).pitfalls]
    ['baseline', 'never predicted', 'too few', 'undefined']
    """
    options: dict[str, Any] = {"sample_weight": sample_weight, "subgroups": subgroups}
    options |= {"fp_cost": fp_cost, "fn_cost": fn_cost}
    if not isinstance(actual, Predictions | SeveralModels):
        return create_report(actual, predicted, scores, positive, labels, threshold, groups, None, **options)
    if predicted is not None or scores is not None or labels is not None:
        raise ValueError("The result of read_predictions has its own predicted, scores and labels. Leave those out.")
    options = {name: value for name, value in (options | {"groups": groups}).items() if value is not None}
    if isinstance(actual, Predictions):
        return _report_file(actual, positive, threshold, options)
    reports = {name: _report_file(model, positive, threshold, options) for name, model in actual.models.items()}
    return ComparisonReport(reports, actual.paired_names, list(actual.notes), actual.source)


def _report_file(file: Predictions, positive: Label | None, threshold: float | None, options: dict[str, Any]) -> Report:
    """`options` take precedence over the file's own columns."""
    scores = file.scores_for(positive) if has_positive(file.labels, positive) else file.scores
    options = {"groups": range(len(file.actual))} | file.report_options | options
    result = create_report(file.actual, file.predicted, scores, positive, file.labels, threshold, **options)
    check_unused_columns(result, file.unused_categories)
    result.notes[:0] = file.notes
    if scores is None and file.scores is not None:
        result.notes.append(f"The scores were not used, because they are for the class {file.score_class!r}.")
    result.source = file.source
    result.columns = file.columns
    result.unused_columns = file.unused_columns
    return result
