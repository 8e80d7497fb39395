"""Fit and query a model from any library that follows scikit-learn's conventions."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from evalkit._validation.arrays import Array, check_same_rows, convert_to_vector
from evalkit._validation.labels import Label


class FoldOutputs(NamedTuple):
    predicted: Array
    scores: Array | None  # a column for each class, in sorted order
    are_probabilities: bool = False


def clone_estimator(model: Any) -> Any:
    """Return an unfitted copy of `model`. One that would keep what it has learned is refused."""
    if isinstance(model, type):
        raise ValueError(f"model is a class. Create an instance first: {model.__name__}().")
    if hasattr(model, "__sklearn_clone__"):
        model = model.__sklearn_clone__()
    parts: dict[int, Any] = {}  # deepcopy lists every nested object here, such as the steps of a pipeline
    clone = copy.deepcopy(model, parts)
    is_frozen = any(type(part).__name__ == "FrozenEstimator" for part in parts.values())
    if is_frozen or hasattr(model, "classes_"):
        raise ValueError(
            "model, or a step of it, is already fitted and would carry test rows into every fold. Pass an unfitted "
            "model. To evaluate a fitted one, pass its predictions on new rows to ek.report."
        )
    return clone


def select_features(model: Any, X: Any, rows: Array, train: Array) -> Any:
    """Return `X[rows]` for an array, a sparse matrix, a DataFrame or a list. A kernel keeps the columns in `train`."""
    is_sparse = hasattr(X, "tocsr")
    if hasattr(model, "__sklearn_tags__") and model.__sklearn_tags__().input_tags.pairwise:
        return (X.tocsr() if is_sparse else np.asarray(X))[np.ix_(rows, train)]
    if not hasattr(X, "shape"):
        return [X[row] for row in rows]
    return (X.tocsr() if is_sparse else getattr(X, "iloc", X))[rows]


def get_group_parameters(model: Any) -> list[str]:
    """Return the keywords by which `model.fit` passes groups to each inner splitter that needs them."""
    return [
        name.removesuffix("cv") + "groups"
        for name, splitter in _get_parameters(model).items()
        if name.rpartition("__")[2] == "cv"
        and hasattr(splitter, "get_metadata_routing")
        and splitter.get_metadata_routing().consumes("split", ["groups"])
    ]


def predict_fold(model: Any, X: Any, classes: Sequence[Label]) -> FoldOutputs:
    """Return the predictions for `X` and, if `model` has scores, a column for each of the sorted `classes`."""
    has_probabilities = hasattr(model, "predict_proba")
    # A one-vs-one SVM has a score for each pair of classes, and none for a class.
    is_one_vs_one = any(
        name.endswith("decision_function_shape") and value == "ovo" for name, value in _get_parameters(model).items()
    )
    model_classes = list(getattr(model, "classes_", ()))
    model_scores: Any = None
    scores = None
    if model_classes and has_probabilities:
        model_scores = model.predict_proba(X)
    elif model_classes and hasattr(model, "decision_function") and not (is_one_vs_one and len(model_classes) > 2):
        margins = np.asarray(model.decision_function(X))
        model_scores = np.column_stack([-margins, margins]) if margins.ndim == 1 else margins
    if model_scores is not None:  # a class that the training rows lacked gets the lowest score
        scores = np.full((len(model_scores), len(classes)), 0.0 if has_probabilities else -np.inf)
        scores[:, [classes.index(label) for label in model_classes]] = model_scores
    if getattr(model.predict, "is_argmax_of_probabilities", False):  # spares a second pass over X
        predicted = model.classes_[np.argmax(model_scores, axis=1)]
    else:
        predicted = convert_to_vector(model.predict(X), "predicted")
    check_same_rows(**{"the test fold": X, "the model's prediction": predicted})
    return FoldOutputs(predicted, scores, has_probabilities)


def _get_parameters(model: Any) -> dict[str, Any]:
    return model.get_params() if hasattr(model, "get_params") else {}
