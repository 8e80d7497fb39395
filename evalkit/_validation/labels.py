"""Validate labels, decide which values are classes, and encode each row as a class index.

The classes are `labels=`, or else the values of `actual`. Any other predicted value is an invalid prediction.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, Column, check_same_rows
from .encoding import check_no_missing, factorize
from .errors import OptionError

type Label = str | int | float | bool
type Classes = tuple[Label, ...]

MAX_CLASS_COUNT = 2_000
INVALID_PREDICTION_FIX = 'Where the model gave no answer, write a value such as "invalid", which counts as an error.'
NUMBER_PATTERN = re.compile(r"\s*(-?[\d.]+|true|false)\s*", re.IGNORECASE)


class EncodedColumn(NamedTuple):
    """Row i holds `labels[codes[i]]`. Every entry of `labels` occurs, and `codes` may be boolean."""

    name: str
    labels: list[Any]
    codes: Array
    category_order: Sequence[Any] = ()  # of an ordered pandas categorical

    def describe_label(self, label: Any) -> str:
        return f"{label!r} at position {np.argmax(self.codes == self.labels.index(label))}"

    def get_class_indices(self, classes: Classes) -> Array:
        """Return each row's index in `classes`, or `len(classes)` for any other value. It may be boolean."""
        if tuple(self.labels) == classes:
            return self.codes
        index_by_class = {label: index for index, label in enumerate(classes)}
        return np.array([index_by_class.get(label, len(classes)) for label in self.labels]).take(self.codes)

    def decode(self) -> Array:
        return np.array(self.labels).take(self.codes)


class EncodedPair(NamedTuple):
    """The class index of each actual label and prediction. An invalid prediction has the index `len(classes)`."""

    classes: Classes
    actual: Array
    predicted: Array


def encode_labels(values: Column, name: str) -> EncodedColumn:
    """Validate and encode the argument called `name`. 1, 1.0 and True are one label."""
    labels, codes = factorize(values, name)
    dtype: Any = getattr(values, "dtype", None)
    category_order = list(map(_convert_to_builtin, dtype.categories)) if getattr(dtype, "ordered", False) else ()
    label_types = set(map(type, labels))
    if label_types <= {int, bool} or (label_types == {str} and all(map(str.strip, labels))):
        return EncodedColumn(name, labels, codes, category_order)
    column = EncodedColumn(name, list(map(_convert_to_builtin, labels)), codes, category_order)
    is_prediction = name.startswith("predicted")
    check_no_missing(column.labels, codes, name, INVALID_PREDICTION_FIX if is_prediction else "Give each row a label.")
    first = min(column.labels, key=lambda label: isinstance(label, str))  # a number, if there is any
    for label in column.labels:
        if not isinstance(label, str | int | float):
            raise ValueError(f"{name} holds {column.describe_label(label)}. Convert the labels to text or integers.")
        # Among numeric predictions, text is an invalid prediction unless it spells a number.
        if isinstance(label, str) != isinstance(first, str) and (
            not is_prediction or NUMBER_PATTERN.fullmatch(str(label))
        ):
            raise ValueError(
                f"{name} mixes text and numbers: {column.describe_label(first)} and {column.describe_label(label)}. "
                "Use one type."
            )
        if isinstance(label, float):
            raise ValueError(
                f"{name} looks like scores, not labels: it holds {column.describe_label(label)}. Apply a threshold "
                "first, as in scores >= 0.5. If these are class names, pass them as text."
            )
    return column


def _convert_to_builtin(label: Any) -> Any:
    if isinstance(label, np.generic) and label.dtype.kind not in "Mm":
        label = label.item()
    return int(label) if isinstance(label, float) and label.is_integer() else label


def encode_pair(actual: Column, predicted: Column, labels: Column | None, positive: Label | None = None) -> EncodedPair:
    actual_column = encode_labels(actual, "actual")
    predicted_column = encode_labels(predicted, "predicted")
    check_same_rows(actual=actual, predicted=predicted)
    classes = get_classes(actual_column, labels, predicted_column, positive)
    return EncodedPair(classes, actual_column.get_class_indices(classes), predicted_column.get_class_indices(classes))


def get_classes(
    actual: EncodedColumn,
    labels: Column | None = None,
    predicted: EncodedColumn | None = None,
    positive: Label | None = None,
) -> Classes:
    """Return the classes, in the order of `labels` or of an ordered categorical, or else sorted.

    If `predicted` is given, it is checked against them. A value that is only predicted is still a class if it is
    `positive`, or the other one of 0 and 1.
    """
    classes = {*actual.labels, *actual.category_order}
    if labels is not None:
        labels = validate_classes(labels)
        if unlisted := set(actual.labels).difference(labels):
            raise ValueError(
                f"{actual.name} holds {actual.describe_label(min(unlisted))}, which is not in labels "
                f"({format_labels(labels)}). No row is ever dropped: add it to labels, or correct it."
            )
        classes = set(labels)
    elif len(classes) > MAX_CLASS_COUNT:
        raise ValueError(
            f"{actual.name} has {len(classes):,} different labels, and the limit is {MAX_CLASS_COUNT:,} classes. "
            f"Is it a column of ids or measurements? It starts with {format_labels(actual.labels, 3)}."
        )
    if predicted is not None and not classes.issuperset(predicted.labels):
        _check_same_coding(actual, predicted, classes, labels is not None)
        implied = {0, 1} if classes <= {0, 1} else {positive}
        classes.update(label for label in predicted.labels if label in implied)
    if labels is not None:
        return labels
    ordered = (*actual.category_order, *sorted(classes.difference(actual.category_order)))
    return tuple(map(int, ordered)) if set(map(type, ordered)) == {bool, int} else ordered


