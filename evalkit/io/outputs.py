"""Assign the columns of actual labels, predictions and scores. Several models may stand side by side."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from evalkit._validation.arrays import Array
from evalkit._validation.axis_names import match_names, split_words
from evalkit._validation.labels import Classes, Label, format_labels
from evalkit._validation.scores import BinaryScores, find_improper_rows
from evalkit.metrics.curves import Sweep

from .number_parsing import parse_numbers
from .roles import OUTPUT_WORDS, Rank, match_role
from .table import TextColumn, TextTable, is_determined_by

MIN_AGREEMENT_AUC = 0.9  # of a loosely named score as a ranking of the predictions


@dataclass
class Model:
    predicted: TextColumn | None = None
    scores: dict[Label | None, TextColumn] = field(default_factory=dict)  # by the class that each column names


def assign_label_columns(table: TextTable) -> None:
    for column in table.get_columns("predicted"):
        if column.has_fractions and "score" not in table.options:  # the type refines the role
            column.role = "score"
            table.options["score"] = column.name
    predictions = [column for column in table.get_candidates("predicted") if not column.has_fractions]
    if not table.get_columns("actual"):
        candidates = table.get_candidates("actual")
        if not candidates:
            raise table.create_error(
                "No column is named as the actual labels. If the first row is data, add a header row", "actual"
            )
        partners = table.get_columns("predicted") or predictions

        def rank_actual(column: TextColumn) -> tuple[object, ...]:
            is_unrelated = not any(column.labels & partner.labels for partner in partners)
            is_inexact = column.match.rank != Rank.EXACT  # so actual_delay ties with label, and the file is refused
            is_common_feature = column.name.casefold() in ("y", "class")
            return column.has_fractions, is_inexact, is_unrelated, len(column.sample) > 30, is_common_feature

        table.choose_column("actual", _select_best(candidates, rank_actual))
    [actual] = table.get_columns("actual")
    # A column that shares no label with the actual one is vetoed, unless it is the only one with an exact name.
    related = [column for column in predictions if column.labels & actual.labels]
    exact = [column for column in predictions if column.match.rank == Rank.EXACT]
    best = _select_best(related, lambda column: column.match.rank) or exact
    if best and best[0].match.rank == Rank.QUALIFIED:  # no model is left out for its invalid labels
        table.assign_role("predicted", [column for column in predictions if column.match.rank == Rank.QUALIFIED])
    elif best and best[0].match.rank == Rank.GENERIC and table.get_candidates("score") and actual.name != "truth":
        # mlr3 writes truth and response. Elsewhere, a response beside scores may be a feature or the outcome.
        raise table.create_error("If this column is not the predictions, say predicted='none'", "predicted", best)
    elif best:
        table.choose_column("predicted", best)
    elif "predicted" not in table.options and not table.get_columns("predicted"):
        for column in table.get_unused_columns():
            if column.name.casefold() in ("label", "labels", "target") and (column.codes != actual.codes).any():
                cause = f"{column.name!r} may hold the predictions. If it does not, say predicted='none'"
                raise table.create_error(cause, "predicted", [column])


def _select_best(columns: list[TextColumn], get_rank: Callable[[TextColumn], Any]) -> list[TextColumn]:
    best_rank = min(map(get_rank, columns), default=None)
    return [column for column in columns if get_rank(column) == best_rank]


def assign_models(table: TextTable, classes: Classes) -> dict[str, Model]:
    """Assign the score columns, and return the models by name: `pred_tree` and `prob_tree` are one, called "tree"."""
    predictions = table.get_columns("predicted")
    scored = {column.name: Model(None, {None: column}) for column in table.get_columns("score")}
    if "score" not in table.options:
        scored = _find_scores(table, classes, predictions)
    models = {}
    for column in predictions:
        qualifier = column.match.qualifier
        partners = [
            name for name in scored if match_role(name).qualifier == qualifier or len(predictions) == len(scored) == 1
        ]
        model = scored.pop(partners[0]) if len(partners) == 1 else Model()
        model.predicted = column
        models[(model.scores and qualifier) or column.name] = model
    if len(models) < len(predictions) or not (models or scored):
        raise table.create_error(
            " ".join([*table.notes, "No column is named as the predictions, or the scores (score=)"]), "predicted"
        )
    return models | scored


def _find_scores(table: TextTable, classes: Classes, predictions: list[TextColumn]) -> dict[str, Model]:
    class_names = set(map(split_words, classes))

    def is_candidate(column: TextColumn) -> bool:
        words = split_words(column.name)
        if column.match.role == "score":
            return column.is_numeric or any(text.startswith("#") for text in column.sample)  # spreadsheet errors
        return (words in class_names or not OUTPUT_WORDS.isdisjoint(words)) and column.has_fractions

    candidates = list(filter(is_candidate, table.get_columns(None)))
    # Columns such as .pred_cat and .pred_dog form a family, named by the rest of their names.
    families = defaultdict[str, dict[Label | None, TextColumn]](dict)
    family_members = {}
    for column, label in zip(candidates, match_names([column.name for column in candidates], classes), strict=True):
        if label is not None:
            name = "_".join(word for word in split_words(column.name) if word not in split_words(label))
            families[name][label] = column
            family_members[column] = name, label
    if complete := {name: family for name, family in families.items() if len(family) == len(classes) > 1}:
        return {
            name or "scores": Model(None, family)
            for name, family in complete.items()
            if _assign_family(table, list(family.values()), predictions)
        }

    def rank_score(column: TextColumn) -> Rank:
        is_loosely_named = column.match.role == "predicted" and column.match.qualifier
        return Rank.QUALIFIED_GENERIC if is_loosely_named else column.match.rank

    candidates = [column for column in candidates if column.match.role and not _is_vetoed(column, predictions)]
    best = _select_best(candidates, rank_score)
    if len(best) > 1 and (not best[0].match.qualifier or len(predictions) == 1 or _read_score_table(best)[1]):
        if not predictions or not best[0].match.qualifier:
            raise table.create_error("Several columns could be the scores, and do not name every class", "score", best)
        table.notes.append(f"{_format_names(best)} could each be the scores: choose with score=.")
        return {}
    table.assign_role("score", best)
    if len(best) > 1 and not isinstance(classes[0], str):  # beside score_2, score_1 is a model and not the class 1
        family_members = {}
    models = {}
    for column in best:
        name, label = family_members.get(column, (column.name, None))
        models[name if predictions else column.name] = Model(None, {label: column})
    return models


def _assign_family(table: TextTable, columns: list[TextColumn], predictions: list[TextColumn]) -> bool:
    """Assign a column for each class, if they are probabilities or if the highest one decides each prediction."""
    table.assign_role("score", columns)
    scores, are_probabilities = _read_score_table(columns)
    if are_probabilities or any(is_determined_by(column.codes, scores.argmax(axis=1)) for column in predictions):
        return True
    table.assign_role(None, columns)
    table.notes.append(
        f"{_format_names(columns)} do not add up to 1: name one with score=, or list every class in labels=."
    )
    return False


def _format_names(columns: list[TextColumn]) -> str:
    return format_labels([column.name for column in columns])


def _is_vetoed(column: TextColumn, predictions: list[TextColumn]) -> bool:
    """Veto a `score` that is only 0 or 1, such as correctness, and a feature such as `credit_score`."""
    if column.match.rank == Rank.EXACT:
        return False
    if not predictions:  # a confidence refers to a prediction, and ranks no class
        return "confidence" in split_words(column.name)
    if len(predictions) > 1:
        is_unpaired = all(column.match.qualifier != other.match.qualifier for other in predictions)
        return is_unpaired and column.match.rank == Rank.QUALIFIED_GENERIC
    if column.match.rank == Rank.GENERIC:
        return column.labels <= {0, 1}
    try:
        scores = parse_numbers(column)
    except ValueError:  # a damaged score column is refused later, and a feature with gaps is left unused
        return column.match.rank == Rank.QUALIFIED_GENERIC
    codes = predictions[0].codes
    means = np.bincount(codes, scores.argsort().argsort()) / np.bincount(codes)
    auc = Sweep.from_scores(BinaryScores(codes == means.argmax(), scores, True), None).roc_auc
    return auc < MIN_AGREEMENT_AUC


def _read_score_table(columns: list[TextColumn]) -> tuple[Array, bool]:
    """Return the scores, and whether they are probabilities: most rows add up to 1, or to 100 and are rescaled."""
    scores = np.column_stack([parse_numbers(column) for column in columns])
    probabilities = scores / 100 if np.median(scores.sum(axis=1)) > 2 else scores
    is_improper = find_improper_rows(probabilities)
    if is_improper.mean() > 0.5:
        return scores, False
    if is_improper.any():
        reason = "but this row's probabilities do not add up to 1. Correct them, or name one column with score="
        raise columns[0].create_error(is_improper.argmax(), reason, "score")
    return probabilities, True


def read_scores(model: Model, classes: Classes) -> tuple[Array | None, Label | None]:
    """Return one score a row with the class that its column names, or a column for each class in sorted order."""
    if not model.scores:
        return None, None
    if len(model.scores) > 1:
        return _read_score_table([model.scores[label] for label in sorted(classes)])[0], None
    [(label, column)] = model.scores.items()
    scores = parse_numbers(column)
    if label is not None and len(classes) == 2 and 0 <= scores.min() <= scores.max() <= 1:
        return np.column_stack([scores if each == label else 1 - scores for each in sorted(classes)]), None
    return scores, label
