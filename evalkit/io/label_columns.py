"""Convert columns of text to labels or sets of labels, and refuse cells that are not cases."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from difflib import get_close_matches

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.labels import MAX_CLASS_COUNT, Classes, Label, encode_labels, format_labels, get_classes

from .label_parsing import (
    BRACKETED_LIST_PATTERN,
    MISSING_PATTERN,
    TOTAL_PATTERN,
    clean_text,
    is_fraction,
    parse_label,
    split_label_list,
)
from .sources import MISSING_CELL
from .table import TextColumn

MAX_SPELLING_COUNT = 5 * MAX_CLASS_COUNT
LABELS_FIX = "or list every class in labels= if it really is one"
PREDICTION_FIX = "To count it as an error, write 'invalid' there, or list the classes in labels="


def has_label_lists(column: TextColumn) -> bool:
    """Return whether the cells are lists: in brackets, or some like "a|b" where "a" and "b" are cells too."""
    texts = {text.strip() for text in column.texts[:MAX_SPELLING_COUNT]}
    is_delimited = any(len(parts) > 1 and texts.issuperset(parts) for parts in map(split_label_list, texts))
    is_bracketed = all(map(BRACKETED_LIST_PATTERN.fullmatch, texts))
    are_choices = all(re.fullmatch(r"\(\w+\)", text) for text in texts)  # (A) and (B)
    has_r_vector = any(text.startswith('c("') for text in texts)  # R writes a vector of one label as that label
    return has_r_vector or (is_bracketed and not are_choices) or (is_delimited and not column.is_numeric)


def parse_label_columns(columns: list[TextColumn], labels: Classes | None) -> tuple[Classes, list[Array]]:
    """Return the classes, and the labels in each of `columns`: the actual ones, then each model's predictions."""
    actual = columns[0]
    are_sets = has_label_lists(actual) and not set(labels or ()).issuperset(actual.texts)
    if not are_sets and len(actual.texts) > MAX_SPELLING_COUNT:
        reason = f"among more values than the limit of {MAX_CLASS_COUNT:,} classes. Name the right column with actual="
        raise actual.create_error(0, reason, "actual")
    # For each column and each of its distinct cells, the label texts in that cell.
    items = [
        [list(map(clean_text, split_label_list(text) if are_sets else [text])) for text in column.texts]
        for column in columns
    ]
    convert_text = _create_converter(items, labels)
    values = [[list(map(convert_text, texts)) for texts in cells] for cells in items]
    actual_labels = [label for cell in values[0] for label in cell]
    if labels is None:
        for column, cells in zip(columns, items, strict=True):
            _check_cells(column, cells, set(map(parse_label, map(str, actual_labels))))
    else:
        for code, cell in enumerate(values[0]):
            if not set(cell).issubset(labels):
                raise actual.create_text_error(code, "which is not in labels=. Correct it, or add it there", "labels")
    encoded_actual = encode_labels(actual_labels or labels or [0], "actual")
    classes = get_classes(encoded_actual, labels)
    if are_sets:
        for column, cells in zip(columns, items, strict=True):
            _check_lists(column, cells)
        distinct = [np.fromiter(map(frozenset, cells), object) for cells in values]
    else:
        distinct = [np.fromiter((label for [label] in cells), object) for cells in values]
        for column, predicted in zip(columns[1:], distinct[1:], strict=True):
            try:
                found = get_classes(encoded_actual, labels, encode_labels(predicted, "predicted"))
            except ValueError:
                code = next(code for code, label in enumerate(predicted) if label not in classes)
                reason = f"but {actual.name!r} has {format_labels(classes)}. Use the same names in both, {LABELS_FIX}"
                raise column.create_text_error(code, reason, "labels") from None
            classes = max(classes, found, key=len)  # with 0/1 labels, a model may add the other one
        if labels is None:
            _check_single_cases(columns, distinct, classes)
        distinct = [each if str in map(type, each) else np.array(each.tolist()) for each in distinct]
    return classes, [each[column.codes] for each, column in zip(distinct, columns, strict=True)]