def _check_same_coding(actual: EncodedColumn, predicted: EncodedColumn, classes: set[Any], are_listed: bool) -> None:
    """Refuse predicted values that are another spelling or coding of the classes, and so not invalid predictions."""
    if isinstance(actual.labels[0], str) != all(isinstance(label, str) for label in predicted.labels):
        text, numbers = (actual, predicted) if isinstance(actual.labels[0], str) else (predicted, actual)
        raise ValueError(
            f"There are numbers in {numbers.name} ({numbers.describe_label(numbers.labels[0])}) and text in "
            f"{text.name} ({text.describe_label(text.labels[0])}). Convert one, so that both use the same type."
        )
    fix = "If they are different classes, list them all in labels=."
    unknown = [label for label in predicted.labels if label not in classes]
    class_by_spelling = {normalize_label(label): label for label in classes}
    if misspelled := [label for label in unknown if normalize_label(label) in class_by_spelling]:
        pairs = (
            f"{class_by_spelling[normalize_label(label)]!r} and {predicted.describe_label(label)}"
            for label in misspelled[:5]
        )
        raise ValueError(
            f"Labels in actual and predicted differ only by case or spaces: {'; '.join(pairs)}. Use one spelling. {fix}"
        )
    class_count = len(classes)
    codings = [set(range(class_count)), set(range(1, class_count + 1)), {-1, 1}]
    is_recoded = classes in codings and any(
        len(coding) == class_count and coding.issuperset(predicted.labels) for coding in codings
    )
    is_free_text = are_listed and len(unknown) > class_count
    is_disjoint = len(unknown) == len(predicted.labels) > 1 and not is_free_text
    if class_count > 1 and (is_recoded or is_disjoint):
        cause = "they share no label" if is_disjoint else "these are two codings of the same classes"
        raise ValueError(
            f"actual uses {format_labels(sorted(classes))} and predicted uses "
            f"{format_labels(sorted(predicted.labels, key=str))}: {cause}. Convert one to the coding of the other. "
            f"{fix} {INVALID_PREDICTION_FIX}"
        )


def validate_classes(labels: Column) -> Classes:
    """Return the `labels=` argument as a tuple of distinct classes."""
    column = encode_labels(labels, "labels")
    if len(column.labels) < len(column.codes):
        repeated = column.labels[np.bincount(column.codes).argmax()]
        raise ValueError(f"labels lists {repeated!r} more than once. List each class once.")
    if len(column.labels) > MAX_CLASS_COUNT:
        raise ValueError(f"labels lists {len(column.labels):,} classes, and the limit is {MAX_CLASS_COUNT:,}.")
    return tuple(column.labels[code] for code in column.codes.tolist())


def normalize_label(label: Label) -> Label:
    """Return `label` without letter case or whitespace."""
    return "".join(label.split()).casefold() if isinstance(label, str) else label


def has_positive(classes: Sequence[Label], positive: Label | None) -> bool:
    """Return whether a positive class is given or implied. Only 0/1 and False/True imply one."""
    return positive is not None or set(classes) <= {0, 1}


def resolve_positive(classes: Sequence[Label], positive: Label | None) -> Label:
    """Return the positive class, in the type of `classes`. With 0/1 labels it may be absent from `classes`."""
    if not has_positive(classes, positive):
        message = f"The labels are {format_labels(classes)}, so say which is the positive class, as in "
        raise OptionError(f"{message}positive={classes[-1]!r}.", "positive", classes)
    if positive is None:
        positive = 1
    if positive in classes:
        return classes[classes.index(positive)]
    if {*classes, positive} <= {0, 1}:
        return type(classes[0])(positive)
    if isinstance(positive, str) and positive in map(str, classes):
        raise ValueError(f"positive={positive!r} is not one of the labels, which are not text. Drop the quotes.")
    raise ValueError(
        f"positive={positive!r} is not one of the labels ({format_labels(classes)}). Check its spelling or, "
        "if these rows lack the class, list every class in labels=."
    )


def format_labels(labels: Sequence[Any], max_count: int = 6) -> str:
    """Return the first `max_count` labels as a phrase, such as "'a', 'b' and 3 more"."""
    texts = [repr(label) for label in labels[:max_count]]
    if len(labels) > max_count:
        texts.append(f"{len(labels) - max_count:,} more")
    return " and ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))
