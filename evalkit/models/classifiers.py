"""The four classifiers, as scikit-learn estimators.

`NaiveBayes` and `NearestNeighbors` compute in NumPy: on the 100 rows of a slider frame, scikit-learn's equivalents take
five times as long.
"""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn import linear_model
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import NotFittedError

from evalkit._validation.arrays import Array, Column, check_integer, check_same_rows
from evalkit._validation.labels import encode_labels, get_classes

MAX_DISTANCES_PER_BATCH = 500_000
TIE_TOLERANCE = 1e-9


class Classifier(ClassifierMixin, BaseEstimator):
    """Validates the input and encodes the labels. A subclass defines `_fit_arrays` and `_compute_probabilities`."""

    def fit(self, X: Any, y: Column) -> Self:
        """Learn the labels `y` from `X`, which has a row for each case. Any earlier fit is discarded."""
        features = _convert_to_features(X)
        labels = encode_labels(y, "y")
        check_same_rows(X=X, y=y)
        classes = get_classes(labels._replace(category_order=()))  # sorted, as the metrics expect
        self.classes_ = np.array(classes)
        self.n_features_in_ = features.shape[1]
        self._column_names = list(getattr(X, "columns", ()))
        self._fit_arrays(features, labels.get_class_indices(classes).astype(np.intp))
        return self

    def predict_proba(self, X: Any) -> Array:
        """Return probabilities with a row for each row of `X` and a column for each of `classes_`."""
        if not hasattr(self, "classes_"):
            raise NotFittedError("The model is not fitted. Call fit(X, y) first.")
        features = _convert_to_features(X)
        column_names = list(getattr(X, "columns", ()))
        if features.shape[1] != self.n_features_in_:
            raise ValueError(f"X has {features.shape[1]} columns, but the model was trained on {self.n_features_in_}.")
        if column_names and self._column_names and column_names != self._column_names:
            raise ValueError(f"X has the columns {column_names}, but the model was trained on {self._column_names}.")
        if len(self.classes_) == 1:
            return np.ones((len(features), 1))
        return self._compute_probabilities(features)

    def predict(self, X: Any) -> Array:
        """Return the most probable class for each row of `X`. A tie goes to the first of `classes_`."""
        probabilities = self.predict_proba(X)
        return self.classes_[probabilities.argmax(axis=1)]

    predict.is_argmax_of_probabilities = True  # type: ignore[attr-defined]


class Majority(Classifier):
    """The baseline: ignores the features and always predicts the most frequent class.

    >>> Majority().fit([[1], [2], [3]], ["a", "b", "b"]).predict([[1]]).tolist()
    ['b']
    """

    def _fit_arrays(self, X: Array, y: Array) -> None:
        self._priors = np.bincount(y) / len(y)

    def _compute_probabilities(self, X: Array) -> Array:
        return np.tile(self._priors, (len(X), 1))


class NearestNeighbors(Classifier):
    """The `k` nearest training rows vote, on standardised features. Rows that tie with the kth all get a vote."""

    def __init__(self, k: int = 1) -> None:
        self.k = k

    def _fit_arrays(self, X: Array, y: Array) -> None:
        if check_integer("k", self.k, 1) > len(X):
            raise ValueError(f"k={self.k} neighbours need at least {self.k} training rows, but there are {len(X)}.")
        self._scaler = _Scaler(X)
        self._rows = self._scaler.transform(X)
        self._y = y
        self._half_squared_norms = np.vecdot(self._rows, self._rows) / 2

    def _compute_probabilities(self, X: Array) -> Array:
        batch_count = min(len(X), 1 + len(X) * len(self._rows) // MAX_DISTANCES_PER_BATCH)
        batches = np.array_split(self._scaler.transform(X), batch_count)
        votes = np.concatenate([self._count_votes(batch) for batch in batches])
        return votes / votes.sum(axis=1, keepdims=True)

    def _count_votes(self, X: Array) -> Array:
        # |x - row|² = |x|² - 2 x·row + |row|², and |x|² is the same for every row.
        similarity = X @ self._rows.T
        similarity -= self._half_squared_norms
        kth = similarity.max(axis=1) if self.k == 1 else np.partition(similarity, -self.k, axis=1)[:, -self.k]
        cases, neighbors = np.divmod(np.flatnonzero(similarity >= kth[:, None] - TIE_TOLERANCE), len(self._rows))
        class_count = len(self.classes_)
        votes = np.bincount(cases * class_count + self._y[neighbors], minlength=len(X) * class_count)
        return votes.reshape(-1, class_count)


class NaiveBayes(Classifier):
    """Fits a normal distribution to each feature in each class, and treats the features as independent."""

    def _fit_arrays(self, X: Array, y: Array) -> None:
        priors = np.bincount(y) / len(y)
        means, variances = np.stack([_compute_moments(X[y == index]) for index in range(len(priors))], axis=1)
        total_variance = priors @ (variances + (means - priors @ means) ** 2)
        self._means = means
        self._variances = variances + 1e-9 * (total_variance.max() or 1)  # GaussianNB's var_smoothing
        self._intercepts = np.log(priors) - np.log(self._variances).sum(axis=1) / 2

    def _compute_probabilities(self, X: Array) -> Array:
        moments = zip(self._means, self._variances, strict=True)
        distances = [(X - mean) ** 2 @ (0.5 / variance) for mean, variance in moments]
        return softmax(self._intercepts[:, None] - distances, axis=0).T


class LogisticRegression(Classifier):
    """scikit-learn's L2-regularised logistic regression, on standardised features."""

    def _fit_arrays(self, X: Array, y: Array) -> None:
        self._scaler = _Scaler(X)
        if len(self.classes_) > 1:
            self._model = linear_model.LogisticRegression(tol=1e-5, max_iter=1000).fit(self._scaler.transform(X), y)

    def _compute_probabilities(self, X: Array) -> Array:
        return self._model.predict_proba(self._scaler.transform(X))


class _Scaler:
    """Standardises features by the training rows' moments. A constant feature is only centred."""

    def __init__(self, X: Array) -> None:
        self.mean, variance = _compute_moments(X)
        self.scale = np.where(variance > (1e-12 * self.mean) ** 2, np.sqrt(variance), 1)

    def transform(self, X: Array) -> Array:
        scaled = X - self.mean
        scaled /= self.scale
        return scaled


def _compute_moments(X: Array) -> tuple[Array, Array]:
    """Return the mean and the variance of each column."""
    mean = X.mean(axis=0)
    deviations = X - mean
    return mean, np.einsum("ij,ij->j", deviations, deviations) / len(X)


def _convert_to_features(X: Any) -> Array:
    """Return `X` as a matrix of finite floats. A vector is one feature."""
    features = np.asarray(X, dtype=float)
    features = features[:, None] if features.ndim == 1 else features
    if features.ndim != 2 or features.size == 0:
        raise ValueError(f"X has shape {features.shape}, but needs a row for each case and a column for each feature.")
    if not np.isfinite(features).all():
        row, column = np.argwhere(~np.isfinite(features))[0]
        raise ValueError(f"X holds {features[row, column]} in row {row}, column {column}. Replace it with a number.")
    return features