def _create_converter(items: list[list[list[str]]], labels: Classes | None) -> Callable[[str], Label]:
    """Return a function from a text to its class, named as in `labels` or as first spelled in the actual column."""
    texts = [text for cell in items[0] for text in cell]
    keys = list(map(parse_label, texts))
    names: Sequence[Label] = keys
    if labels is not None:
        names = labels
    elif str in map(type, keys):
        names = [str(key) if type(key) is int else text for key, text in zip(keys, texts, strict=True)]
    elif any(type(parse_label(text)) is int for cells in items for cell in cells for text in cell):
        names = list(map(int, keys))  # 1 in any column makes TRUE a 1 too
    exact = {str(label): label for label in labels or ()}
    name_by_key = {parse_label(str(name)): name for name in reversed(names)}
    is_text = str in map(type, names)

    def convert_text(text: str) -> Label:
        key = parse_label(text)
        other_value = (text or MISSING_CELL) if is_text or isinstance(key, str) else key
        return exact.get(text, name_by_key.get(key, other_value))

    return convert_text


def _check_cells(column: TextColumn, cells: list[list[str]], class_keys: set[Label]) -> None:
    """Refuse missing values, repeated headers, and two spellings of one class."""
    first_text_by_key: dict[Label, str] = {}
    for code, texts in enumerate(cells):
        for text in texts:
            key = parse_label(text)
            first = first_text_by_key.setdefault(key, text)
            is_padded = any(re.match(r"[+-]?0\d", each) for each in (first, text))  # 01 and 1 may be two codes
            if MISSING_PATTERN.fullmatch(str(key)) or (key == "-" and "+" not in class_keys):
                fix = "Fill it in, " + LABELS_FIX if column.role == "actual" else PREDICTION_FIX
                reason = f"which is a missing value or a spreadsheet error. {fix}"
            elif key == parse_label(column.name):
                reason = f"so this looks like a repeated header. Delete the row, {LABELS_FIX}"
            elif TOTAL_PATTERN.fullmatch(str(key)) and column.role == "actual" and (column.codes == code).sum() == 1:
                reason = f"which looks like a total or a note. Delete the row, {LABELS_FIX}"
            elif is_fraction(text) and column.role == "actual":
                reason = f"which looks like a score. Name the labels with actual=, {LABELS_FIX}"
            elif first != text and key in class_keys and (isinstance(key, str) or is_padded):
                reason = f"but an earlier row spells it {first!r}. Use one spelling, {LABELS_FIX}"
            else:
                continue
            raise column.create_text_error(code, reason, "labels")


def _check_lists(column: TextColumn, cells: list[list[str]]) -> None:
    lengths = set(map(len, cells))
    is_indicator = {parse_label(text) for texts in cells for text in texts} <= {0, 1}
    if any(map(is_fraction, cells[0])) or (is_indicator and len(lengths) == 1 and lengths.pop() > 1):
        raise column.create_error(0, "which looks like a 0/1 or probability vector. List each case's labels instead")


def _check_single_cases(columns: list[TextColumn], distinct: list[Array], classes: Classes) -> None:
    """Refuse an actual class with one row if it looks like a total, a note or a typing error."""
    actual = columns[0]
    counts = Counter[Label]()
    for label, count in zip(distinct[0], np.bincount(actual.codes).tolist(), strict=True):
        counts[label] += count
    common = [str(label) for label, count in counts.items() if count >= 3]
    predicted = {label for labels in distinct[1:] for label in labels if label in counts}
    are_numbers = not any(isinstance(parse_label(label), str) for label in common)
    ends_invalid = any(each[column.codes[-1]] not in classes for each, column in zip(distinct, columns, strict=True))
    for code, label in enumerate(distinct[0]):
        if counts[label] > 1 or not isinstance(parse_label(str(label)), str):
            continue
        is_footer = ends_invalid and code == actual.codes[-1]
        # In a table of counts no class has many rows, so the predicted classes are the reference too.
        references = common if label in predicted else [*common, *map(str, predicted)]
        similar = [text for text in references if abs(len(text) - len(label)) <= 1 and text.isalpha()]
        if common and (are_numbers or is_footer):
            reason = "which looks like a total or a note. Delete the row"
        elif matches := get_close_matches(label, similar, cutoff=0.85):
            reason = f"which occurs once and looks like a misspelling of {matches[0]!r}. Correct it"
        else:
            continue
        raise actual.create_text_error(code, f"{reason}, {LABELS_FIX}", "labels")
